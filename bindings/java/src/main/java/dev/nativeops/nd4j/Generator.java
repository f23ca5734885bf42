package dev.nativeops.nd4j;

import org.nd4j.linalg.cpu.nativecpu.rng.CpuNativeRandom;

/** The generator of {@code Nd4j.getRandomFactory()}. Threads may share it: {@link BackendOps} locks each draw. */
public final class Generator extends CpuNativeRandom {
    /** Called by ND4J's factory. */
    public Generator() {}

    /** Called by ND4J's factory. */
    public Generator(long seed, long size) {
        super(seed, size);
    }

    /** Stock makes these in pairs, and keeps the second in a field. */
    @Override
    public synchronized double nextGaussian() {
        return super.nextGaussian();
    }
}
