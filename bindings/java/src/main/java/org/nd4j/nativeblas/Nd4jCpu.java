package org.nd4j.nativeblas;

import dev.nativeops.nd4j.dl4j.LayerHelpers;

/** The name under which DL4J asks, by reflection, whether a layer may use its helper. ND4J has no such class. */
public final class Nd4jCpu {
    private Nd4jCpu() {}

    /** Not an API: only DL4J calls it. */
    public static final class Environment {
        private Environment() {}

        public static Environment getInstance() {
            return new Environment();
        }

        public boolean isUseMKLDNN() {
            return LayerHelpers.servesCaller();
        }
    }
}
