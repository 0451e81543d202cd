#include "xtrain/preproc/sentencepiece_tokenizer.h"

#include <fmt/ranges.h>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

// If the characters alone overfill vocab_size, the pieces are learnt without the rarest, as
// sentencepiece's own trainer does by default, and those come on top.
std::string learn_with_all_characters(std::span<const Path> files, SubwordOptions options) {
  constexpr double kUsualCoverage = 0.9995;
  try {
    return learn_subwords(files, options);
  } catch (const TooManyCharacters&) {
    options.character_coverage = kUsualCoverage;
    return extend_subwords(learn_subwords(files, options), files, {});
  }
}

}  // namespace

ModelPrefix Codec<ModelPrefix>::read(const Node& node, Loader& loader) {
  ModelPrefix prefix{loader.read_text(node)};
  if (prefix.path.empty()) {
    if (node.is_scalar() && node.tag.empty()) loader.mismatch(node, "the start of a file name");
    return prefix;
  }
  for (const Path& path : {prefix.model_file(), prefix.vocab_file()}) {
    Node file = node;
    file.text = path;
    Codec<OutputFile>::read(file, loader);
  }
  return prefix;
}

void SentencepieceTokenizer::Args::check(Problems& problems) const {
  if (encode_extra_options) {
    problems.warn("encode_extra_options", "encode_extra_options has no effect");
  }
  if (decode_extra_options) {
    problems.warn("decode_extra_options", "decode_extra_options has no effect");
  }
}

void SentencepieceTokenizer::prepare() {
  if (model_) return;
  const Path file = args_.model_prefix.model_file();
  std::vector<Path> files;
  files.reserve(args_.train_files.size());
  for (const InputFile& own : args_.train_files) files.push_back(own.path);
  const bool learns = args_.overwrite || !exists(file) || !exists(args_.model_prefix.vocab_file());
  spellings_ = TaughtSpellings(TaughtSpellings::learn(files));
  if (learns) learn(files);
  model_.emplace(read_file(file), file.string(), Preparation::lenient);
  if (!learns && model_->size() > args_.vocab_size) {
    log::warn("{} has {} pieces, but vocab_size is {}; delete it to learn it again", file.string(),
              model_->size(), args_.vocab_size);
  }
}

void SentencepieceTokenizer::learn(std::span<const Path> files) const {
  const ModelPrefix& prefix = args_.model_prefix;
  log::info("Learning {}", prefix.model_file().string());
  const std::string bytes =
      learn_with_all_characters(files, {.type = args_.model_type, .vocab_size = args_.vocab_size});
  const SubwordModel model(bytes, prefix.model_file().string(), Preparation::exact);
  if (args_.hard_vocab_limit && args_.model_type != SubwordType::characters &&
      model.size() < args_.vocab_size) {
    throw InputError(
        "the text for {} yields only {} pieces of the {} asked for; lower vocab_size or set "
        "hard_vocab_limit: false",
        prefix.model_file().string(), model.size(), args_.vocab_size);
  }

  // A kill between the two saves must not leave an old vocabulary beside a new model.
  std::filesystem::remove(prefix.vocab_file());
  save_file(prefix.model_file(), bytes);
  save_lines(prefix.vocab_file(), [&](const LineSink& write) {
    for (Token id = 0; id < model.size(); ++id) {
      write(fmt::format("{}\t{:g}", spellings_.apply(model.token(id)), model.score(id)));
    }
  });
}

std::string SentencepieceTokenizer::rewrite(std::string_view line) const {
  if (args_.output_format == PieceFormat::id) {
    return fmt::to_string(fmt::join(model_.value().encode(line), " "));
  }
  std::vector<std::string> pieces = model_.value().encode_as_pieces(line);
  for (std::string& piece : pieces) piece = spellings_.apply(std::move(piece));
  return fmt::to_string(fmt::join(pieces, " "));
}

}  // namespace xtrain
