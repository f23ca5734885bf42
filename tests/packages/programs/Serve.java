package example;

import dev.nativeops.CompiledModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.nd4j.evaluation.classification.Evaluation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;

/** Prints the accuracy of the network that Digits has saved, and the outputs of line.onnx under a name beyond ASCII. */
final class Serve {
    public static void main(String[] args) throws IOException {
        DataSet digits = DigitImages.load("digits.npz").getTest();
        Path line = Files.copy(Path.of("line.onnx"), Path.of("ligne é 線.onnx"), StandardCopyOption.REPLACE_EXISTING);
        try (CompiledModel network = CompiledModel.load(Path.of("digits.zip"));
                CompiledModel onnx = CompiledModel.load(line)) {
            Files.delete(line);
            Evaluation evaluation = new Evaluation();
            evaluation.eval(digits.getLabels(), network.run(digits.getFeatures()));
            INDArray y = onnx.run(Nd4j.createFromArray(new float[][] {{1, 1}, {1, 5}}));
            System.out.printf("%.1f %.1f %.1f%n", 100 * evaluation.accuracy(), y.getDouble(0), y.getDouble(1));
        }
    }
}
