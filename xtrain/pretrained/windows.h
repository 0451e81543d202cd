#pragma once

#include <cstddef>
#include <vector>

namespace xtrain {

// A stretch of a long sentence that is encoded on its own. Its output is used for [own_begin,
// own_end).
struct Window {
  size_t begin;
  size_t end;
  size_t own_begin;
  size_t own_end;
};

// Windows of up to `width` tokens that overlap by half or more. A token belongs to the one whose
// middle is nearest.
std::vector<Window> slide_windows(size_t length, size_t width);

}  // namespace xtrain
