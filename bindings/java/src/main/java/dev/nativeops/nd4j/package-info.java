/**
 * The services that ND4J looks for in a backend. Imports run one way: from here through {@code dl4j}, {@code files} and
 * {@code blas} to {@code arrays}, {@code execution}, {@code repairs}, {@code shapes} and {@code memory}. Not an API.
 */
package dev.nativeops.nd4j;
