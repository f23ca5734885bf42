import java.io.File;
import java.io.IOException;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Usage: WriteTypedStreams FOLDER. Needs a release in which each array has its own dtype. */
public class WriteTypedStreams {
    public static void main(String[] args) throws IOException {
        String types = "BOOL HALF BFLOAT16 FLOAT DOUBLE BYTE SHORT INT LONG UBYTE UINT16 UINT32 UINT64";
        for (String type : types.split(" ")) {
            save(args[0], type, Nd4j.createFromArray(0, 1, 2, 100).castTo(DataType.valueOf(type)));
        }
        INDArray longs = Nd4j.createFromArray(Long.MIN_VALUE, Long.MAX_VALUE - 1);
        save(args[0], "extremes", longs);
        save(args[0], "extremes-GZIP", Nd4j.getCompressor().compress(longs, "GZIP"));
        save(args[0], "extremes-NOOP", Nd4j.getCompressor().compress(longs, "NOOP"));
        save(args[0], "no-rows", Nd4j.create(DataType.FLOAT, 0, 3));
        save(args[0], "nothing", Nd4j.empty(DataType.FLOAT));
        save(args[0], "strings", Nd4j.create("cat", "dog"));
    }

    static void save(String folder, String name, INDArray array) throws IOException {
        Nd4j.saveBinary(array, new File(folder, name + ".bin"));
    }
}
