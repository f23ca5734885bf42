/** Native memory, who holds it, and the buffers on it. Not an API. */
package dev.nativeops.nd4j.memory;
