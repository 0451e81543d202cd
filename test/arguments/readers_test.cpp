#include "test/arguments/trials.h"

namespace xtrain::test {
namespace {

// It reads both sides with that reader.
std::string reading_with(const std::string& reader) {
  return tagged("DefaultTranslator",
                {"src_reader: " + reader, "trg_reader: !Ref model.src_reader"});
}

// It learns the subwords of `text` as spm.model.
std::string learning_subwords(const std::string& arguments) {
  return "preproc: !PreprocRunner {tasks: !PreprocTokenize {in_files: text, out_files: pieces, "
         "specs: {filenum: all, tokenizers: " +
         tagged("SentencepieceTokenizer",
                {"train_files: text, model_prefix: spm, vocab_size: 30, hard_vocab_limit: false",
                 arguments}) +
         "}}}";
}

const std::string kFewWords = "abc abd abc\nbcd abd cab\ncab abc bcd\n";

}  // namespace

TEST(SubwordReader, CutsALineIntoSoManyPieces) {
  struct Case {
    std::string text;
    std::string arguments;
    std::string line;
    int pieces;
  };
  const std::string abs = repeat("ab ab\n", 20);
  const std::string two_kinds = "aa aa aa\nbb bb bb\n";
  Trials trials;
  for (size_t i = 0; const Case& one : std::vector<Case>{
                         {abs, "model_type: bpe", "ab abab", 3},
                         {abs, "model_type: word", "ab abab", 2},
                         {abs, "model_type: char", "ab abab", 8},
                         {abs, "model_type: char, symbols: [ba]", "ab abab", 7},
                         {abs, "model_type: bpe", "ab猫", 2},
                         {abs, "byte_fallback: true", "ab猫", 4},
                         // A run of unknown characters is one piece.
                         {abs + "x\n", "model_type: char", "xxx", 4},
                         {abs + "x\n", "model_type: char, character_coverage: 0.98", "xxx", 2},
                         // One line teaches one of the words; the other is spelt out.
                         {two_kinds, "max_train_lines: 2", "aa bb", 2},
                         {two_kinds, "max_train_lines: 1", "aa bb", 4}}) {
    const std::string text = fmt::format("text{}", i);
    const std::string line = fmt::format("line{}", i++);
    trials.write(text, one.text);
    trials.write(line, one.line + "\n");
    const Ran ran = trials.add(
        {.model = reading_with(tagged("SubwordReader", {"train_files: " + text, one.arguments})),
         .evaluate = {fmt::format("!LossEvalTask {{src_file: {0}, ref_file: {0}}}", line)}});
    trials.then(one.arguments, [=] { EXPECT_EQ(ran.tokens(), one.pieces); });
  }
  trials.run();
}

TEST(SubwordReaders, DrawOnlyFromTheBestFewSegmentations) {
  Trials trials;
  trials.write("text", repeat(kFewWords, 10));
  for (const std::string& start :
       Strings{"!SubwordReader {train_files: text, model_type: unigram, ",
               "!SentencePieceTextReader {model_file: spm.model, "}) {
    const auto add = [&](const char* arguments) {
      return trials.add({.model = reading_with(start + arguments + "}"),
                         .train = one_update("src_file: text, trg_file: text"),
                         .more = learning_subwords("model_type: unigram")});
    };
    const Ran fixed = add("sample_train: false");
    const Ran best = add("sample_train: true, alpha: 0, l: 1");
    const Ran any = add("sample_train: true, alpha: 0");
    const Ran sharp = add("sample_train: true, alpha: 1000");
    trials.then(start, [=] {
      const auto tokens = [](const Ran& ran) { return ran.logged("report", "trg_tokens").at(0); };
      EXPECT_EQ(tokens(best), tokens(fixed));
      EXPECT_EQ(tokens(sharp), tokens(fixed));
      EXPECT_GT(tokens(any), tokens(fixed));
    });
  }
  trials.run();
}

TEST(Readers, NumberByTheirVocabAndProcessTheirOutput) {
  Trials trials;
  trials.write("text", "ab\n");
  trials.write("line", "▁ a b\n");
  trials.write("few", "▁\na\nb\nx\n");
  const std::string arguments =
      "vocab: !Vocab {vocab_file: few}, output_proc: !JoinBpeTextOutputProcessor "
      "{merge_indicator: a}";
  for (const auto& [reader, file] : std::map<std::string, std::string>{
           {tagged("SentencePieceTextReader", {"model_file: spm.model", arguments}), "text"},
           {tagged("RamlTextReader", {"tau: 1000", arguments}), "line"}}) {
    const Ran ran =
        trials.add({.model = reading_with(reader),
                    .train = until_learnt(fmt::format("src_file: {0}, trg_file: {0}", file)),
                    .evaluate = {fmt::format(
                        "!DecodingEvalTask {{src_file: {}, hyp_file: '{{EXP}}.hyp'}}", file)},
                    .more = learning_subwords("model_type: char")});
    trials.then(reader, [=] {
      EXPECT_THAT(ran.weights().at("model.src_embedder.weight").shape, ElementsAre(3 + 4, 8));
      EXPECT_EQ(ran.read(".hyp"), "▁ b\n");
    });
  }
  trials.run();
}

TEST(AmrReaders, LearnTheWordsOfTheirOwnFiles) {
  Trials trials;
  trials.write("other", "# ::snt Cats cats purr\n(p / purr-01 :ARG0 (c / cat) :ARG1 (d / cat))\n");
  const auto add = [&](const std::string& sentences, const std::string& graphs) {
    return trials.add(
        {tagged("AmrParser",
                {"src_reader: " + tagged("AmrSentenceReader", {"train_files: other", sentences}),
                 "trg_reader: " + tagged("AmrReader", {"train_files: other", graphs})}),
         one_update("src_file: graphs")});
  };
  const Ran usual = add("", "");
  const Ran all = add("min_count: 1, lowercase: false", "min_count: 1");
  trials.run();
  const std::string words = ".mod.data/model.src_reader.words.txt";
  const std::string tokens = ".mod.data/model.trg_reader.tokens.txt";
  EXPECT_THAT(usual.read(words),
              AllOf(HasSubstr("cats\n"), Not(HasSubstr("purr\n")), Not(HasSubstr("dog\n"))));
  EXPECT_THAT(all.read(words), AllOf(HasSubstr("Cats\n"), HasSubstr("purr\n")));
  EXPECT_THAT(usual.read(tokens),
              AllOf(HasSubstr("cat\n"), Not(HasSubstr("purr")), Not(HasSubstr("dog\n"))));
  EXPECT_THAT(all.read(tokens), HasSubstr("purr-01\n"));
}

TEST(SentenceReaders, GiveTheLabelsOfTheirOwnFilesAndColumns) {
  Trials trials;
  trials.write("table", "ONE dog TWO\n");
  trials.write("old", "1\tdog\t_\tONE\tTWO\t_\t0\tROOT\n");
  for (const char* reader : {"!ColumnReader {train_files: table, columns: [upos, form, other]}",
                             "!ConllxReader {train_files: old}"}) {
    const Ran ran = trials.add(
        {tagged("Tagger", {fmt::format("reader: {}", reader), "encoder: !ColumnEmbedder {}"})});
    trials.then(reader, [=] { EXPECT_EQ(ran.read(".mod.data/model.upos.txt"), "ONE\n"); });
  }
  trials.run();
}

TEST(Segmenter, TrainsOnPassagesOfSoManyLines) {
  Trials trials;
  // Six sentences of three lines, with a blank line after each.
  trials.write("trees", repeat(trials.read("trees"), 3));
  for (const auto& [lines, passages] : std::map<int, int>{{3, 6}, {7, 3}, {8, 2}, {80, 1}}) {
    const Ran ran =
        trials.add({tagged("Segmenter", {kTrees, "buckets: 9, transducer: !BiLSTMSeqTransducer {}",
                                         fmt::format("passage_lines: {}", lines)}),
                    one_update("src_file: trees")});
    trials.then(std::to_string(lines), [ran, count = passages] {
      EXPECT_THAT(ran.logged("report", "sentences"), ElementsAre(count));
    });
  }
  trials.run();
}

}  // namespace xtrain::test
