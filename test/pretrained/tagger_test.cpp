#include "test/pretrained/published.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {

// The figures are those of the transformers package, version 5.27, on the same files: the labels,
// and the log-probability of O throughout.
TEST(PretrainedTagger, RunsAPublishedHeadAsTransformersDoes) {
  const std::map<std::string, std::pair<std::string, double>> expected{
      {"bert", {"O O B-Y I-X O B-Y O ", -8.285012}},
      {"modernbert", {"I-X O B-X O O O O ", -6.602425}}};
  for (const auto& [kind, own] : expected) {
    const Published<PretrainedTagger> tagger(TinyModel(kind).as_tagger({"O", "B-X", "I-X", "B-Y"}),
                                             "reader: !ColumnReader {train_files: /dev/null}");
    Sentence sentence = tagger->reader().from_words(split_words("a dog x , zq B 7"), 1);
    for (size_t word = 0; word < sentence.size(); ++word) sentence.set(word, "entity", "O");
    Pass pass = Pass::evaluation();
    SentenceBatch batch({&sentence, 1}, {}, pass);
    EXPECT_NEAR(tagger->log_likelihoods(batch).item<double>(), own.second, 1e-4);
    tagger->annotate(batch);
    std::string labels;
    for (size_t word = 0; word < sentence.size(); ++word)
      labels.append(sentence.get(word, "entity")).push_back(' ');
    EXPECT_EQ(labels, own.first);
  }
}

}  // namespace xtrain::test
