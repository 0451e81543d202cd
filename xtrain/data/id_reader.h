#pragma once

#include "xtrain/base/strings.h"
#include "xtrain/data/reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

class IDReader final : public Reader {
 public:
  struct Args {};
  static constexpr auto spec = component<Reader>(
      "IDReader",
      "One label a line, a whole number from 0. The scorer's `vocab_size` counts them.");

  Token vocab_size() const override { return size_; }
  void fit_to(Token size, std::string_view path) override {
    if (size_ == 0) size_ = size;
    Reader::fit_to(size, path);
  }
  bool reads_labels() const override { return true; }

  Tokens encode(std::string_view line) const override {
    line = strip_spaces(line);
    if (line.empty()) return {kEndToken};
    const std::optional<Token> label = parse_number<Token>(line);
    if (label && *label >= 0 && *label < size_ - kFirstLabel) {
      return {kFirstLabel + *label, kEndToken};
    }
    throw InputError("expected a label from 0 to {}, got '{}'", size_ - kFirstLabel - 1, line);
  }
  std::string spell(TokenSpan ids) const override {
    return ids.empty() ? "" : std::to_string(ids[0] - kFirstLabel);
  }
  std::string decode(TokenSpan ids) const override { return spell(ids); }
  bool is_unknown(Token /*id*/) const override { return false; }
  std::string fingerprint() const override { return fmt::format("labels below {}", size_); }

 private:
  Token size_ = 0;
};

}  // namespace xtrain
