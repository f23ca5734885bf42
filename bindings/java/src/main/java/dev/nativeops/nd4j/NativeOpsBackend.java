package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import dev.nativeops.NativeOpsBinding;
import dev.nativeops.nd4j.arrays.NativeArray;
import dev.nativeops.nd4j.dl4j.LayerHelpers;
import dev.nativeops.nd4j.graphs.Session;
import org.bytedeco.javacpp.Loader;
import org.nd4j.common.config.ND4JSystemProperties;
import org.nd4j.common.io.ClassPathResource;
import org.nd4j.common.io.Resource;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4jBackend;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** What ND4J's service loader finds. */
public final class NativeOpsBackend extends Nd4jBackend {
    private static final Logger LOG = LoggerFactory.getLogger(NativeOpsBackend.class);

    /** Loads the library when it is first asked. */
    private static final class Library {
        /** Why it cannot be used, or null. */
        static final String FAULT = load();

        private static String load() {
            try {
                new NativeOpsBinding().initializeDevicesAndFunctions();
                return null;
            } catch (LinkageError | RuntimeException error) {
                String fault = describe(error);
                // ND4J only logs the reason, and its own exception then speaks of a missing dependency.
                if (LOG instanceof NOPLogger) {
                    System.err.println(fault);
                }
                return fault;
            }
        }

        private static String describe(Throwable error) {
            StringBuilder text = new StringBuilder("nativeops cannot load on ").append(Loader.getPlatform());
            for (Throwable cause = error; cause != null; cause = cause.getCause()) {
                text.append(": ").append(cause);
            }
            return text.toString();
        }
    }

    /** If the library cannot be used, an exception whose message ND4J logs before it tries the next backend. */
    @Override
    public boolean isAvailable() {
        if (!canRun()) {
            throw new IllegalStateException(Library.FAULT);
        }
        if (Precedence.yields(this)) {
            return false;
        }
        Session.bind();
        return true;
    }

    @Override
    public boolean canRun() {
        return Library.FAULT == null;
    }

    @Override
    public int getPriority() {
        return Precedence.priority();
    }

    @Override
    public boolean allowsOrder() {
        return false;
    }

    @Override
    public Resource getConfigurationResource() {
        return new ClassPathResource("/dev/nativeops/nd4j/backend.properties", NativeOpsBackend.class.getClassLoader());
    }

    @Override
    public Class<?> getNDArrayClass() {
        return NativeArray.class;
    }

    @Override
    public Environment getEnvironment() {
        return Settings.INSTANCE;
    }

    @Override
    public String buildInfo() {
        return Internal.nd_build_info() + ", " + Settings.INSTANCE.maxMasterThreads() + " threads";
    }

    @Override
    public void logBackendInit() {
        // This is the one call that tells a backend that it was chosen.
        Settings.INSTANCE.readEnvironment();
        LayerHelpers.offer();
        Monitor.register();
        if (Boolean.parseBoolean(System.getProperty(ND4JSystemProperties.LOG_INITIALIZATION, "true"))) {
            LOG.info(buildInfo());
        }
    }
}
