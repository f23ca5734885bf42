package dev.nativeops;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.bytedeco.javacpp.Loader;

/** Unpacks this platform's library and its JNI glue, and loads them from the first folder that serves. */
final class Libraries {
    private static final String CACHE_PROPERTY = "org.bytedeco.javacpp.cachedir";

    private Libraries() {}

    /** Throws an {@link UnsatisfiedLinkError} that names each folder and why it did not serve. */
    static void load() {
        String platform = Loader.getPlatform() + (isMusl() ? "-musl" : "");
        URL library = packed(platform, "nativeops"), glue = packed(platform, "jninativeops");
        Path shared = Path.of(System.getProperty("java.io.tmpdir"), ".javacpp-" + System.getProperty("user.name"));
        List<Path> caches = new ArrayList<>();
        if (System.getProperty(CACHE_PROPERTY) != null) {
            caches.add(Path.of(System.getProperty(CACHE_PROPERTY)));
        }
        // A user without an entry in /etc/passwd, as is common in containers, has the home "?".
        Path home = Path.of(System.getProperty("user.home"));
        if (home.isAbsolute()) {
            caches.add(home.resolve(".javacpp/cache"));
        }
        caches.add(shared.resolve("cache"));
        StringBuilder causes =
                new StringBuilder("no folder serves for the libraries of " + platform + " in " + library);
        for (Path cache : caches) {
            try {
                if (cache.startsWith(shared)) {
                    requireOwn(shared);
                }
                Path folder = cache.toAbsolutePath().resolve("nativeops-" + checksum(library) + checksum(glue));
                Path own = unpacked(glue, folder, "jninativeops");
                // All class loaders share the library, but the JVM gives each file of glue to only one.
                loadUnlessTaken(unpacked(library, folder, "nativeops"));
                for (int copy = 2; !loadUnlessTaken(own); copy++) {
                    own = unpacked(glue, folder, "jninativeops" + copy);
                }
                return;
            } catch (IOException | UnsatisfiedLinkError cause) {
                causes.append("; ").append(cache).append(": ").append(cause);
            }
        }
        throw new UnsatisfiedLinkError(causes + ". -D" + CACHE_PROPERTY + " names another");
    }

    /** Whether this process runs on musl. That a system has it installed says nothing. */
    private static boolean isMusl() {
        try {
            return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                    .lines().anyMatch(line -> line.contains("/ld-musl-") || line.endsWith("-musl/libc.so"));
        } catch (IOException notLinux) {
            return false;
        }
    }

    private static URL packed(String platform, String name) {
        String file = platform + "/" + System.mapLibraryName(name);
        URL found = Libraries.class.getResource(file);
        if (found == null) {
            throw new UnsatisfiedLinkError("dev/nativeops/" + file + " is not in the jar");
        }
        return found;
    }

    /** Anyone may write to the temporary folder, and could leave code of their own under our name. */
    private static void requireOwn(Path folder) throws IOException {
        Path probe = Files.createTempFile(Files.createDirectories(folder), "owner", null);
        try {
            if (!Files.getOwner(probe).equals(Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS))) {
                throw new IOException(folder + " belongs to another user");
            }
        } finally {
            Files.delete(probe);
        }
    }

    private static String checksum(URL file) throws IOException {
        URLConnection connection = file.openConnection();
        if (connection instanceof JarURLConnection) {
            return Long.toHexString(((JarURLConnection) connection).getJarEntry().getCrc());
        }
        try (CheckedInputStream content = new CheckedInputStream(connection.getInputStream(), new CRC32())) {
            content.transferTo(OutputStream.nullOutputStream());
            return Long.toHexString(content.getChecksum().getValue());
        }
    }

    /** A file only ever gets its name whole, so several JVMs may do this at once. */
    private static Path unpacked(URL source, Path folder, String name) throws IOException {
        Path file = folder.resolve(System.mapLibraryName(name));
        long size = source.openConnection().getContentLengthLong();
        if (file.toFile().length() != size) {
            Path draft = Files.createDirectories(folder).resolve(name + UUID.randomUUID());
            try (InputStream content = source.openStream()) {
                Files.copy(content, draft);
                if (file.toFile().length() != size) {
                    Files.move(draft, file, ATOMIC_MOVE);
                }
            } catch (IOException cause) {
                // Windows does not replace the file that another JVM has just made and loaded.
                if (file.toFile().length() != size) {
                    throw cause;
                }
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return file;
    }

    /** False if another class loader has it. */
    private static boolean loadUnlessTaken(Path file) {
        try {
            System.load(file.toString());
            return true;
        } catch (UnsatisfiedLinkError error) {
            if (String.valueOf(error.getMessage()).contains("in another classloader")) {
                return false;
            }
            throw error;
        }
    }
}
