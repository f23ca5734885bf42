package bench;

import org.deeplearning4j.models.word2vec.Word2Vec;

/** Each network's output for one example and for 32, and Word2Vec's neighbours of ten words. */
final class Infer {
    public static void main(String[] args) {
        Bench bench = new Bench(args);
        for (Subject subject : Zoo.subjects()) {
            subject.infer(bench, 1);
            subject.infer(bench, 32);
        }
        Corpus corpus = Corpus.generate(10, 20, 2000);
        Word2Vec model = corpus.word2vec(100).build();
        model.fit();
        bench.add("word2vec neighbours", 0.1, () -> corpus.purity(model));
        bench.run();
    }
}
