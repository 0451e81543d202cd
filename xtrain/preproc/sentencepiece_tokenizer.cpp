#include "xtrain/preproc/sentencepiece_tokenizer.h"

#include <fmt/ranges.h>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

// The default of sentencepiece's own trainer, which xnmt leaves as it is.
constexpr double kCharacterCoverage = 0.9995;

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
  if (args_.overwrite || !exists(file) || !exists(args_.model_prefix.vocab_file())) learn();
  model_.emplace(read_file(file), file.string());
  if (model_->size() > args_.vocab_size) {
    log::warn("{} has {} pieces, but vocab_size is {}; delete it to learn it again", file.string(),
              model_->size(), args_.vocab_size);
  }
}

void SentencepieceTokenizer::learn() const {
  const ModelPrefix& prefix = args_.model_prefix;
  std::vector<Path> files;
  files.reserve(args_.train_files.size());
  for (const InputFile& file : args_.train_files) files.push_back(file.path);
  log::info("Learning {}", prefix.model_file().string());
  const std::string bytes = learn_subwords(files, {.type = args_.model_type,
                                                   .vocab_size = args_.vocab_size,
                                                   .character_coverage = kCharacterCoverage});
  const SubwordModel model(bytes, prefix.model_file().string());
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
      write(fmt::format("{}\t{:g}", model.piece(id), model.score(id)));
    }
  });
}

std::string SentencepieceTokenizer::rewrite(std::string_view line) const {
  if (args_.output_format == PieceFormat::id) {
    return fmt::to_string(fmt::join(model_.value().encode(line), " "));
  }
  return fmt::to_string(fmt::join(model_.value().encode_as_pieces(line), " "));
}

}  // namespace xtrain
