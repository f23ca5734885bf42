/** BLAS and LAPACK on any view. Not an API. */
package dev.nativeops.nd4j.blas;
