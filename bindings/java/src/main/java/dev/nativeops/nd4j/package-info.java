/**
 * The ND4J backend. ND4J finds it on the class path and creates its parts by name, which is the only reason why some of
 * these classes are public: programs use ND4J's own API.
 */
package dev.nativeops.nd4j;
