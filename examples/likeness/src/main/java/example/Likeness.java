package example;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import dev.nativeops.CompiledModel;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Ranks sentences by their likeness to a query, with MiniLM from Hugging Face. */
public final class Likeness {
    private static final String HUB = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/";
    private static final String QUERY = "How do I make bread?";
    private static final String[] SENTENCES = {
        "The train to Lyon leaves at noon.",
        "Knead the dough, let it rise, and bake it for half an hour.",
        "Interest rates rose again this spring.",
        "A good soup starts with onions.",
    };

    private Likeness() {}

    /** The argument is the folder that keeps the downloads. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        try (HuggingFaceTokenizer tokeniser = HuggingFaceTokenizer.newInstance(fetched(folder, "tokenizer.json"));
                CompiledModel model = CompiledModel.load(fetched(folder, "onnx/model.onnx"))) {
            INDArray query = embedded(model, tokeniser.encode(QUERY));
            System.out.println(QUERY);
            Arrays.stream(SENTENCES)
                    .map(text -> Map.entry(Transforms.cosineSim(query, embedded(model, tokeniser.encode(text))), text))
                    .sorted(Map.Entry.<Double, String>comparingByKey().reversed())
                    .forEach(entry -> System.out.printf("%6.2f  %s%n", entry.getKey(), entry.getValue()));
        }
    }

    private static INDArray embedded(CompiledModel model, Encoding text) {
        INDArray ids = Nd4j.createFromArray(new long[][] {text.getIds()});
        INDArray mask = Nd4j.createFromArray(new long[][] {text.getAttentionMask()});
        INDArray tokens = model.run(Map.of("input_ids", ids, "attention_mask", mask, "token_type_ids", ids.mul(0)))
                .get("last_hidden_state");
        return mask.castTo(DataType.FLOAT).mmul(tokens.slice(0));
    }

    private static Path fetched(Path folder, String name) throws IOException {
        Path file = folder.resolve(name), draft = folder.resolve(name + ".part");
        if (!Files.exists(file)) {
            Files.createDirectories(file.getParent());
            try (InputStream content = URI.create(HUB + name).toURL().openStream()) {
                Files.copy(content, draft, StandardCopyOption.REPLACE_EXISTING);
            }
            Files.move(draft, file);
        }
        return file;
    }
}
