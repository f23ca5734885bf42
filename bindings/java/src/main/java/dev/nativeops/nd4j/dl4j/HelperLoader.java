package dev.nativeops.nd4j.dl4j;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.deeplearning4j.config.DL4JClassLoading;

/**
 * The class loader of which DL4J asks its helpers. For batch normalisation it gives {@link BatchNormHelper}, and for
 * anything else what DL4J's loader had. The JVM takes only a class of the name that was asked for, so this defines an
 * empty subclass under that name.
 */
public final class HelperLoader extends ClassLoader {
    private static final String ASKED = "org.deeplearning4j.nn.layers.mkldnn.MKLDNNBatchNormHelper";
    private static final String HELPER = "dev.nativeops.nd4j.dl4j.BatchNormHelper";
    private static final String TEMPLATE = "dev.nativeops.nd4j.dl4j.RenamedHelper";

    private HelperLoader(ClassLoader parent) {
        super(parent);
    }

    public static void install() {
        DL4JClassLoading.setDl4jClassloader(new HelperLoader(DL4JClassLoading.getDl4jClassloader()));
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(HELPER)) {
            return BatchNormHelper.class;
        } else if (!name.equals(ASKED)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineHelper();
    }

    private Class<?> defineHelper() throws ClassNotFoundException {
        try (InputStream file = HelperLoader.class.getResourceAsStream("/" + TEMPLATE.replace('.', '/') + ".class")) {
            String text = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            byte[] bytes = text.replace(constant(TEMPLATE), constant(ASKED)).getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(ASKED, bytes, 0, bytes.length, HelperLoader.class.getProtectionDomain());
        } catch (IOException cause) {
            throw new ClassNotFoundException(ASKED, cause);
        }
    }

    /** A class's name as a class file holds it: after its length, in two bytes. */
    private static String constant(String name) {
        return "\0" + (char) name.length() + name.replace('.', '/');
    }
}
