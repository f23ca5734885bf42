/** ND4J's ops as packed calls into the library. Not an API. */
package dev.nativeops.nd4j.execution;
