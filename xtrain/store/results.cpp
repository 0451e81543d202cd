#include "xtrain/store/results.h"

#include <algorithm>
#include <cmath>

#include "xtrain/base/log.h"
#include "xtrain/store/results_text.h"
#include "xtrain/store/safetensors.h"
#include "xtrain/store/score_json.h"

namespace xtrain {

constexpr int kResultsVersion = 1;

std::string results_text(const Results& results) {
  const Json object{{"status", "done"},
                    {"name", results.name},
                    {"scores", scores_as_json(results.scores)},
                    {"updates", results.updates},
                    {"dev_score", results.dev_score ? Json(*results.dev_score) : Json()},
                    {"format_version", kResultsVersion}};
  return json_text(object, 2);
}

void save_results(const ModelFiles& files, const Results& results) {
  save_file(files.results(), results_text(results));
}

Results parse_results(std::string_view text, const Path& file) {
  try {
    const Json object = Json::parse(text);
    if (const int version = object.at("format_version"); version > kResultsVersion) {
      throw InputError("{} is of version {}, which needs a later xtrain", file.string(), version);
    }
    Results results{.name = object.at("name"), .updates = object.at("updates")};
    if (const Json& best = object.at("dev_score"); !best.is_null())
      results.dev_score = best.get<double>();
    for (const Json& score : object.at("scores")) {
      results.scores.push_back({score.at("metric"),
                                score.at("value").is_null() ? NAN : score.at("value").get<double>(),
                                score.at("higher_is_better"), score.at("text"),
                                score.at("desc").is_null() ? "" : score.at("desc")});
    }
    return results;
  } catch (const Json::exception&) {
    throw DamagedFile("{} is damaged", file.string());
  }
}

std::optional<Results> read_results(const ModelFiles& files) {
  if (!exists(files.results())) return std::nullopt;
  try {
    return parse_results(read_file(files.results()), files.results());
  } catch (const DamagedFile& damage) {
    log::warn("{} and is ignored", damage.what());
    return std::nullopt;
  }
}

std::string format_table(std::span<const Results> experiments) {
  size_t width = std::string_view("Experiment").size();
  for (const Results& results : experiments) width = std::max(width, results.name.size());
  std::string table = fmt::format("{:{}} | Final Scores\n{:-<{}}+{:-<40}\n", "Experiment", width,
                                  "", width + 1, "");
  for (const Results& results : experiments) {
    if (results.scores.empty()) {
      table += fmt::format(
          "{:{}} | {}\n", results.name, width,
          results.status == 0 ? "Not evaluated"
                              : "Failed: " + results.failure.substr(0, results.failure.find('\n')));
    }
    for (const Score& score : results.scores) {
      table += fmt::format("{:{}} | {}\n", &score == results.scores.data() ? results.name : "",
                           width, score.describe());
    }
  }
  return table;
}

}  // namespace xtrain
