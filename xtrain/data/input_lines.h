#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/config/codec.h"
#include "xtrain/data/batch.h"
#include "xtrain/data/reader.h"

namespace xtrain {

constexpr std::string_view kSourceFilesHelp =
    "Source sentences; for a `!CompoundReader`, one file for each of its readers.";

constexpr std::string_view kTargetFileHelp =
    "Target sentences, unless `src_file` holds its own annotation.";

// Consecutive lines (or records) of a source file, and of the files that hold its factors.
struct InputLines {
  struct Column {
    Path file;
    std::vector<std::string> lines{};
    std::vector<int64_t> line_numbers{};  // Where each begins. Without them, each is one line.

    // Appends the reader's next record, if there is one.
    bool read_next(LineSource& source, const Reader& reader, const std::optional<std::string>& tag);
  };

  // Whole files.
  static InputLines read(std::span<const InputFile> files, const std::optional<std::string>& tag,
                         const Reader& reader);

  size_t size() const { return lines().size(); }
  const Path& file() const { return columns[0].file; }
  const std::vector<std::string>& lines() const { return columns[0].lines; }

  int64_t line_number(size_t i) const {
    return columns[0].line_numbers.empty() ? first_index + static_cast<int64_t>(i) + 1
                                           : columns[0].line_numbers[i];
  }

  // Appends line i to `sources`. A line of more than `crop` tokens is cut, with a warning that
  // names what sets the limit.
  void encode(size_t i, const Reader& reader, PackedIds& sources, std::optional<size_t> crop = {},
              std::string_view limit = "crop_src_len") const;

  std::vector<Column> columns;
  int64_t first_index = 0;  // From 0.
};

}  // namespace xtrain
