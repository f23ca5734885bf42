package dev.nativeops;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/**
 * Saves that leave the old file whole if they fail or are killed. ND4J's and DL4J's own methods empty their file before
 * a backend is asked for anything, so give them a draft to write instead:
 *
 * <pre>{@code WholeFiles.replace(file, draft -> Nd4j.writeAsNumpy(array, draft));}</pre>
 */
public final class WholeFiles {
    private WholeFiles() {}

    /** Any way of saving. */
    @FunctionalInterface
    public interface Save {
        /**
         * Writes the new content.
         *
         * @param draft an empty file
         * @throws IOException if it cannot
         */
        void to(File draft) throws IOException;
    }

    /**
     * Lets {@code save} fill a new file beside {@code file}, syncs that, and gives it the name and the permissions of
     * {@code file}. A link to an existing file is followed.
     *
     * @param file the file to create or replace
     * @param save what writes the content
     * @throws IOException if a step fails; nothing has changed then
     */
    public static void replace(File file, Save save) throws IOException {
        boolean exists = file.exists();
        Path target = exists ? file.toPath().toRealPath() : file.toPath().toAbsolutePath();
        // A rename asks only the folder, and would replace a read-only file or a device.
        if (exists && !(Files.isRegularFile(target) && Files.isWritable(target))) {
            throw new AccessDeniedException(file.getPath(), null, "not a regular file that may be written");
        }
        Path draft = Files.createFile(target.resolveSibling(".nativeops-" + UUID.randomUUID() + ".tmp"));
        try {
            PosixFileAttributeView access = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
            if (exists && access != null) {
                access.setPermissions(Files.getPosixFilePermissions(target));
            }
            save.to(draft.toFile());
            try (FileChannel content = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                content.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        try (FileChannel folder = FileChannel.open(target.getParent())) {
            folder.force(true);
        } catch (IOException unsupported) {
            // Not every system can sync a folder, and either file is whole.
        }
    }
}
