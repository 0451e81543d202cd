#pragma once

#include <string>
#include <string_view>

// Takes what tells of its author's machine out of the texts and files of a model.
namespace xtrain {

// Replaces each URL, and leaves only the last name of a path that starts from the root, the home
// folder or a dot.
std::string without_places(std::string_view text);

// Other tools note in a sentencepiece model, or in a published model's config, where their files
// were. Removes those notes from a kept file. One that has none keeps its bytes.
std::string without_tool_notes(std::string_view name, std::string bytes);

}  // namespace xtrain
