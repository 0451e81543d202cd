#pragma once

#include "xtrain/data/sentence_reader.h"
#include "xtrain/formats/columns.h"

namespace xtrain {

class ColumnReader final : public SentenceReader {
 public:
  struct Args {
    AnnotatedFiles files{};
    std::vector<std::string> columns{"form", "entity"};

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<SentenceReader>(
      "ColumnReader",
      "Reads and writes a word on each line, with its labels after tabs or spaces, and a blank "
      "line after each sentence.",
      include(&Args::files, kAnnotatedFileRows),
      arg("columns", &Args::columns, "A name for each column. That of the word is `form`."));

  explicit ColumnReader(const Args& args)
      : SentenceReader(args.files), columns_(std::make_shared<Sentence::Columns>(args.columns)) {}

  Sentence parse_input(std::string_view record) const override {
    return parse_columns(record, columns_, Labels::optional);
  }
  Sentence parse_gold(std::string_view record) const override {
    return parse_columns(record, columns_);
  }
  bool recognises(LineSource& source) const override;
  Fit fit(std::string_view record, const LabelTest& is_known) const override;
  Sentence from_words(std::span<const std::string_view> words, int64_t id) const override;
  std::string fingerprint() const override { return fmt::format("{} columns", columns_->size()); }

 private:
  Fit fit_of_row(std::string_view line, const LabelTest& is_known) const;

  std::shared_ptr<const Sentence::Columns> columns_;
};

}  // namespace xtrain
