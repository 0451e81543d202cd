#include "xtrain/pretrained/windows.h"

#include <algorithm>

namespace xtrain {

std::vector<Window> slide_windows(size_t length, size_t width) {
  std::vector<Window> windows{{0, std::min(length, width), 0, length}};
  while (windows.back().end < length) {
    const size_t begin =
        std::min(windows.back().begin + std::max<size_t>(1, width / 2), length - width);
    const size_t border = (begin + windows.back().end) / 2;
    windows.back().own_end = border;
    windows.push_back({begin, begin + width, border, length});
  }
  return windows;
}

}  // namespace xtrain
