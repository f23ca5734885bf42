package bench;

import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.learning.config.Adam;

/** The networks that `train` and `infer` time. */
final class Zoo {
    static List<Subject> subjects() {
        return List.of(
                Subject.of("mlp", Models.mlp(784, 512, new Adam(0.001), DataType.FLOAT), 784),
                Subject.of("lenet", Models.lenet(28, 5, 16, 128), 1, 28, 28),
                Subject.of("resnet", Models.resnet(16, 3, 16), 3, 16, 16),
                Subject.of("lstm", Models.lstm(32, 128), 32, 24),
                Subject.of("transformer", Graphs.transformer(32, 16, 64, 4, 1), 32, 16));
    }
}
