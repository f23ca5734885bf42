/** ShapeInfos and tensors along dimension, in bounded caches. Not an API. */
package dev.nativeops.nd4j.shapes;
