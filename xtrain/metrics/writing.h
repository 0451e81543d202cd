#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// How a corpus shows where its words end. Metrics ask it of the references alone, and of all of
// them at once, so that every system and every sample of the sentences is divided alike.
struct Writing {
  enum class Script : uint8_t {
    spaced,    // Korean too.
    ethiopic,  // With the traditional mark between words, in place of a space.
    chinese,
    japanese,
    other_unspaced,  // Thai, Lao, Khmer, Burmese, Tibetan and their like.
  };

  static Writing of(std::span<const std::vector<std::string>> references);

  Script script = Script::spaced;
  // Whether what lies between spaces is whole phrases. It is not so once a segmenter has run.
  bool is_unsegmented = false;
};

// Puts spaces around each letter of a script without spaces, together with its marks, and in place
// of the Ethiopic mark between words.
std::string space_out(std::string_view line);

}  // namespace xtrain
