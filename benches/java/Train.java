package bench;

import org.deeplearning4j.models.word2vec.Word2Vec;

/** One update of each network, and one pass of Word2Vec over 24,000 words. */
final class Train {
    public static void main(String[] args) {
        Bench bench = new Bench(args);
        Zoo.subjects().forEach(subject -> subject.train(bench, 32));
        Corpus corpus = Corpus.generate(10, 20, 2000);
        Word2Vec[] model = new Word2Vec[1];
        bench.add("word2vec", 0.1, () -> {
            model[0] = corpus.word2vec(100).build();
            model[0].fit();
        }, () -> corpus.purity(model[0]));
        bench.run();
    }
}
