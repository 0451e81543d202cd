#include "xtrain/reports/run_page/history.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

using nlohmann::json;

constexpr double kHugeNumber = 1e100;  // Beyond this, the arithmetic of an axis could overflow.

const json& field_of(const json& object, std::string_view key) {
  static const json kNull;
  return object.contains(key) ? object[key] : kNull;
}

std::optional<double> if_drawable(double value) {
  return std::abs(value) <= kHugeNumber ? std::optional(value) : std::nullopt;
}

std::optional<double> number_in(const json& object, std::string_view key) {
  const json& value = field_of(object, key);
  return value.is_number() ? if_drawable(value.get<double>()) : std::nullopt;
}

std::string text_in(const json& object, std::string_view key) {
  const json& value = field_of(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

std::vector<StoredScore> with_unique_names(std::span<const Score> scores) {
  std::vector<StoredScore> named;
  std::map<std::string, int> uses;
  for (const Score& score : scores) {
    std::string name = score.desc.empty() ? score.metric : score.metric + " (" + score.desc + ")";
    if (const int use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
    named.push_back({name, if_drawable(score.value), score.higher_is_better, score.text});
  }
  return named;
}

std::vector<StoredScore> scores_in(const json& checkpoint) {
  std::vector<Score> scores;
  for (const json& score : field_of(checkpoint, "scores")) {
    scores.push_back({.metric = text_in(score, "metric"),
                      .value = number_in(score, "value").value_or(NAN),
                      .desc = text_in(score, "desc")});
  }
  return with_unique_names(scores);
}

class HistoryReader {
 public:
  History read(std::string_view json_lines) {
    for (const std::string_view line : split(json_lines, '\n')) {
      const json record = json::parse(line, nullptr, /*allow_exceptions=*/false);
      if (!number_in(record, "step")) continue;
      history_.updates = number_in(record, "step");
      history_.seconds = number_in(record, "elapsed");
      if (text_in(record, "event") == "report") add_report(record);
      if (text_in(record, "event") == "checkpoint") add_checkpoint(record);
    }
    // Every improvement was the best in its time; only the last still is.
    for (Curve& curve : history_.curves) {
      for (ChartPoint& point : curve.points) {
        if (point.event == ChartEvent::best && point.x != best_step_)
          point.event = ChartEvent::none;
      }
    }
    return std::move(history_);
  }

 private:
  using enum Curve::Kind;

  void add_report(const json& record) {
    if (!number_in(record, "loss")) ++history_.lost_losses;
    add(loss, "Training loss", number_in(record, "loss"));
    add(rate, "Learning rate", number_in(record, "lr"));
    add(speed, "Tokens per second", number_in(record, "trg_tokens_per_s"));
    add(gradient_norm, "Gradient norm", number_in(record, "gradient_norm"));
    const json& tallies = field_of(record, "tallies");
    for (const auto& item : tallies.items()) add(tally, item.key(), number_in(tallies, item.key()));
  }

  void add_checkpoint(const json& record) {
    const std::vector<StoredScore> scores = scores_in(record);
    const std::optional<double> deciding = number_in(record, "deciding_score");
    const std::string verdict = text_in(record, "verdict");
    ChartEvent event = ChartEvent::none;
    if (verdict == "decay") event = ChartEvent::decay;
    if (verdict == "restart") event = ChartEvent::revert;
    if (verdict == "best" && deciding) {
      event = ChartEvent::best;
      best_step_ = *history_.updates;
      history_.dev_score = deciding;
      history_.dev_metric = scores.empty() ? "" : scores[0].name;
    }
    // A deciding score that was NaN is null too, but then so is the score that it came from.
    const bool of_another_task =
        !deciding && verdict == "keep" && !scores.empty() && scores[0].value;
    for (const StoredScore& score : scores) {
      add(dev_score, "Dev " + score.name + (of_another_task ? ", other tasks" : ""), score.value,
          event);
    }
    add(rate, "Learning rate", number_in(record, "lr"), event);
  }

  void add(Curve::Kind kind, const std::string& title, std::optional<double> value,
           ChartEvent event = ChartEvent::none) {
    if (!value) return;
    const auto [entry, is_new] = index_.try_emplace({kind, title}, history_.curves.size());
    if (is_new) history_.curves.push_back({kind, title});
    history_.curves[entry->second].points.push_back({*history_.updates, *value, event});
  }

  History history_;
  std::map<std::pair<Curve::Kind, std::string>, size_t> index_;
  double best_step_ = 0;
};

}  // namespace

History parse_history(std::string_view json_lines) { return HistoryReader().read(json_lines); }

StoredResults::StoredResults(const Results& results)
    : scores(with_unique_names(results.scores)),
      updates(static_cast<double>(results.updates)),
      dev_score(if_drawable(results.dev_score.value_or(NAN))) {}

}  // namespace xtrain
