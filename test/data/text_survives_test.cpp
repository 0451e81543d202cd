// What a reader is taught, it writes; and how a text is encoded in Unicode changes no id.
#include <fmt/ranges.h>

#include <set>

#include "test/data/data_components.h"
#include "test/support/scripts.h"
#include "test/support/taught_readers.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/output_processors.h"
#include "xtrain/data/reader.h"
#include "xtrain/preproc/sentencepiece_tokenizer.h"
#include "xtrain/preproc/tokenizers.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

using Lines = std::vector<std::string>;

std::shared_ptr<Reader> subword_reader(const Scratch& folder, const Lines& lines,
                                       const std::string& options = "") {
  const Path file = folder.write("text", join_lines(lines));
  return taught_reader(
      fmt::format("!SubwordReader {{train_files: {}, {}}}", yaml_text(file), options), file);
}

void expect_to_survive(const Reader& reader, const Lines& taught, const Lines& equivalent) {
  for (size_t i = 0; i < taught.size(); ++i) {
    const Tokens ids = reader.encode(taught[i]);
    ASSERT_EQ(written(reader, ids), taught[i]);
    ASSERT_EQ(reader.encode(equivalent[i]), ids) << taught[i];
    if (const auto& augmenter = reader.parts().token_augmenter) {
      ASSERT_EQ(written(reader, augmenter->vary(ids, Random(i))), taught[i]);
    }
  }
}

// The lines are tokenised in a file, and read with a vocabulary of its words.
void expect_to_survive_as_tokens(const Lines& lines, const Lines& tokenised,
                                 const std::string& processor) {
  std::set<std::string> words;
  for (const std::string& line : tokenised) {
    for (const std::string_view word : split_words(line)) words.emplace(word);
  }
  const Scratch folder;
  const Path vocab = folder.write("vocab", join_lines(Lines(words.begin(), words.end())));
  for (const char* tag : {"PlainTextReader", "RamlTextReader"}) {
    const auto reader =
        build_data<Reader>(fmt::format("!{} {{vocab: !Vocab {{vocab_file: {}}}, output_proc: {}}}",
                                       tag, yaml_text(vocab), processor));
    for (size_t i = 0; i < lines.size(); ++i) {
      ASSERT_EQ(written(*reader, reader->encode(tokenised[i])), lines[i]);
    }
  }
}

}  // namespace

TEST(TextSurvives, EveryKindOfSubwordReader) {
  const Scratch folder;
  uint64_t seed = 0;
  for (const char* options :
       {"", "vocab_size: 150, sample_train: true", "model_type: unigram, sample_train: true",
        "model_type: unigram, sample_train: true, l: 3", "model_type: char",
        "model_type: char, vocab_size: 10", "model_type: word", "byte_fallback: true",
        "normalize: false", "max_train_lines: 3", "model_type: word, max_train_lines: 3"}) {
    SCOPED_TRACE(options);
    const ManyScripts text(++seed);
    const auto composed = subword_reader(folder, text.composed, options);
    const auto other = subword_reader(folder, text.other, options);
    expect_to_survive(*composed, text.composed, text.other);
    expect_to_survive(*other, text.other, text.composed);
    EXPECT_EQ(composed->fingerprint(), other->fingerprint());
  }
}

TEST(TextSurvives, ASentencepieceModelThatWouldRewriteIt) {
  const ManyScripts text(20);
  const Scratch folder;
  const auto reader =
      taught_reader("!SentencePieceTextReader {sample_train: true, model_file: " +
                        yaml_text(XTRAIN_SOURCE_DIR
                                  "/test/fixtures/v1-tags/out/tiny.mod.data/model.src_reader.spm") +
                        "}",
                    folder.write("text", join_lines(text.other)));
  expect_to_survive(*reader, text.other, text.composed);
}

TEST(TextSurvives, ASentencepieceModelThatSpellsItInBytes) {
  const ManyScripts text(21);
  const Scratch folder;
  const Path model = folder.write(
      "spm", learn_subwords(std::array{folder.write("abc", "a b c\n")}, {.byte_fallback = true}));
  const auto reader =
      build_data<Reader>("!SentencePieceTextReader {model_file: " + yaml_text(model) + "}");
  expect_to_survive(*reader, text.composed, text.other);
}

TEST(TextSurvives, SentencepieceTokenizerAndJoinPiece) {
  const ManyScripts text(22);
  for (const Lines& lines : {text.composed, text.other}) {
    const Scratch folder;
    SentencepieceTokenizer tokenizer({.train_files = {{folder.write("text", join_lines(lines))}},
                                      .vocab_size = 200,
                                      .model_prefix = {folder / "sp"}});
    log_of([&] { tokenizer.prepare(); });
    const auto reader = build_data<Reader>(
        "!PlainTextReader {output_proc: join-piece, vocab: !Vocab {sentencepiece_vocab: true, "
        "vocab_file: " +
        yaml_text(folder / "sp.vocab") + "}}");
    for (size_t i = 0; i < lines.size(); ++i) {
      EXPECT_EQ(tokenizer.rewrite(text.composed[i]), tokenizer.rewrite(text.other[i]));
      // A grapheme may be cut into pieces, which are spelled one by one.
      const std::string output = written(*reader, reader->encode(tokenizer.rewrite(lines[i])));
      ASSERT_EQ(lines == text.composed ? output : to_composed(output), text.composed[i]);
    }
  }
}

TEST(TextSurvives, JoinCharAndJoinBpe) {
  Lines lines = ManyScripts(23).composed;
  lines.emplace_back("__init__ _ _");
  Lines characters;
  Lines words;
  Lines pieces;
  for (const std::string& line : lines) {
    characters.push_back(CharacterTokenizer().rewrite(line));
    // These files are tokenised by the user, with one space between words.
    words.push_back(fmt::to_string(fmt::join(split_words(line), " ")));
    std::string& cut = pieces.emplace_back();
    for (const char32_t character : to_characters(words.back())) {
      if (character != ' ' && !cut.empty() && cut.back() != ' ') cut += "@@ ";
      append_utf8(cut, character);
    }
  }
  expect_to_survive_as_tokens(lines, characters, "join-char");
  expect_to_survive_as_tokens(words, pieces, "join-bpe");
}

TEST(TextSurvives, AVocabularyInEitherSpelling) {
  for (const Letters& letters : kLettersOfManyScripts) {
    if (letters.composed.find('\t') != std::string_view::npos) continue;
    const Scratch folder;
    const std::string word = fmt::format("x{}", letters.other);
    const auto reader = build_data<Reader>("!PlainTextReader {vocab: !Vocab {vocab_file: " +
                                           yaml_text(folder.write("vocab", word)) + "}}");
    expect_to_survive(*reader, {fmt::format("{0} {0}", word)},
                      {fmt::format("x{0} x{0}", letters.composed)});
  }
}

TEST(TextSurvives, LinesOfAnyLength) {
  const Scratch folder;
  const Lines lines{repeat("здравствуйте ", 700) + "мир", repeat("猫狗", 3000) + "鱼"};
  const auto reader = subword_reader(folder, lines);
  expect_to_survive(*reader, lines, lines);
  EXPECT_EQ(reader->encode("здравствуйте").size(), 2);
}

TEST(Readers, TakeACharacterThatTheyLackForAPlainerOne) {
  const Scratch folder;
  for (const char* type : {"model_type: bpe", "model_type: char", "model_type: word"}) {
    const auto reader = subword_reader(folder, {"don't 2 fi?"}, type);
    EXPECT_EQ(reader->encode("don’t\u00A0²\tﬁ\u200B？"), reader->encode("don't 2 fi?"));
    EXPECT_THAT(reader->encode("\u3000\t"), ElementsAre(kEndToken));
  }
  const auto curly = subword_reader(folder, {"l’eau"});
  EXPECT_EQ(written(*curly, curly->encode("l'eau")), "l’eau");
  const auto exact = subword_reader(folder, {"2"}, "normalize: false");
  EXPECT_EQ(written(*exact, exact->encode("²")), "<unk>");

  const auto words = build_data<Reader>(
      "!PlainTextReader {vocab: !Vocab {i2w: [<s>, </s>, n't, l’, \"'s\", ’s]}}");
  EXPECT_THAT(words->encode("n’t l' 's ’s"), ElementsAre(2, 3, 4, 5, kEndToken));
}

TEST(Readers, WriteEachGraphemeAsItWasMostOftenSpelled) {
  const Scratch folder;
  const auto reader = subword_reader(folder, {"e\u0301 e\u0301 \u00E9", "\u00F6 \u00F6 o\u0308"});
  EXPECT_EQ(written(*reader, reader->encode("\u00E9o\u0308")), "e\u0301\u00F6");
}

}  // namespace xtrain::test
