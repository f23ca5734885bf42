package bench;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;

/** A ten-class network to time, and the shape of one example. */
record Subject(String name, Object network, Consumer<DataSet> fit, UnaryOperator<INDArray> output, long... example) {
    static Subject of(String name, MultiLayerNetwork net, long... example) {
        return new Subject(name, net, net::fit, net::output, example);
    }

    static Subject of(String name, ComputationGraph net, long... example) {
        return new Subject(name, net, net::fit, net::outputSingle, example);
    }

    static Subject of(String name, SameDiff graph, long... example) {
        return new Subject(name, graph, graph::fit, input -> graph.outputSingle(Map.of("input", input), "output"),
                example);
    }

    /** SameDiff needs no such step. */
    Subject compiled() {
        return network instanceof SameDiff ? this : new Subject(name, network, fit, Compiled.of(network), example);
    }

    /** Times one update. The checksum is the network's output after two. */
    void train(Bench bench, int size) {
        DataSet batch = batch(size);
        bench.add("%s, update on %d".formatted(name, size), Tolerance.STEPS, () -> fit.accept(batch),
                () -> output.apply(batch.getFeatures()));
    }

    void infer(Bench bench, int size) {
        INDArray features = batch(size).getFeatures();
        bench.add("%s, output for %d".formatted(name, size), Tolerance.PASS, () -> output.apply(features));
    }

    DataSet batch(int size) {
        long[] shape = new long[example.length + 1];
        shape[0] = size;
        System.arraycopy(example, 0, shape, 1, example.length);
        return new DataSet(Data.normal(shape), Data.labels(size, 10));
    }
}
