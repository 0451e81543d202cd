#include "xtrain/data/subword_reader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/subword_sampler.h"

namespace xtrain {
namespace {

class SubwordSampling final : public TokenAugmenter {
 public:
  explicit SubwordSampling(SubwordSampler sampler) : sampler_(std::move(sampler)) {}

  Tokens vary(TokenSpan ids, Random random) const override {
    return sampler_.resample(ids, random);
  }

 private:
  SubwordSampler sampler_;
};

std::string learn_model(const SubwordReader::Args& args, const std::string& path) {
  std::vector<Path> files;
  files.reserve(args.train_files.size());
  for (const InputFile& file : args.train_files) files.push_back(file.path);
  log::info("Learning the vocabulary of {}", path);
  return learn_subwords(files, {args.model_type, args.vocab_size, args.character_coverage,
                                args.byte_fallback, args.symbols, args.max_train_lines});
}

}  // namespace

void SubwordReader::Args::check(Problems& problems) const {
  const bool splits_words = model_type == SubwordType::bpe || model_type == SubwordType::unigram;
  if (sample_train && !splits_words) {
    problems.error("sample_train", "sample_train needs model_type bpe or unigram");
  }
  if (!sample_train && alpha != Args{}.alpha) {
    problems.warn("alpha", "alpha has no effect without sample_train");
  }
  if (l >= 0 && (!sample_train || model_type != SubwordType::unigram)) {
    problems.warn("l", "l has an effect only with sample_train and model_type unigram");
  }
}

SubwordReader::SubwordReader(const Args& args, Context& context)
    : subwords_(context, [&] { return learn_model(args, context.path()); },
                {.name = context.path() + ".spm",
                 .learnt_from = args.train_files,
                 .character_coverage = args.character_coverage,
                 .lenient = args.normalize}) {
  context.note_gain(model().size() - subwords_.first_new(), "token");
  if (!args.sample_train) return;
  std::vector<std::string> symbols = args.symbols;
  symbols.insert(symbols.end(), subwords_.tags().begin(), subwords_.tags().end());
  own_parts().token_augmenter =
      std::make_shared<SubwordSampling>(SubwordSampler(model(), args.alpha, args.l, symbols));
}

Tokens SubwordReader::encode(std::string_view line) const {
  Tokens ids = model().encode(line);
  std::ranges::replace_if(ids, [](Token id) { return id <= kEndToken; }, model().unknown());
  ids.push_back(kEndToken);
  return ids;
}

std::string SubwordReader::spell(TokenSpan ids) const {
  return fmt::to_string(
      fmt::join(ids | std::views::transform([&](Token id) { return model().piece(id); }), " "));
}

std::string SubwordReader::decode(TokenSpan ids) const {
  // Fallback bytes can spell anything, but an output must stay one line of text.
  std::string text = model().decode(ids);
  std::ranges::replace_if(
      text, [](char byte) { return byte == '\n' || byte == '\r' || byte == 0; }, ' ');
  return subwords_.spellings().apply(std::string(trim(text)));
}

}  // namespace xtrain
