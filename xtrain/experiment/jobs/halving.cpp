#include "xtrain/experiment/jobs/halving.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/earlier_run.h"
#include "xtrain/store/score_json.h"

namespace xtrain {
namespace {

constexpr int kRungsVersion = 1;

// Dev scores by the rung's limit, then by the run's name.
using RungScores = std::map<std::string, std::map<std::string, double>>;

struct RungRecord {
  RungScores scores;
  // By name, the InputRecord::run of the run that the scores are from.
  std::map<std::string, std::string> runs;
};

RungRecord read_rung_record(const Path& path) {
  if (!exists(path)) return {};
  try {
    const Json object = Json::parse(read_file(path));
    if (object.at("format_version") == kRungsVersion) {
      return {object.at("dev_scores").get<RungScores>(),
              object.value("runs", Json::object()).get<std::map<std::string, std::string>>()};
    }
  } catch (const Json::exception&) {
    throw InputError("{} is damaged. Put it back, or start again with --overwrite", path.string());
  }
  throw InputError("{} is from a later release of xtrain", path.string());
}

std::string identity_of(const CheckedExperiment& run) {
  const std::optional<InputRecord> record = InputRecord::read(run.args.globals().model_file.path);
  return record ? record->run : "";
}

// The limit that an earlier command gave a run, if the run is still there.
std::optional<double> stored_limit(const CheckedExperiment& run, const Registry& registry) {
  const ModelFiles files{run.args.globals().model_file.path};
  if (!holds_run(files) || !exists(files.config)) return std::nullopt;
  Diagnostics ignored;
  const Node stored = read_saved_config(files.config, {}, registry, ignored);
  const Node* limit = stored.find_path(run.sweep->rules->rung_limit);
  return limit != nullptr ? parse_number<double>(limit->text).value_or(0) : 0;
}

const CheckedExperiment* at_rung(const CheckedExperiment& run, size_t rung) {
  return rung == 0 ? &run : &run.later_rungs[rung - 1];
}

// Returns the runs that go on to the next rung: those of the best settings. A setting counts only
// if all its seeds have a score.
std::vector<size_t> promote(std::span<const CheckedExperiment> runs, std::span<const size_t> alive,
                            const std::map<std::string, double>& scores) {
  const Sweep::Args& rules = *runs[0].sweep->rules;
  const size_t seeds = rules.runs_per_setting();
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

class Halving {
 public:
  Halving(std::span<const CheckedExperiment> runs, const Scheduler& scheduler, bool overwrite,
          Path file)
      : runs_(runs),
        rules_(*runs[0].sweep->rules),
        scheduler_(scheduler),
        overwrite_(overwrite),
        file_(std::move(file)),
        limits_(runs.size()),
        results_(runs.size()) {
    if (overwrite) std::filesystem::remove(file_);
    record_ = read_rung_record(file_);
    for (size_t i = 0; i < runs.size() && !overwrite; ++i) drop_stale_scores(i);
  }

  std::vector<Results> run() {
    std::vector<size_t> all(runs_.size());
    std::iota(all.begin(), all.end(), 0);
    // First run each existing run to the rung that it had reached, which checks that its settings
    // and data are unchanged.
    run_at(all, [&](size_t i) { return rung_with(limits_[i]); });

    std::vector<size_t> alive = all;
    for (size_t rung = 0; rung < rules_.rungs.size(); ++rung) {
      log::info("{}: {} with {}={}", runs_[0].sweep->sweep, count_of(alive.size(), "run"),
                rules_.rung_limit, rules_.rungs[rung]);
      run_at(
          alive,
          [&](size_t i) { return needs_score(i, rung) ? std::optional(rung) : std::nullopt; },
          overwrite_ && rung == 0);
      if (rung == 0 && scores_at(0).empty()) log::warn("no run has a dev score, so none goes on");
      std::map<std::string, double> scores = scores_at(rung);
      for (const size_t i : alive) {
        if (results_[i].status != 0) scores.erase(results_[i].name);
      }
      alive = promote(runs_, alive, scores);
    }
    // A run left at a rung that the sweep no longer has reports its stored results.
    for (size_t i = 0; i < runs_.size(); ++i) {
      if (!results_[i].name.empty()) continue;
      results_[i] = read_results({runs_[i].args.globals().model_file.path}).value_or(Results{});
      results_[i].name = runs_[i].args.name;
    }
    return std::move(results_);
  }

 private:
  std::map<std::string, double>& scores_at(size_t rung) {
    return record_.scores[std::to_string(rules_.rungs[rung])];
  }

  // Forgets recorded scores of run `i` that did not come from the run now on disk.
  void drop_stale_scores(size_t i) {
    const std::string& name = runs_[i].args.name;
    limits_[i] = stored_limit(runs_[i], scheduler_.registry);
    const bool is_same = limits_[i] && record_.runs[name] == identity_of(runs_[i]);
    for (auto& [limit, scores] : record_.scores) {
      if (!is_same || parse_number<double>(limit) > limits_[i]) scores.erase(name);
    }
  }

  std::optional<size_t> rung_with(std::optional<double> limit) const {
    const auto found = std::ranges::find(rules_.rungs, limit.value_or(0));
    return found != rules_.rungs.end() ? std::optional<size_t>(found - rules_.rungs.begin())
                                       : std::nullopt;
  }

  bool needs_score(size_t i, size_t rung) {
    const std::string& name = runs_[i].args.name;
    if (results_[i].status != 0 || scores_at(rung).contains(name)) return false;
    if (limits_[i] <= rules_.rungs[rung]) return true;
    throw InputError(
        "{} has trained to {}={}, and has no score at the rung {}. Put the rungs back, or start "
        "again with --overwrite",
        name, rules_.rung_limit, *limits_[i], rules_.rungs[rung]);
  }

  // Runs each candidate up to the rung that `rung_of` gives it, and skips those without one.
  void run_at(std::span<const size_t> candidates,
              const std::function<std::optional<size_t>(size_t)>& rung_of, bool afresh = false) {
    std::vector<const CheckedExperiment*> experiments;
    std::vector<std::pair<size_t, size_t>> places;
    for (const size_t i : candidates) {
      if (const std::optional<size_t> rung = rung_of(i)) {
        experiments.push_back(at_rung(runs_[i], *rung));
        places.emplace_back(i, *rung);
      }
    }
    if (experiments.empty()) return;
    for (size_t k = 0; Results& own : scheduler_.run(experiments, afresh)) {
      const auto [i, rung] = places[k++];
      if (own.dev_score) {
        scores_at(rung)[own.name] = *own.dev_score;
        record_.runs[own.name] = identity_of(runs_[i]);
      }
      results_[i] = std::move(own);
    }
    const std::string text = json_text(
        {{"format_version", kRungsVersion}, {"dev_scores", record_.scores}, {"runs", record_.runs}},
        2);
    if (!exists(file_) || read_file(file_) != text) save_file(file_, text);
  }

  std::span<const CheckedExperiment> runs_;
  const Sweep::Args& rules_;
  const Scheduler& scheduler_;
  bool overwrite_;
  Path file_;
  RungRecord record_;
  std::vector<std::optional<double>> limits_;  // The limit that an earlier command gave each run.
  std::vector<Results> results_;
};

}  // namespace

std::vector<Results> run_with_halving(std::span<const CheckedExperiment> runs,
                                      const Scheduler& scheduler, bool overwrite,
                                      const Path& record) {
  return Halving(runs, scheduler, overwrite, record).run();
}

}  // namespace xtrain
