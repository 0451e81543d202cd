#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "xtrain/data/reader.h"
#include "xtrain/formats/n_best.h"
#include "xtrain/metrics/bootstrap.h"
#include "xtrain/metrics/evaluator.h"

namespace xtrain {

// Whether they compare lines, as opposed to whole documents. Throws an InputError if some do each.
bool compare_lines(std::span<const std::shared_ptr<Evaluator>> evaluators);

// One or more reference files, line for line.
class References {
 public:
  // With a reader, they are what it finds in each of its records.
  explicit References(std::vector<Path> files, const Reader* reader = nullptr);

  size_t size() const { return lines_.size(); }
  const std::vector<std::vector<std::string>>& lines() const { return lines_; }
  const Path& first_file() const { return files_.front(); }
  void keep_first(size_t count);

  // For metrics of lines. Those that were not decoded are left out, with their references.
  std::vector<Score> score_best(const BestOutputs& all_outputs, const Path& name,
                                std::span<const std::shared_ptr<Evaluator>> evaluators,
                                std::span<const std::string> all_sources = {}) const;
  // For any metrics, given the lines of a file, which may be an n-best list.
  std::vector<Score> score(std::vector<std::string> outputs, const Path& name,
                           std::span<const std::shared_ptr<Evaluator>> evaluators,
                           std::span<const std::string> all_sources = {}) const;

  // Likewise; a line that either system did not decode is left out of both.
  std::vector<SystemComparison> compare(const Document& output, const Document& baseline,
                                        std::span<const std::shared_ptr<Evaluator>> evaluators,
                                        std::span<const std::string> all_sources,
                                        const BootstrapOptions& options) const;

 private:
  std::vector<std::string> only_file() const;
  void expect_one_for_each(const BestOutputs& outputs, const Path& name) const;
  std::vector<Score> score_documents(const Document& output,
                                     std::span<const std::shared_ptr<Evaluator>> evaluators) const;
  std::vector<SystemComparison> compare_documents(
      const Document& output, const Document& baseline,
      std::span<const std::shared_ptr<Evaluator>> evaluators,
      const BootstrapOptions& options) const;

  std::vector<Path> files_;
  std::vector<std::vector<std::string>> lines_;  // [sentence][file]
};

}  // namespace xtrain
