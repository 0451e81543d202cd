#include "xtrain/parts/word_vectors.h"

#include <cmath>
#include <unordered_map>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

// At ASCII spaces only: these files have words with no-break spaces in them.
std::vector<std::string_view> fields_of(std::string& line) {
  std::ranges::replace(line, '\t', ' ');
  std::vector<std::string_view> fields = split(line, ' ');
  std::erase(fields, "");
  return fields;
}

}  // namespace

void read_word_vectors(const Path& file, std::span<const std::string> words, const Tensor& table) {
  LineReader reader(file);
  const auto refuse = [&](const std::string& cause) {
    return InputError("{}:{}: {}", file.string(), std::max<int64_t>(1, reader.line_number()),
                      cause);
  };
  std::string line;
  reader.next(line);
  const std::vector<std::string_view> header = fields_of(line);
  const auto count = header.size() == 2 ? parse_number<int64_t>(header[0]) : std::nullopt;
  const auto dim = count ? parse_number<int64_t>(header[1]) : std::nullopt;
  if (!dim) {
    throw refuse("expected a header with the number of vectors and their width, as in `50000 300`");
  }
  if (*dim != table.size(1)) {
    throw refuse(fmt::format("the vectors are {} wide; set emb_dim to that", *dim));
  }

  const Tensor on_host = to_host(table);
  std::unordered_map<std::string_view, int64_t> missing;
  for (int64_t id = 0; id < std::ssize(words); ++id) missing.emplace(words[id], id);
  int64_t vectors = 0;
  while (reader.next(line)) {
    const std::vector<std::string_view> fields = fields_of(line);
    if (fields.empty()) continue;
    ++vectors;
    if (std::ssize(fields) != 1 + *dim) {
      throw refuse(fmt::format("expected a word and {} numbers, got {}", *dim,
                               count_of(fields.size(), "field")));
    }
    const auto wanted = missing.extract(fields[0]);
    if (wanted.empty()) continue;
    const std::span<float> row = span_of(on_host).subspan(wanted.mapped() * *dim, *dim);
    for (size_t i = 1; float& value : row) {
      value = static_cast<float>(parse_number<double>(fields[i]).value_or(NAN));
      if (!std::isfinite(value)) {
        throw refuse(fmt::format("'{}' is not a finite number", fields[i]));
      }
      ++i;
    }
  }
  table.copy_(on_host);
  if (vectors != *count) {
    log::warn("{} has {} vectors, but its header says {}", file.string(), vectors, *count);
  }
  log::info("{} has vectors for {} of {} words", file.string(), words.size() - missing.size(),
            words.size());
}

}  // namespace xtrain
