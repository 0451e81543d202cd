#include "xtrain/data/output_processors.h"

#include <charconv>
#include <optional>

#include "xtrain/base/strings.h"
#include "xtrain/text/stand_ins.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// sentencepiece's byte fallback writes "<0xE2>".
std::optional<char> byte_of_piece(std::string_view piece) {
  if (piece.size() != 6 || !piece.starts_with("<0x") || !piece.ends_with('>')) return std::nullopt;
  unsigned char byte = 0;
  if (std::from_chars(&piece[3], &piece[5], byte, 16).ptr != &piece[5]) return std::nullopt;
  return byte == '\n' || byte == '\r' || byte == 0 ? ' ' : static_cast<char>(byte);
}

// Joins pieces into text. It works token by token, so that two underscores in adjacent tokens do
// not become a space.
std::string join_at(std::string_view tokens, std::string_view space_token) {
  std::string text;
  for (const std::string_view token : split(tokens, ' ')) {
    const std::optional<char> byte = byte_of_piece(token);
    text += byte ? std::string(1, *byte) : replace_all(token, space_token, " ");
  }
  return reveal_hidden(to_utf8(to_characters(text)));  // Stray bytes become U+FFFD.
}

class JoinCharTextOutputProcessor final : public OutputProcessor {
 public:
  struct Args {
    std::string space_token = "__";
  };

  static constexpr auto spec = component<OutputProcessor>(
      "JoinCharTextOutputProcessor", "Joins characters.",
      arg("space_token", &Args::space_token, "What stands for a space."));

  explicit JoinCharTextOutputProcessor(Args args) : args_(std::move(args)) {}

  std::string process(std::string_view tokens) const override {
    return join_at(tokens, args_.space_token);
  }

 private:
  Args args_;
};

class JoinPieceTextOutputProcessor final : public OutputProcessor {
 public:
  struct Args {
    std::string space_token = "▁";
  };

  static constexpr auto spec = component<OutputProcessor>(
      "JoinPieceTextOutputProcessor", "Joins sentencepiece's pieces.",
      arg("space_token", &Args::space_token, "What stands for a space."));

  explicit JoinPieceTextOutputProcessor(Args args) : args_(std::move(args)) {}

  std::string process(std::string_view tokens) const override {
    return std::string(trim(join_at(tokens, args_.space_token)));
  }

 private:
  Args args_;
};

class JoinBpeTextOutputProcessor final : public OutputProcessor {
 public:
  struct Args {
    std::string merge_indicator = "@@";
  };

  static constexpr auto spec = component<OutputProcessor>(
      "JoinBpeTextOutputProcessor", "Joins subword-nmt's pieces.",
      arg("merge_indicator", &Args::merge_indicator, "What ends a piece that the next continues."));

  explicit JoinBpeTextOutputProcessor(const Args& args) : joint_(args.merge_indicator + " ") {}

  std::string process(std::string_view tokens) const override {
    return replace_all(tokens, joint_, "");
  }

 private:
  std::string joint_;
};

}  // namespace

std::string process_output(const OutputProcessors& processors, std::string tokens) {
  for (const auto& processor : processors) tokens = processor->process(tokens);
  return tokens;
}

void register_output_processors(Registry& registry) {
  registry.add<JoinCharTextOutputProcessor>();
  registry.add<JoinPieceTextOutputProcessor>();
  registry.add<JoinBpeTextOutputProcessor>();
  registry.add_short_name("join-char", "!JoinCharTextOutputProcessor {}");
  registry.add_short_name("join-piece", "!JoinPieceTextOutputProcessor {}");
  registry.add_short_name("join-bpe", "!JoinBpeTextOutputProcessor {}");
}

}  // namespace xtrain
