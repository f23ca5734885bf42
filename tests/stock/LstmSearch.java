import org.deeplearning4j.config.DL4JClassLoading;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;

/** Prints whether an LSTM layer of a dtype finds a helper, and then what kind of backend a program is told of. */
final class LstmSearch {
    public static void main(String[] args) {
        Nd4j.scalar(0);
        if (args[1].equals("forbidden")) {
            Nd4j.getEnvironment().allowHelpers(false);
        } else if (args[1].equals("own loader")) {
            DL4JClassLoading.setDl4jClassloader(LstmSearch.class.getClassLoader());
        }
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .dataType(DataType.valueOf(args[0])).list(new LSTM.Builder().nIn(2).nOut(2).build()).build());
        net.init();
        net.output(Nd4j.ones(1, 2, 9));
        System.out.println((net.getLayer(0).getHelper() != null) + " "
                + Nd4j.getExecutioner().getEnvironmentInformation().getProperty("backend"));
    }
}
