// A token for each byte of UTF-8, as in ByT5 (Xue et al., 2022).

#include "xtrain/pretrained/hub/splitter.h"

namespace xtrain::hub {
namespace {

constexpr Token kFirstByteId = 3;

// A byte's piece is the character of that number.
class Bytes final : public Splitter {
 public:
  using Splitter::Splitter;

  void split(std::string_view text, Tokens& ids) const override {
    for (const unsigned char byte : text) ids.push_back(kFirstByteId + byte);
  }
  std::string text_of(std::string_view piece) const override {
    return {static_cast<char>(take_character(piece))};
  }
  bool keeps_spaces() const override { return true; }
};

}  // namespace

std::unique_ptr<Splitter> read_bytes(const TokenizerFiles& /*files*/, const TokenizerScheme& scheme,
                                     Side /*side*/) {
  constexpr int kSentinels = 125;
  std::vector pieces{scheme.special.padding, scheme.special.closing, scheme.special.unknown};
  for (char32_t byte = 0; byte < 256; ++byte) pieces.push_back(to_utf8({&byte, 1}));
  for (int i = 0; i < kSentinels; ++i) pieces.push_back(fmt::format("<extra_id_{}>", i));
  return std::make_unique<Bytes>(PieceTable(std::move(pieces)));
}

}  // namespace xtrain::hub
