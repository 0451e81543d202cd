#include "xtrain/data/input_lines.h"

#include "xtrain/base/log.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

bool InputLines::Column::read_next(LineSource& source, const Reader& reader,
                                   const std::optional<std::string>& tag) {
  Record record;
  if (!reader.format().read(source, record)) return false;
  lines.push_back(with_tag(tag, std::move(record.text)));
  line_numbers.push_back(record.line);
  return true;
}

InputLines InputLines::read(std::span<const InputFile> files, const std::optional<std::string>& tag,
                            const Reader& reader) {
  expect_file_count(reader, files.size(), "src_file");
  expect_known_tag(tag, reader);
  InputLines input;
  for (const InputFile& file : files) {
    Column& column = input.columns.emplace_back(file.path);
    for (LineSource source(file.path); column.read_next(source, reader, tag);) {
    }
    expect_parallel(input.file(), input.size(), column.file, column.lines.size());
  }
  return input;
}

void InputLines::encode(size_t i, const Reader& reader, PackedIds& sources,
                        std::optional<size_t> crop, std::string_view limit) const {
  const int64_t number = line_number(i);
  if (reader.parts().keeps_records) sources.records.push_back(lines()[i]);
  if (!reader.parts().has_ids) {
    return sources.add_without_ids(
        at_record(file(), number, [&] { return reader.count_tokens(lines()[i]); }));
  }
  std::vector<Tokens> all{encode_line(reader, lines()[i], file(), number)};
  for (const auto& factor_reader : reader.factor_readers()) {
    const Column& column = columns.at(all.size());
    all.push_back(encode_line(*factor_reader, column.lines[i], column.file, number));
    expect_aligned(file(), all[0].size(), column.file, all.back().size(), number);
  }
  if (crop && all[0].size() > *crop) {
    log::warn("{}:{}: cropped from {} tokens to the limit of {} ({})", file().string(), number,
              all[0].size(), *crop, limit);
    for (Tokens& ids : all) {
      ids.resize(*crop);
      ids.back() = kEndToken;
    }
  }
  sources.add(all[0], std::span(all).subspan(1));
}

}  // namespace xtrain
