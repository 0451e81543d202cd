#include "xtrain/preproc/filter.h"

#include <algorithm>
#include <deque>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/preproc/length_filter.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

size_t read_to_end(LineReader& reader) {
  std::string line;
  while (reader.next(line)) {
  }
  return reader.line_number();
}

}  // namespace

void PreprocFilter::Args::check(Problems& problems) const {
  for (const Child<SentenceFilterer>& filter : specs) {
    const auto* lengths = filter.args_if<SentenceFiltererLength>();
    if (lengths != nullptr) lengths->check_for_files(files.in_files.size(), problems);
  }
}

std::vector<bool> PreprocFilter::choose_lines() const {
  std::deque<LineReader> readers;
  for (const InputFile& file : files_.in_files) readers.emplace_back(file.path);
  std::vector<std::string> lines(readers.size());
  const auto read_next = [&] {
    for (size_t i = 0; i < readers.size(); ++i) {
      if (!readers[i].next(lines[i])) return false;
    }
    return true;
  };
  std::vector<bool> chosen;
  while (read_next()) {
    chosen.push_back(
        std::ranges::all_of(filters_, [&](const auto& filter) { return filter->keeps(lines); }));
  }

  const size_t first_count = read_to_end(readers[0]);
  for (size_t i = 1; i < readers.size(); ++i) {
    expect_parallel(files_.in_files[0].path, first_count, files_.in_files[i].path,
                    read_to_end(readers[i]));
  }
  return chosen;
}

void PreprocFilter::run(bool overwrite) const {
  const std::vector<size_t> to_make = files_.to_make(overwrite);
  if (to_make.empty()) return;
  const std::vector<bool> chosen = choose_lines();
  const size_t count = std::ranges::count(chosen, true);
  const std::string first_name = files_.in_files[0].path;
  if (count == 0) throw InputError("the filters leave no line of {}", first_name);

  // An output that is kept may come from other filters, and then would not be parallel to the rest.
  for (size_t i = 0; i < files_.out_files.size(); ++i) {
    if (std::ranges::binary_search(to_make, i)) continue;
    LineReader reader(files_.out_files[i].path);
    if (const size_t found = read_to_end(reader); found != count) {
      throw InputError("{} has {} but the filters now keep {}; delete it or set overwrite: true",
                       files_.out_files[i].path.string(), count_of(found, "line"), count);
    }
  }
  for (const size_t i : to_make) {
    LineReader reader(files_.in_files[i].path);
    save_lines(files_.out_files[i].path, [&](const LineSink& write) {
      std::string line;
      for (const bool keep : chosen) {
        if (!reader.next(line)) {
          throw Error("{} changed while it was read", files_.in_files[i].path.string());
        }
        if (keep) write(line);
      }
    });
  }
  log::info("Kept {} of the {} of {}", count, count_of(chosen.size(), "line"), first_name);
}

}  // namespace xtrain
