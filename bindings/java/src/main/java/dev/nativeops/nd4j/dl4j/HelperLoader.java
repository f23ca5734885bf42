package dev.nativeops.nd4j.dl4j;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.deeplearning4j.config.DL4JClassLoading;

/**
 * The class loader of which DL4J asks its helpers. It gives those of this package, and for anything else what DL4J's
 * loader had. The JVM takes only a class of the name that was asked for, so this defines an empty subclass of the
 * helper under that name.
 */
public final class HelperLoader extends ClassLoader {
    private static final String PACKAGE = HelperLoader.class.getPackageName() + ".";

    /** The names that DL4J asks for, and the subclass whose class file answers each. */
    private static final Map<String, String> TEMPLATES = Map.of(
            "org.deeplearning4j.nn.layers.mkldnn.MKLDNNBatchNormHelper", PACKAGE + "RenamedBatchNormHelper",
            "org.deeplearning4j.cuda.recurrent.CudnnLSTMHelper", PACKAGE + "RenamedLstmHelper");

    private HelperLoader(ClassLoader parent) {
        super(parent);
    }

    public static void install() {
        DL4JClassLoading.setDl4jClassloader(new HelperLoader(DL4JClassLoading.getDl4jClassloader()));
    }

    /** False once the program has given DL4J a loader of its own. */
    public static boolean isInstalled() {
        return DL4JClassLoading.getDl4jClassloader() instanceof HelperLoader;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(PACKAGE)) {
            // DL4J's loader need not see the backend.
            return Class.forName(name, false, HelperLoader.class.getClassLoader());
        } else if (!TEMPLATES.containsKey(name)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name, TEMPLATES.get(name));
    }

    private Class<?> define(String name, String template) throws ClassNotFoundException {
        try (InputStream file = HelperLoader.class.getResourceAsStream("/" + template.replace('.', '/') + ".class")) {
            String text = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            byte[] bytes = text.replace(constant(template), constant(name)).getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(name, bytes, 0, bytes.length, HelperLoader.class.getProtectionDomain());
        } catch (IOException cause) {
            throw new ClassNotFoundException(name, cause);
        }
    }

    /** A class's name as a class file holds it: after its length, in two bytes. */
    private static String constant(String name) {
        return "\0" + (char) name.length() + name.replace('.', '/');
    }
}
