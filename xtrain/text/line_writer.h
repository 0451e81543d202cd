#pragma once

#include <functional>
#include <string_view>

#include "xtrain/base/files.h"

namespace xtrain {

using LineSink = std::function<void(std::string_view line)>;

// Saves the lines that `produce` gives to its sink, as save_file() does and without holding them
// all. A name that ends in .gz gets gzip.
void save_lines(const Path& path, const std::function<void(const LineSink&)>& produce);

using TextSink = std::function<void(std::string_view text)>;

// For a file that a user names: saves text under the rule of replace_output(), as gzip if the name
// ends in .gz.
void save_output(const Path& path, const std::function<void(const TextSink&)>& produce);
void save_output(const Path& path, std::string_view text);

}  // namespace xtrain
