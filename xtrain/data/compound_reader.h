#pragma once

#include <algorithm>

#include "xtrain/data/reader.h"

namespace xtrain {

// Reads a source with factors. It behaves as its first reader, and the others supply the factors.
class CompoundReader final : public Reader {
 public:
  struct Args {
    std::vector<Child<Reader>> readers{};
  };
  static constexpr auto spec = component<Reader>(
      "CompoundReader",
      "Reads a source with factors, such as words and their tags, from files that match token for "
      "token.",
      arg("readers", &Args::readers, "One for each file of `src_file`.").required());

  CompoundReader(const Args& args, Context& context) : readers_(context.build(args.readers)) {
    if (std::ranges::any_of(readers_, [](const auto& reader) {
          return reader->parts().token_augmenter || reader->reads_labels() ||
                 !reader->factor_readers().empty();
        })) {
      throw InputError(
          "{}: its readers must give the same tokens in every epoch, and no labels or factors of "
          "their own",
          context.path());
    }
  }

  std::span<const std::shared_ptr<Reader>> factor_readers() const override {
    return std::span(readers_).subspan(1);
  }

  Token vocab_size() const override { return readers_[0]->vocab_size(); }
  void fit_to(Token size, std::string_view path) override { readers_[0]->fit_to(size, path); }
  Tokens encode(std::string_view line) const override { return readers_[0]->encode(line); }
  std::string spell(TokenSpan ids) const override { return readers_[0]->spell(ids); }
  std::string decode(TokenSpan ids) const override { return readers_[0]->decode(ids); }
  bool is_unknown(Token id) const override { return readers_[0]->is_unknown(id); }
  std::string fingerprint() const override { return readers_[0]->fingerprint(); }

 private:
  std::vector<std::shared_ptr<Reader>> readers_;
};

}  // namespace xtrain
