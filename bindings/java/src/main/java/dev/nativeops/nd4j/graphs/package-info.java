/** Whole models: the library's, and SameDiff's graphs as such. */
package dev.nativeops.nd4j.graphs;
