#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/data/batch.h"
#include "xtrain/data/reader.h"

namespace xtrain {

constexpr std::string_view kSourceFilesHelp =
    "Source sentences; for a `!CompoundReader`, one file for each of its readers.";

constexpr std::string_view kTargetFileHelp =
    "Target sentences, unless `src_file` holds its own annotation.";

// The lines of a source file, in memory, and those of the files that hold its factors.
struct InputLines {
  struct Column {
    Path file;
    std::vector<std::string> lines{};
  };

  static InputLines read(std::span<const InputFile> files);
  // Sources that read these lines without copying them.
  std::vector<LineSource> sources() const;

  std::vector<Column> columns;
};

// One thing to predict. A model that reads ids gets a Text, which holds the record of its reader.
struct Input {
  Value value;
  int64_t line = 0;      // The line on which it begins.
  std::string source{};  // For Result::source.
};

// Consecutive inputs of a source file.
struct Inputs {
  size_t size() const { return items.size(); }
  const Path& file() const { return files[0]; }
  // Input i, which must be a Text.
  const Text& text(size_t i) const { return std::get<Text>(items[i].value); }

  // Appends input i to `sources`. One of more than `crop` tokens is cut, with a warning that names
  // the option `limit`. Returns whether it was cut.
  bool encode(size_t i, const Reader& reader, PackedIds& sources, std::optional<size_t> crop = {},
              std::string_view limit = "crop_src_len") const;
  // Divides the inputs into `count` consecutive shares of about equal size, and returns share
  // `number`, which may be empty.
  Inputs share(size_t number, size_t count) const;

  std::vector<Path> files;  // The source file, and then the files of its factors.
  std::vector<Input> items{};
  int64_t first_index = 0;  // The first item's index in the whole file, from 0.
};

// Cuts files into inputs as their lines arrive. It does not own the files.
class InputStream {
 public:
  explicit InputStream(std::span<LineSource> sources) : sources_(sources) {}
  virtual ~InputStream() = default;

  // False at the end.
  virtual bool next(Input& input) = 0;
  // Whether next() would begin without waiting for a writer.
  virtual bool ready() const { return sources_[0].ready(); }

  Inputs read_all();
  // Gives `use` blocks of bounded size, up to `limit` inputs in all. A block also ends where the
  // input has to wait for its writer, who may be waiting for the answer. `at_end` is told how many
  // inputs the files held, before the last block.
  void for_each_block(std::optional<int64_t> limit, const std::function<void(Inputs)>& use,
                      const std::function<void(size_t count)>& at_end);

 protected:
  std::span<LineSource> sources() const { return sources_; }

 private:
  Inputs empty_block(int64_t first_index) const;

  std::span<LineSource> sources_;
};

// The records of a reader's format, with one from each file of factors. `tag` is put before each.
class RecordStream final : public InputStream {
 public:
  RecordStream(std::span<LineSource> sources, const Reader& reader,
               std::optional<std::string> tag = {})
      : InputStream(sources), format_(reader.format()), tag_(std::move(tag)) {}

  bool next(Input& input) override;

 private:
  void refuse_unequal_files(std::vector<size_t> counts) const;

  const RecordFormat& format_;
  std::optional<std::string> tag_;
  size_t count_ = 0;
};

// All the records of some files.
Inputs read_records(std::span<const InputFile> files, const Reader& reader,
                    const std::optional<std::string>& tag = {});

// For each file, the records of inputs that are Texts, each with a line end.
std::vector<std::string> joined_records(const Inputs& inputs);

}  // namespace xtrain
