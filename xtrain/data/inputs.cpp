#include "xtrain/data/inputs.h"

#include <algorithm>
#include <utility>
#include "xtrain/base/log.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

// Estimates how many bytes a value took in its file.
size_t size_in_file(const Value& value) {
  constexpr size_t kBytesPerWord = 10;
  if (const auto* text = std::get_if<Text>(&value)) return text->text.size();
  size_t words = 0;
  if (const auto* sentences = std::get_if<Sentences>(&value)) {
    for (const Sentence& sentence : *sentences) words += sentence.size();
  }
  return words * kBytesPerWord;
}

}  // namespace

InputLines InputLines::read(std::span<const InputFile> files) {
  InputLines input;
  for (const InputFile& file : files) input.columns.push_back({file.path, read_lines(file.path)});
  return input;
}

std::vector<LineSource> InputLines::sources() const {
  std::vector<LineSource> sources;
  for (const Column& column : columns) sources.emplace_back(column.file, column.lines);
  return sources;
}

bool Inputs::encode(size_t i, const Reader& reader, PackedIds& sources, std::optional<size_t> crop,
                    std::string_view limit) const {
  const int64_t line = items[i].line;
  const Text& record = text(i);
  if (reader.parts().keeps_records) sources.records.push_back(record.text);
  if (!reader.parts().has_ids) {
    sources.add_without_ids(
        at_record(file(), line, [&] { return reader.count_tokens(record.text); }));
    return false;
  }
  std::vector<Tokens> all{encode_line(reader, record.text, file(), line)};
  for (size_t factor = 0; const auto& factor_reader : reader.factor_readers()) {
    const Path& own_file = files.at(factor + 1);
    all.push_back(encode_line(*factor_reader, record.factors.at(factor++), own_file, line));
    expect_aligned(file(), all[0].size(), own_file, all.back().size(), line);
  }
  const bool is_cropped = crop && all[0].size() > *crop;
  if (is_cropped) {
    log::warn("{}:{}: cropped from {} tokens to the limit of {} ({})", file().string(), line,
              all[0].size(), *crop, limit);
    for (Tokens& ids : all) {
      ids.resize(*crop);
      ids.back() = kEndToken;
    }
  }
  sources.add(all[0], std::span(all).subspan(1));
  return is_cropped;
}

Inputs Inputs::share(size_t number, size_t count) const {
  const auto begin = static_cast<int64_t>(size() * number / count);
  const auto end = static_cast<int64_t>(size() * (number + 1) / count);
  return {files, {items.begin() + begin, items.begin() + end}, first_index + begin};
}

Inputs InputStream::empty_block(int64_t first_index) const {
  Inputs block{.first_index = first_index};
  for (const LineSource& source : sources_) block.files.push_back(source.name());
  return block;
}

Inputs InputStream::read_all() {
  Inputs all = empty_block(0);
  for (Input input; next(input);) all.items.push_back(std::exchange(input, {}));
  return all;
}

void InputStream::for_each_block(std::optional<int64_t> limit,
                                 const std::function<void(Inputs)>& use,
                                 const std::function<void(size_t)>& at_end) {
  constexpr size_t kBlockInputs = 2048;
  constexpr size_t kBlockBytes = size_t{1} << 19;
  Inputs block = empty_block(0);
  size_t bytes = 0;
  for (int64_t count = 0; count != limit; ++count) {
    Input input;
    if (!next(input)) {
      at_end(count);
      break;
    }
    bytes += size_in_file(input.value);
    block.items.push_back(std::move(input));
    if (block.size() < kBlockInputs && bytes < kBlockBytes && ready()) continue;
    use(std::exchange(block, empty_block(count + 1)));
    bytes = 0;
  }
  if (block.size() > 0) use(std::move(block));
}

bool RecordStream::next(Input& input) {
  Text text;
  std::vector<size_t> counts(sources().size(), count_);
  for (size_t i = 0; i < counts.size(); ++i) {
    Record record;
    if (!format_.read(sources()[i], record)) continue;
    ++counts[i];
    if (i == 0) input = {.line = record.line, .source = record.text};
    (i == 0 ? text.text : text.factors.emplace_back()) = with_tag(tag_, std::move(record.text));
  }
  if (std::ranges::count(counts, counts[0]) != std::ssize(counts)) refuse_unequal_files(counts);
  input.value = std::move(text);
  return std::exchange(count_, counts[0]) != counts[0];
}

// The files are read to their ends, so that the error can give their lengths.
void RecordStream::refuse_unequal_files(std::vector<size_t> counts) const {
  for (size_t i = 0; i < counts.size(); ++i) {
    for (Record record; format_.read(sources()[i], record);) ++counts[i];
    expect_parallel(sources()[0].name(), counts[0], sources()[i].name(), counts[i]);
  }
}

Inputs read_records(std::span<const InputFile> files, const Reader& reader,
                    const std::optional<std::string>& tag) {
  expect_file_count(reader, files.size(), "src_file");
  std::vector<LineSource> sources;
  for (const InputFile& file : files) sources.emplace_back(file.path);
  return RecordStream(sources, reader, tag).read_all();
}

std::vector<std::string> joined_records(const Inputs& inputs) {
  std::vector<std::string> files(inputs.files.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Text& record = inputs.text(i);
    for (size_t file = 0; file < files.size(); ++file) {
      files[file].append(file == 0 ? record.text : record.factors[file - 1]).push_back('\n');
    }
  }
  return files;
}

}  // namespace xtrain
