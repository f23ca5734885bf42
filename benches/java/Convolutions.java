package bench;

/** A SameDiff network of {@code conv2d} layers, on which stock's oneDNN build is its fastest. */
final class Convolutions {
    public static void main(String[] args) {
        Bench bench = new Bench(args);
        Subject serving = Subject.of("3x32x32", Graphs.convolutional(32, 16), 3, 32, 32);
        serving.infer(bench, 1);
        serving.infer(bench, 32);
        Subject.of("3x32x32", Graphs.convolutional(32, 16), 3, 32, 32).train(bench, 32);
        bench.run();
    }
}
