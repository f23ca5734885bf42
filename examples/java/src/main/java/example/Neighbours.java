package example;

import java.io.IOException;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.SplitTestAndTrain;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Classifies each held-out digit as its nearest neighbour, with plain ND4J. */
public final class Neighbours {
    private Neighbours() {}

    public static void main(String[] args) throws IOException {
        SplitTestAndTrain digits = DigitImages.load(args[0]);
        DataSet known = digits.getTrain(), unknown = digits.getTest();
        INDArray distances = Transforms.allEuclideanDistances(unknown.getFeatures(), known.getFeatures(), 1);
        INDArray guesses = Nd4j.pullRows(known.getLabels(), 1, Nd4j.argMin(distances, 1).toIntVector());
        double right = guesses.mul(unknown.getLabels()).sumNumber().doubleValue();
        System.out.printf("%s: %.0f of %d digits right%n", Nd4j.getBackend().getClass().getSimpleName(), right,
                guesses.rows());
    }
}
