package dev.nativeops.nd4j;

import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.nd4j.common.config.ND4JClassLoading;
import org.nd4j.linalg.factory.Nd4jBackend;

/**
 * This backend's place among the others. It ranks with stock's CPU backend, so {@code BACKEND_PRIORITY_CPU} moves both
 * against a GPU. Stock's Java is always on the class path, and claims to be available even without its library.
 */
final class Precedence {
    /** From this {@code BACKEND_PRIORITY_CPU} on, stock serves if its library is there. */
    private static final int STOCK_FIRST = 50;

    private Precedence() {}

    static int priority() {
        int stock = Nd4jBackend.BACKEND_PRIORITY_CPU;
        // ND4J compares priorities by subtracting them, so this may wrap.
        return stock >= STOCK_FIRST && hasStockLibrary() ? stock - 1 : stock + 1;
    }

    /** Whether {@code own} ties with a backend that the user has put just above the CPU's. */
    static boolean yields(Nd4jBackend own) {
        int priority = own.getPriority();
        return priority > Nd4jBackend.BACKEND_PRIORITY_CPU && ND4JClassLoading.loadService(Nd4jBackend.class).stream()
                .filter(provider -> provider.type() != own.getClass())
                .map(provider -> provider.get())
                .anyMatch(other -> other.getPriority() == priority && runs(other));
    }

    private static boolean runs(Nd4jBackend backend) {
        try {
            return backend.isAvailable();
        } catch (RuntimeException unavailable) {
            return false;
        }
    }

    private static boolean hasStockLibrary() {
        String folder = "org/nd4j/linalg/cpu/nativecpu/bindings/" + Loader.getPlatform();
        String file = "/" + System.mapLibraryName("jnind4jcpu");
        return Stream.of("", "-avx2", "-avx512", "-onednn", "-onednn-avx2", "-onednn-avx512", "-compat")
                .anyMatch(build -> ND4JClassLoading.getNd4jClassloader().getResource(folder + build + file) != null);
    }
}
