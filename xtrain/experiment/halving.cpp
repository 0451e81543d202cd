#include "xtrain/experiment/halving.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/eval/score_json.h"

namespace xtrain {
namespace {

constexpr int kRungsVersion = 1;

// By limit, then by run.
using RungScores = std::map<std::string, std::map<std::string, double>>;

RungScores read_rung_scores(const Path& path) {
  if (!exists(path)) return {};
  try {
    const Json object = Json::parse(read_file(path));
    if (object.at("format_version") == kRungsVersion)
      return object.at("dev_scores").get<RungScores>();
  } catch (const Json::exception&) {
    throw InputError("{} is damaged. Put it back, or start again with --overwrite", path.string());
  }
  throw InputError("{} is from a later release of xtrain", path.string());
}

const CheckedExperiment* at_rung(const CheckedExperiment& run, size_t rung) {
  return rung == 0 ? &run : &run.later_rungs[rung - 1];
}

// The runs of the best settings. A setting counts only if all its seeds have a score.
std::vector<size_t> promote(std::span<const CheckedExperiment> runs, std::span<const size_t> alive,
                            const std::map<std::string, double>& scores) {
  const Sweep::Args& rules = *runs[0].sweep->rules;
  const size_t seeds = std::max<size_t>(1, rules.seeds.size());
  std::vector<std::pair<double, size_t>> settings;  // The sum of the scores, and the first run.
  for (size_t first = 0; first < alive.size(); first += seeds) {
    double sum = 0;
    for (const size_t i : alive.subspan(first, seeds))
      sum += scores.contains(runs[i].args.name) ? scores.at(runs[i].args.name) : NAN;
    if (!std::isnan(sum)) settings.emplace_back(sum, alive[first]);
  }
  std::ranges::stable_sort(settings, std::greater(), &std::pair<double, size_t>::first);
  const double wanted = std::ceil(
      (rules.keep * static_cast<double>(alive.size()) / static_cast<double>(seeds)) - 1e-9);
  settings.resize(std::min(settings.size(), static_cast<size_t>(wanted)));
  std::vector<size_t> promoted;
  for (const auto& [sum, first] : settings) {
    for (size_t i = 0; i < seeds; ++i) promoted.push_back(first + i);
  }
  return promoted;
}

}  // namespace

std::vector<Results> run_with_halving(std::span<const CheckedExperiment> runs,
                                      const Scheduler& scheduler, bool overwrite,
                                      const Path& record) {
  const Sweep::Args& rules = *runs[0].sweep->rules;
  if (overwrite) std::filesystem::remove(record);
  RungScores scores = read_rung_scores(record);
  const auto scores_at = [&](size_t rung) -> auto& {
    return scores[std::to_string(rules.rungs[rung])];
  };
  std::vector<Results> results(runs.size());
  // Runs each that `rung_of` gives a rung.
  const auto run_at = [&](std::span<const size_t> candidates, const auto& rung_of, bool afresh) {
    std::vector<const CheckedExperiment*> experiments;
    std::vector<std::pair<size_t, size_t>> places;
    for (const size_t i : candidates) {
      if (const std::optional<size_t> rung = rung_of(i)) {
        experiments.push_back(at_rung(runs[i], *rung));
        places.emplace_back(i, *rung);
      }
    }
    for (size_t k = 0; Results& own : scheduler.run(experiments, afresh)) {
      const auto [i, rung] = places[k++];
      if (own.dev_score) scores_at(rung)[own.name] = *own.dev_score;
      results[i] = std::move(own);
    }
    save_file(record, json_text({{"format_version", kRungsVersion}, {"dev_scores", scores}}, 2));
  };

  std::vector<size_t> all(runs.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<size_t> alive = all;
  for (size_t rung = 0; rung < rules.rungs.size(); ++rung) {
    log::info("{}: {} with {}={}", runs[0].sweep->sweep, count_of(alive.size(), "run"),
              rules.rung_limit, rules.rungs[rung]);
    run_at(
        alive,
        [&](size_t i) {
          return scores_at(rung).contains(runs[i].args.name) ? std::nullopt : std::optional(rung);
        },
        overwrite && rung == 0);
    if (rung == 0 && scores_at(0).empty()) log::warn("no run has a dev score, so none goes on");
    alive = promote(runs, alive, scores_at(rung));
  }
  // Those that an earlier command finished report from the highest rung that they reached.
  run_at(
      all,
      [&](size_t i) {
        std::optional<size_t> highest;
        for (size_t rung = 0; rung < rules.rungs.size() && results[i].name.empty(); ++rung) {
          if (scores_at(rung).contains(runs[i].args.name)) highest = rung;
        }
        return highest;
      },
      false);
  return results;
}

}  // namespace xtrain
