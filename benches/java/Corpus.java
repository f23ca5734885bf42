package bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.deeplearning4j.models.word2vec.Word2Vec;
import org.deeplearning4j.text.sentenceiterator.CollectionSentenceIterator;
import org.deeplearning4j.text.tokenization.tokenizerfactory.DefaultTokenizerFactory;

/** Sentences that each keep mostly to one topic, so a word's neighbours should share its topic. */
record Corpus(int topics, int wordsPerTopic, List<String> sentences) {
    static Corpus generate(int topics, int wordsPerTopic, int count) {
        Random random = new Random(3);
        List<String> sentences = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            StringJoiner sentence = new StringJoiner(" ");
            for (int j = 0; j < 12; j++) {
                int topic = random.nextInt(10) == 0 ? random.nextInt(topics) : i % topics;
                sentence.add(word(topic, random.nextInt(wordsPerTopic)));
            }
            sentences.add(sentence.toString());
        }
        return new Corpus(topics, wordsPerTopic, sentences);
    }

    static String word(int topic, int index) {
        return "t" + topic + "w" + index;
    }

    Word2Vec.Builder word2vec(int width) {
        return new Word2Vec.Builder().seed(5).layerSize(width).windowSize(4).minWordFrequency(1).workers(1)
                .iterate(new CollectionSentenceIterator(sentences)).tokenizerFactory(new DefaultTokenizerFactory());
    }

    /** The share of the five nearest neighbours of each topic's first word that belong to that topic. */
    double purity(Word2Vec model) {
        long right = 0;
        for (int topic = 0; topic < topics; topic++) {
            String prefix = "t" + topic + "w";
            right += model.wordsNearest(word(topic, 0), 5).stream().filter(word -> word.startsWith(prefix)).count();
        }
        return right / (5.0 * topics);
    }
}
