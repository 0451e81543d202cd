#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/config/loader.h"

namespace xtrain {

// The checksums of a run's input files, saved as `<model_file>.data/inputs.json`. They tell whether
// the run's scores are still valid, and which files the model's author is known to have had.
struct InputRecord {
  struct Entry {
    std::string argument;  // The config path that names the file.
    uint64_t size;         // 0 for a folder or a pipe.
    std::string checksum;
  };

  std::vector<Entry> files{};
  std::string config{};  // The checksum of the model file.
  std::string run{};     // A checksum of the config and the files at the run's first start.
  // Set if the run predates these records, when searches and metrics had other defaults.
  bool keeps_stored_defaults = false;

  static Path path_for(const Path& model_file);
  static std::optional<InputRecord> read(const Path& model_file);
  std::string text() const;
  void save(const Path& model_file) const;

  const Entry* find(std::string_view argument) const;
  // Whether a regular file has the content of any entry.
  bool has_content_of(const Path& file) const;
};

// The file that an input stands for: for a loaded model, its weights.
Path content_file(const NamedFile& input);

// The checksum of a file, or of a folder's names and files except hidden ones and the `outputs`.
// Nothing if the path is missing.
std::optional<std::string> checksum_of_input(const Path& path, std::span<const NamedFile> outputs);

// An entry for each input that is there. It reads each file once.
std::vector<InputRecord::Entry> record_inputs(std::span<const NamedFile> inputs,
                                              std::span<const NamedFile> outputs);

}  // namespace xtrain
