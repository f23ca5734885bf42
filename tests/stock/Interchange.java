import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.serde.binary.BinarySerde;

/**
 * Saves arrays and trained models in the folder that the second argument names, if the first is "write", and otherwise
 * loads them. Either way it reports the arrays, and what each model predicts before and after more training.
 */
final class Interchange {
    private interface Writer<T> {
        void write(T value, File file) throws Exception;
    }

    private interface Reader<T> {
        T read(File file) throws Exception;
    }

    private final Program program = new Program();
    private final boolean writes;
    private final File folder;

    private Interchange(boolean writes, File folder) {
        this.writes = writes;
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException {
        Interchange interchange = new Interchange(args[0].equals("write"), new File(args[1]));
        interchange.arrays();
        interchange.program.add("network", interchange::network);
        interchange.program.add("graph", interchange::graph);
        interchange.program.run();
    }

    private <T> T exchanged(String name, T value, Writer<T> writer, Reader<T> reader) throws Exception {
        if (writes) {
            writer.write(value, new File(folder, name));
        }
        return writes ? value : reader.read(new File(folder, name));
    }

    private Object serialised(String name, Object value) throws Exception {
        return exchanged(name, value, (object, file) -> {
            try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(file))) {
                out.writeObject(object);
            }
        }, file -> {
            try (ObjectInputStream in = new ObjectInputStream(new FileInputStream(file))) {
                return in.readObject();
            }
        });
    }

    private static void saveInGraph(INDArray array, File file) {
        SameDiff graph = SameDiff.create();
        graph.constant("c", array);
        graph.save(file, false);
    }

    private void arrays() {
        boolean onStock = Nd4j.getBackend().getClass().getSimpleName().equals("CpuBackend");
        for (DataType type : List.of(DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT16, DataType.BFLOAT16,
                DataType.BOOL, DataType.INT8, DataType.UINT8, DataType.INT16, DataType.INT32, DataType.INT64)) {
            program.add("exact-" + type, samples -> new INDArray[] {
                exchanged(type + ".bin", samples.array(type, 3, 4), Nd4j::saveBinary, Nd4j::readBinary),
                (INDArray) serialised(type + ".array", samples.array(type, 3, 4).dup()),
                Nd4j.create((DataBuffer) serialised(type + ".buffer", samples.array(type, 6).dup().data())),
            });
            String flat = type + ".fb";
            boolean misread = type == DataType.BFLOAT16 || type == DataType.UINT8;
            // Stock misreads what it writes for those, but not what nativeops does.
            if (!misread || (writes ? !onStock : new File(folder, flat).exists())) {
                program.add("exact-flat-" + type, samples -> exchanged(flat, samples.array(type, 3, 4).dup('f'),
                        Interchange::saveInGraph, file -> SameDiff.load(file, false).getArrForVarName("c")));
            }
            // Stock does not read these two back.
            if (type != DataType.BOOL && type != DataType.BFLOAT16) {
                program.add("exact-serde-" + type, samples -> exchanged(type + ".serde", samples.array(type, 3, 4),
                        BinarySerde::writeArrayToDisk, BinarySerde::readFromDisk));
            }
        }
        program.add("exact-npy", samples ->
                exchanged("x.npy", samples.array(DataType.FLOAT, 3, 4).dup('c'), Nd4j::writeAsNumpy,
                        Nd4j::createFromNpyFile));
        program.add("exact-gzip", samples -> Nd4j.getCompressor().decompress(exchanged("x.gzip",
                Nd4j.getCompressor().compress(samples.array(DataType.FLOAT, 3, 4).dup('c'), "GZIP"),
                Nd4j::saveBinary, Nd4j::readBinary)));
    }

    private static DataSet batch(Samples samples, long... shape) {
        INDArray labels = Nd4j.create(DataType.FLOAT, shape[0], 3);
        for (int row = 0; row < shape[0]; row++) {
            labels.putScalar(row, row % 3, 1);
        }
        return new DataSet(samples.array(DataType.FLOAT, shape).dup(), labels);
    }

    private INDArray[] network(Samples samples) throws Exception {
        DataSet batch = batch(samples, 6, 2, 8, 8);
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder().seed(1)
                .updater(new Adam(0.01)).list()
                .layer(new ConvolutionLayer.Builder(3, 3).nOut(4).hasBias(false).activation(Activation.TANH).build())
                .layer(new BatchNormalization.Builder().build())
                .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).nOut(3).activation(Activation.SOFTMAX).build())
                .setInputType(InputType.convolutional(8, 8, 2)).build());
        net.init();
        for (int step = 0; step < 3 && writes; step++) {
            net.fit(batch);
        }
        net = exchanged("network.zip", net, (model, file) -> model.save(file, true),
                file -> MultiLayerNetwork.load(file, true));
        INDArray before = net.output(batch.getFeatures()), state = net.getUpdater().getStateViewArray().dup();
        net.fit(batch);
        return new INDArray[] {before, state, net.output(batch.getFeatures()), net.params()};
    }

    private INDArray[] graph(Samples samples) throws Exception {
        DataSet batch = batch(samples, 6, 5);
        SameDiff graph = SameDiff.create();
        SDVariable hidden = graph.nn.tanh(graph.placeHolder("x", DataType.FLOAT, -1, 5)
                .mmul(graph.var("w", samples.array(DataType.FLOAT, 5, 3).mul(0.2))));
        SDVariable logits = hidden.add("logits", graph.var("b", Nd4j.zeros(DataType.FLOAT, 3)));
        graph.loss.softmaxCrossEntropy("loss", graph.placeHolder("y", DataType.FLOAT, -1, 3), logits, null)
                .markAsLoss();
        graph.setTrainingConfig(
                TrainingConfig.builder().updater(new Adam(0.05)).dataSetFeatureMapping("x").dataSetLabelMapping("y")
                        .build());
        for (int step = 0; step < 3 && writes; step++) {
            graph.fit(batch);
        }
        graph = exchanged("graph.fb", graph, (model, file) -> model.save(file, true),
                file -> SameDiff.load(file, true));
        INDArray before = graph.outputSingle(Map.of("x", batch.getFeatures()), "logits").dup();
        graph.fit(batch);
        return new INDArray[] {before, graph.outputSingle(Map.of("x", batch.getFeatures()), "logits")};
    }
}
