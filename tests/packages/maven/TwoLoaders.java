import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntFunction;

/** Runs {@link Products} in two class loaders at once. The arguments are the class path that each of them gets. */
final class TwoLoaders {
    private static final int LOADERS = 2;
    private static final int ROUNDS = 5;

    public static void main(String[] args) throws Exception {
        URL[] path = new URL[args.length];
        for (int index = 0; index < args.length; index++) {
            path[index] = Path.of(args[index]).toUri().toURL();
        }
        CyclicBarrier together = new CyclicBarrier(LOADERS);
        for (int index = 0; index < LOADERS; index++) {
            ClassLoader loader = new URLClassLoader("loader" + index, path, ClassLoader.getPlatformClassLoader());
            int first = 1 + index * ROUNDS;
            Thread thread = new Thread(() -> compute(loader, first, together));
            thread.setContextClassLoader(loader);
            thread.start();
        }
    }

    private static void compute(ClassLoader loader, int first, CyclicBarrier together) {
        try {
            IntFunction<?> products = (IntFunction<?>) loader.loadClass("Products").getConstructor().newInstance();
            for (int value = first; value < first + ROUNDS; value++) {
                together.await();
                System.out.println(products.apply(value));
                System.gc();
            }
        } catch (Exception | LinkageError error) {
            error.printStackTrace();
            System.exit(1);
        }
    }
}
