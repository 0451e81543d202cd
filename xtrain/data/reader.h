#pragma once

#include <string>
#include <string_view>

#include "xtrain/base/random.h"
#include "xtrain/config/component.h"
#include "xtrain/text/records.h"
#include "xtrain/text/token.h"

namespace xtrain {

constexpr Token kFirstLabel = kEndToken + 1;

// A reader that finds both the input and its right answer in one file, or a model that has one.
constexpr Trait kReadsAnnotatedFiles{"reads annotated files"};
// A reader whose `vocab` holds the words of its files as they stand, and so may gain from them.
constexpr Trait kHasWordVocab{"has a vocabulary of words"};

// Turns a line into ids and back. Its methods are called from several threads at once.
class Reader : public Component {
 public:
  static constexpr std::string_view kind = "reader";

  // 0 for a reader of plain numbers, until fit_to() has told it.
  virtual Token vocab_size() const = 0;
  // A model has a table with `size` ids at `path`. Throws an InputError if that is too few.
  virtual void fit_to(Token size, std::string_view path);
  // Whether a line is one number, which stands as the id kFirstLabel + number.
  virtual bool reads_labels() const { return false; }
  // Each reads a further file, which has something more to say of each token.
  virtual std::span<const std::shared_ptr<Reader>> factor_readers() const { return {}; }

  // Ends in </s>, and holds no other </s> or <s>. An InputError is reported with file and line.
  virtual Tokens encode(std::string_view line) const = 0;
  // The tokens joined by spaces. `ids` has no </s>.
  virtual std::string spell(TokenSpan ids) const = 0;
  // Finished text.
  virtual std::string decode(TokenSpan ids) const = 0;
  virtual bool is_unknown(Token id) const = 0;
  // Whether its vocabulary was made elsewhere, so that unknown tokens would come as a surprise.
  virtual bool warns_of_unknown() const { return false; }

  // Differs whenever encode() might: it names cached corpora.
  virtual std::string fingerprint() const = 0;

  // An example may span several lines of its file. They are then the `line` that encode() gets.
  virtual bool read_record(LineSource& source, Record& record) const {
    return read_line(source, record);
  }
  // For messages.
  virtual std::string_view record_name() const { return "line"; }
  // Whether batches are to carry each record's text beside its ids.
  virtual bool keeps_text() const { return false; }

  // The text that an output is compared with, line by line.
  virtual std::string reference_in(std::string_view record) const { return std::string(record); }

  // One that keeps the text may also change it for each update. A variant is encoded like a record.
  struct Update {
    int64_t number;  // From 1.
    std::optional<int64_t> planned;
  };
  virtual bool varies_at(const Update& /*update*/) const { return false; }
  virtual std::string variant(std::string_view record, Random /*random*/) const {
    return std::string(record);
  }

  // A reader may show training a new variant of each sentence in each epoch.
  virtual bool varies() const { return false; }
  virtual Tokens vary(TokenSpan ids, Random /*random*/) const { return {ids.begin(), ids.end()}; }
};

// `reader.encode(line)`, its errors headed by the line's place.
Tokens encode_line(const Reader& reader, std::string_view line, const Path& file, int64_t number);

// Throws an InputError unless the reader takes so many files.
void expect_file_count(const Reader& reader, size_t count, std::string_view argument);

// "<2de>" and "Hello" give "<2de> Hello". An empty line stays empty.
std::string with_tag(const std::optional<std::string>& tag, std::string line);

// Throws an InputError unless the reader knows the tag.
void expect_known_tag(const std::optional<std::string>& tag, const Reader& reader);

void register_readers(Registry& registry);

}  // namespace xtrain
