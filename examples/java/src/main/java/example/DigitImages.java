package example;

import java.io.IOException;
import java.util.zip.ZipFile;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.SplitTestAndTrain;
import org.nd4j.linalg.factory.Nd4j;

/** The 1797 digits: 64 pixels between 0 and 1, and a one-hot label. */
final class DigitImages {
    private DigitImages() {}

    static SplitTestAndTrain load(String path) throws IOException {
        // On nativeops this is Nd4j.createFromNpzFile. Stock's cannot read a compressed archive.
        try (ZipFile archive = new ZipFile(path)) {
            INDArray images = Nd4j.createNpyFromInputStream(archive.getInputStream(archive.getEntry("images.npy")));
            INDArray digits = Nd4j.createNpyFromInputStream(archive.getInputStream(archive.getEntry("labels.npy")));
            INDArray labels = Nd4j.eye(10).getRows(digits.toIntVector());
            return new DataSet(images.castTo(DataType.FLOAT).reshape(-1, 64).divi(16), labels).splitTestAndTrain(1440);
        }
    }
}
