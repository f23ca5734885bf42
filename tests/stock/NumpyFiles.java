import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Loads each file of a folder through every entry point, and saves a seeded view of what it holds into another. */
final class NumpyFiles {
    private NumpyFiles() {}

    public static void main(String[] args) throws IOException {
        Program program = new Program();
        File[] files = new File(args[0]).listFiles();
        Arrays.sort(files);
        for (File file : files) {
            program.add(file.getName(), samples -> {
                if (file.getName().endsWith(".npz")) {
                    Map<String, INDArray> members = Nd4j.createFromNpzFile(file);
                    members.put("", Nd4j.create(members.keySet().toArray(new String[0])));
                    return members.values().toArray(new INDArray[0]);
                }
                INDArray loaded = Nd4j.createFromNpyFile(file);
                Nd4j.writeAsNumpy(samples.arranged(loaded), new File(args[1], file.getName()));
                byte[] image = Files.readAllBytes(file.toPath());
                return new INDArray[] {
                    loaded,
                    Nd4j.createNpyFromByteArray(image),
                    Nd4j.createNpyFromInputStream(new ByteArrayInputStream(image)),
                    Nd4j.factory().createFromNpyHeaderPointer(new BytePointer(image)),
                    Nd4j.createFromNpyPointer(new BytePointer(image).limit(0)),
                    Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(samples.arranged(loaded))),
                };
            });
        }
        program.run();
    }
}
