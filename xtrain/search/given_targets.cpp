#include "xtrain/search/given_targets.h"

#include <algorithm>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/n_best.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

GivenTargets::GivenTargets(Path file) : file_(std::move(file)) {
  const std::vector<std::string> lines = read_lines(file_);
  is_n_best_ = !lines.empty() && parse_n_best(lines[0]).has_value();
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_n_best_ && trim(lines[i]).empty()) continue;
    const auto entry = is_n_best_ ? parse_n_best(lines[i]) : NBestEntry{i, lines[i]};
    if (!entry) {
      throw InputError("{}:{}: expected `index ||| text`, as on line 1", file_.string(), i + 1);
    }
    targets_.emplace(entry->index, Target{entry->text, static_cast<int64_t>(i) + 1});
  }
}

std::vector<GivenTargets::Target> GivenTargets::of_source(size_t index) const {
  std::vector<Target> found;
  for (auto [at, end] = targets_.equal_range(index); at != end; ++at) found.push_back(at->second);
  return found;
}

void GivenTargets::expect_source_count(const Path& sources, size_t count) const {
  if (!is_n_best_) return expect_parallel(sources, count, file_, targets_.size());
  if (const auto beyond = targets_.lower_bound(count); beyond != targets_.end()) {
    throw InputError("{}:{}: index {}, but {} has {} and indices count from 0", file_.string(),
                     beyond->second.line, beyond->first, sources.string(), count_of(count, "line"));
  }
}

}  // namespace xtrain
