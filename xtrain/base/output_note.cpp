#include "xtrain/base/output_note.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "xtrain/base/checksum.h"

namespace xtrain {
namespace {

constexpr int kNoteVersion = 1;

Path note_path(const Path& real_file) {
  return real_file.parent_path() / kNotesFolder / with_suffix(real_file.filename(), ".note");
}

}  // namespace

std::optional<OutputNote> OutputNote::read(const Path& file) {
  const Path real = real_path(file);
  if (std::error_code missing; !is_regular_file(note_path(real), missing)) return std::nullopt;
  try {
    const auto object = nlohmann::json::parse(read_file(note_path(real)));
    if (object.at("format_version") != kNoteVersion) return std::nullopt;
    const std::string run = object.at("run");
    return OutputNote{object.at("checksums"),
                      run.empty() ? Path() : normal_form(real.parent_path() / run),
                      object.at("recipe")};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void OutputNote::save(const Path& file) const {
  const Path real = real_path(file);
  const nlohmann::json object{{"format_version", kNoteVersion},
                              {"checksums", checksums},
                              {"run", run.lexically_relative(real.parent_path()).string()},
                              {"recipe", recipe}};
  save_file(note_path(real),
            object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void OutputNote::remove(const Path& file) {
  std::error_code read_only;
  std::filesystem::remove(note_path(real_path(file)), read_only);
}

bool OutputNote::describes(const Path& file) const {
  return checksums.empty() || std::ranges::count(checksums, checksum_of_file(file)) > 0;
}

}  // namespace xtrain
