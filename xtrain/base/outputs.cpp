#include "xtrain/base/outputs.h"

#include <algorithm>

#include "xtrain/base/checksum.h"
#include "xtrain/base/error.h"
#include "xtrain/base/output_note.h"

namespace xtrain {
namespace {

OutputScope::Writer current_writer;

bool holds_something(const Path& path) {
  std::error_code missing;
  return !is_stream(path) && exists(path, missing) && !is_empty(path, missing);
}

// Why the file is not the writer's to replace; nothing if it is.
std::string objection_to_replacing(const Path& path) {
  const std::optional<OutputNote> note = OutputNote::read(path);
  const bool is_earlier = std::ranges::any_of(current_writer.earlier_outputs, [&](const Path& own) {
    return is_within(real_path(path), real_path(own));
  });
  if (!note) return is_earlier && current_writer.left_no_notes ? "" : "xtrain did not write it";
  if (!note->recipe.empty()) return "it is preprocessed data";
  // A run that was renamed keeps its log and outputs.
  const bool was_renamed = is_earlier && !exists(note->run);
  if (!note->run.empty() && note->run != current_writer.run && !was_renamed) {
    return "it belongs to the run " + note->run.lexically_proximate(real_path(".")).string();
  }
  return note->describes(path) ? "" : "it has been changed since xtrain wrote it";
}

}  // namespace

OutputScope::OutputScope(Writer writer) {
  if (!writer.run.empty()) writer.run = real_path(writer.run);
  outer_ = std::exchange(current_writer, std::move(writer));
}

OutputScope::~OutputScope() { current_writer = std::move(outer_); }

void expect_replaceable(const Path& path) {
  std::error_code missing;
  if (is_other(path, missing)) return;
  for (const Path& input : current_writer.inputs) {
    if (equivalent(input, path, missing) ||
        (is_directory(input, missing) && is_within(real_path(path), real_path(input)))) {
      throw InputError("writing {} would overwrite the input {}; name another file", path.string(),
                       input.string());
    }
  }
  if (current_writer.overwrite || !holds_something(path)) return;
  if (const std::string objection = objection_to_replacing(path); !objection.empty()) {
    // Do not suggest --overwrite to a resumed run: it would discard the training so far.
    throw InputError("{} is not replaced, since {}. {}", path.string(), objection,
                     current_writer.resumes ? "Move it away, or name another file"
                                            : "Name another file, or use --overwrite");
  }
}

void prepare_output(const Path& path) {
  if (std::error_code missing; !is_directory(path, missing)) expect_replaceable(path);
  expect_writable(path);
}

void replace_output(const Path& path, const std::function<void(const File&)>& write) {
  prepare_output(path);
  if (is_stream(path)) return save_file(path, write);
  save_file(path, [&](const File& aside) {
    write(aside);
    // The note comes before the rename and covers both contents, so a kill may come at any time.
    OutputNote note{{checksum_of_file(aside.name())}, current_writer.run};
    if (holds_something(path) && objection_to_replacing(path).empty()) {
      note.checksums.push_back(checksum_of_file(path));
    }
    note.save(path);
  });
}

void claim_output(const Path& path) {
  if (!is_stream(path)) OutputNote{.run = current_writer.run}.save(path);
}

void adopt_output(const Path& path) {
  if (is_stream(path) || !is_regular_file(path)) return;
  OutputNote{{checksum_of_file(path)}, current_writer.run}.save(path);
}

}  // namespace xtrain
