package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.api.buffer.DataType.UINT16;
import static org.nd4j.linalg.api.buffer.DataType.UINT32;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.api.buffer.DataType.UTF8;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import dev.nativeops.WholeFiles;
import dev.nativeops.nd4j.memory.Pointers;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** What can be saved can be read back. */
class SerialisationTest {
    private enum Outcome { KEPT, KEPT_EMPTY, REFUSED, OUT_OF_REACH }

    @TempDir
    Path folder;

    /** What files.md promises. */
    private static Outcome promised(WaysOfSaving way, DataType type, String form) {
        boolean bare = form.equals("empty"), empty = bare || form.equals("no-rows");
        boolean wide = type == UINT32 || type == UINT64;
        switch (way) {
            case BYTES: case GZIP: case SERDE:
                return bare ? Outcome.REFUSED : Outcome.KEPT;
            case NUMPY: case NUMPY_BYTES:
                return type == BFLOAT16 ? Outcome.REFUSED : bare ? Outcome.KEPT_EMPTY : Outcome.KEPT;
            case FLAT: case GRAPH:
                return bare ? Outcome.KEPT_EMPTY : wide && !empty ? Outcome.REFUSED : Outcome.KEPT;
            case TEXT:
                return type == FLOAT && !empty ? Outcome.KEPT : Outcome.OUT_OF_REACH;
            case JSON:
                return bare || wide || type == UINT16 || type == BFLOAT16 ? Outcome.OUT_OF_REACH : Outcome.KEPT;
            default:
                return Outcome.KEPT;
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyDtypeInEveryFormIsKeptOrRefused(WaysOfSaving way) {
        List<Executable> trips = new ArrayList<>();
        for (DataType type : DataType.values()) {
            if (Pointers.isPlain(type) || type == UTF8) {
                boolean finite = way == WaysOfSaving.TEXT || way == WaysOfSaving.JSON && type != DataType.DOUBLE;
                Specimens.of(type, finite).forEach((form, array) -> trips.add(
                        () -> roundTrip(way, array.get(), promised(way, type, form), type + " " + form)));
            }
        }
        assertAll(trips);
    }

    private void roundTrip(WaysOfSaving way, INDArray array, Outcome promised, String label) throws IOException {
        File file = folder.resolve(label).toFile();
        if (promised == Outcome.REFUSED) {
            assertThrows(RuntimeException.class, () -> way.saver.save(array, file), label);
        } else if (promised != Outcome.OUT_OF_REACH) {
            String content = array.dataType() + Specimens.content(array);
            way.saver.save(array, file);
            INDArray loaded = way.loader.load(file);
            if (promised == Outcome.KEPT_EMPTY) {
                assertTrue(loaded.isEmpty(), label);
            } else {
                assertEquals(content, loaded.dataType() + Specimens.content(loaded), label);
            }
        }
    }

    @Test
    void aPartOfAnArrayOfStringsHasItsOwnText() {
        INDArray words = Nd4j.create("a", "bb", "ccc", "dddd");
        assertEquals("[2] [bb, dddd]", Specimens.content(words.get(interval(1, 2, 4))));
        assertRefused("out of range", () -> words.getString(4));
    }

    @Test
    void aBufferOfStringsIsSerialisable() {
        DataBuffer copy = SerializationUtils.clone(Nd4j.create("cat", "crème").data());
        assertEquals("[2] [cat, crème]", Specimens.content(Nd4j.create(copy, 2)));
    }

    @Test
    void stringsWithoutTheirTextAreRefused() throws IOException {
        byte[] whole = Nd4j.toByteArray(Nd4j.create("cat", "dog"));
        int text = whole.length - 3 * Long.BYTES - 6;
        assertRefused("lacks the text", () -> Nd4j.fromByteArray(Arrays.copyOf(whole, text)));
        // As when stock has written another array next.
        System.arraycopy(whole, 0, whole, text, whole.length - text);
        assertRefused("lacks the text", () -> Nd4j.fromByteArray(whole));
    }

    @Test
    void aFailedSaveThroughADraftLeavesTheOldFile() throws IOException {
        File file = folder.resolve("x.npy").toFile();
        WholeFiles.replace(file, draft -> Nd4j.writeAsNumpy(counting(FLOAT, 3), draft));
        Files.setPosixFilePermissions(file.toPath(), PosixFilePermissions.fromString("rw----r--"));
        INDArray refused = counting(BFLOAT16, 2);
        assertRefused("bfloat16", () -> WholeFiles.replace(file, draft -> Nd4j.writeAsNumpy(refused, draft)));
        assertArrayEquals(new String[] {"x.npy"}, folder.toFile().list());
        assertHolds(Nd4j.createFromNpyFile(file), 0, 1, 2);

        Path link = Files.createSymbolicLink(folder.resolve("link"), file.toPath());
        WholeFiles.replace(link.toFile(), draft -> Nd4j.saveBinary(counting(FLOAT16, 2), draft));
        assertHolds(Nd4j.readBinary(file), 0, 1);
        assertEquals("rw----r--", PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())));
    }

    @Test
    void bytesAreReadFromThePositionToTheLimit() {
        ByteBuffer bytes = ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5}).position(1);
        assertHolds(Nd4j.create(Nd4j.createBuffer(bytes, INT8, 3, 1)), 3, 4, 5);
        assertRefused("4 bytes", () -> Nd4j.createBuffer(bytes, FLOAT, 2));
    }
}
