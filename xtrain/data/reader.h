#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "xtrain/base/random.h"
#include "xtrain/config/component.h"
#include "xtrain/formats/record_format.h"
#include "xtrain/text/token.h"

namespace xtrain {

constexpr Token kFirstLabel = kEndToken + 1;

// A reader that finds both the input and its right answer in one file, or a model that has one.
constexpr Trait kReadsAnnotatedFiles{"reads annotated files"};
// A reader whose `vocab` holds the words of its files as they stand, and so may gain from them.
constexpr Trait kHasWordVocab{"has a vocabulary of words"};

// Turns the text of a record into ids, and ids back into text. It knows nothing of files.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // A tokenizer of plain numbers returns 0 until fit_to() has been called.
  virtual Token vocab_size() const = 0;
  // Tells the tokenizer that the model's table at `path` has `size` ids. Throws an InputError if
  // that is too few.
  virtual void fit_to(Token size, std::string_view path);
  // Whether a line is one number, which stands as the id kFirstLabel + number.
  virtual bool reads_labels() const { return false; }

  // The ids end in </s>, and hold no other </s> or <s>. An InputError is reported with file and
  // line.
  virtual Tokens encode(std::string_view record) const = 0;
  // The tokens joined by spaces. `ids` has no </s>.
  virtual std::string spell(TokenSpan ids) const = 0;
  // The finished text of the tokens.
  virtual std::string decode(TokenSpan ids) const = 0;
  virtual bool is_unknown(Token id) const = 0;
  // Whether its vocabulary was made elsewhere, so that unknown tokens would come as a surprise.
  virtual bool warns_of_unknown() const { return false; }
  // A text that differs whenever encode() might. It names the cached corpora.
  virtual std::string fingerprint() const = 0;
};

// Shows training a new variant of each sentence's ids in each epoch, as subword sampling does.
class TokenAugmenter {
 public:
  virtual ~TokenAugmenter() = default;
  virtual Tokens vary(TokenSpan ids, Random random) const = 0;
};

// Rewrites the records of a batch for one update. A variant is then encoded like any record.
class RecordAugmenter {
 public:
  struct Update {
    int64_t number;  // From 1.
    std::optional<int64_t> planned;
  };

  virtual ~RecordAugmenter() = default;
  virtual bool applies_to(const Update& update) const = 0;
  virtual std::string vary(std::string_view record, Random random) const = 0;
};

// One side of a model's data, as a config names it. A reader is a Tokenizer, put together with the
// RecordFormat of its files and with any augmenters. By default the files have a record on each
// line, and nothing is augmented. Its methods are called from several threads at once.
class Reader : public Component, public Tokenizer {
 public:
  static constexpr std::string_view kind = "reader";

  struct Parts {
    std::shared_ptr<const RecordFormat> format = std::make_shared<RecordFormat>();
    std::shared_ptr<const TokenAugmenter> token_augmenter{};
    // Requires keeps_records.
    std::shared_ptr<const RecordAugmenter> record_augmenter{};
    // Whether batches carry the ids of each record, and whether they carry its text.
    bool has_ids = true;
    bool keeps_records = false;
  };

  const Parts& parts() const { return parts_; }
  const RecordFormat& format() const { return *parts_.format; }

  // The length by which a record is batched, </s> included. It throws as encode() does.
  virtual size_t count_tokens(std::string_view record) const { return encode(record).size(); }
  // What to encode for a source that a model is to generate from. It throws as encode() does.
  virtual std::string as_source(std::string record) const { return record; }
  // The readers of the factor files, each of which gives one more feature of every token.
  virtual std::span<const std::shared_ptr<Reader>> factor_readers() const { return {}; }

 protected:
  // For the constructor of a derived reader.
  Parts& own_parts() { return parts_; }

 private:
  Parts parts_;
};

// Calls `reader.encode(line)`, and prefixes any error with the file and line.
Tokens encode_line(const Reader& reader, std::string_view line, const Path& file, int64_t number);

// Throws an InputError unless the reader takes so many files.
void expect_file_count(const Reader& reader, size_t count, std::string_view argument);

// Whether each token has the same id in both.
bool have_same_ids(const Reader& a, const Reader& b);

// "<2de>" and "Hello" give "<2de> Hello". An empty line stays empty.
std::string with_tag(const std::optional<std::string>& tag, std::string line);
// Throws an InputError unless the reader knows the tag.
void expect_known_tag(const std::optional<std::string>& tag, const Reader& reader);

void register_readers(Registry& registry);

}  // namespace xtrain
