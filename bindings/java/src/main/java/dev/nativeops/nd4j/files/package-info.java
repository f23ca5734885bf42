/** NumPy's files. Not an API. */
package dev.nativeops.nd4j.files;
