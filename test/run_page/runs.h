#pragma once

#include <fcntl.h>

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>
#include "test/support/scratch.h"
#include "xtrain/config/component.h"
#include "xtrain/reports/run_page/run_page.h"

namespace xtrain::test {

// A results.json with one score.
inline std::string results_with(const std::string& metric, const std::string& text = "",
                                const nlohmann::json& dev_score = nullptr) {
  const nlohmann::json score{{"metric", metric},
                             {"value", 0.25},
                             {"desc", "test"},
                             {"higher_is_better", true},
                             {"text", text}};
  return nlohmann::json{{"format_version", 1},
                        {"name", "toy"},
                        {"updates", 5},
                        {"dev_score", dev_score},
                        {"scores", nlohmann::json::array({score})}}
      .dump();
}

// The files of a run whose experiment file lay in `folder`. Empty ones are not written.
struct FakeRun {
  std::string name = "toy";
  std::string folder = "runs";
  std::string model = "!PluginModel {layers: 2}";
  std::string log{};
  std::string results = results_with("bleu");
  std::string source{};
  std::string reference{};
  std::string output{};

  void write_in(const Scratch& here) const {
    const auto write = [&](const std::string& file, std::string_view text) {
      if (!text.empty()) File::open_for_writing(here / folder / file, O_TRUNC).write(text);
    };
    write("models/" + name + ".mod",
          fmt::format(R"(!Experiment
name: '{}'
exp_global: !ExpGlobal
  model_file: "{{EXP_DIR}}/models/{{EXP}}.mod"
  log_file: "{{EXP_DIR}}/logs/{{EXP}}.log"
model: {}
evaluate:
  - !AccuracyEvalTask
    src_file: "{{EXP_DIR}}/source"
    ref_file: [{}]
    hyp_file: "{{EXP_DIR}}/{{EXP}}.hyp"
)",
                      name, model, reference.empty() ? "" : "'{EXP_DIR}/reference'"));
    write("models/" + name + ".mod.data/weights.safetensors", "weights");
    write("models/" + name + ".mod.data/results.json", results);
    write("logs/" + name + ".log.jsonl", log);
    write("source", source);
    write("reference", reference);
    write(name + ".hyp", output);
  }
};

inline std::string report_line(int step, std::string_view loss) {
  return fmt::format(
      R"({{"event":"report","step":{},"lr":0.1,"loss":{},"trg_tokens_per_s":900,"gradient_norm":2,)"
      R"("tallies":{{"copy rate":0.5}},"elapsed":61}})"
      "\n",
      step, loss);
}

inline std::string checkpoint_line(int step, std::string_view score, std::string_view verdict,
                                   std::string_view metric = "bleu") {
  return fmt::format(
      R"({{"event":"checkpoint","step":{},"lr":0.1,"scores":[{{"metric":"{}","value":{}}}],)"
      R"("deciding_score":{},"verdict":"{}"}})"
      "\n",
      step, metric, score == "null" ? "7" : score, score, verdict);
}

// A plugin's component with an output of its own.
struct Dumping final : Component {
  static constexpr std::string_view kind = "dumper";
  struct Args {
    OutputFile dump{};
  };
  static constexpr auto spec =
      component<Dumping>("Dumping", "Dumps.", arg("dump", &Args::dump, "Where.").required());
  explicit Dumping(const Args& /*args*/) {}
};

inline Registry known_components() {
  Registry registry;
  registry.add<Dumping>();
  return registry;
}

inline std::string page_of(const std::vector<FakeRun>& runs) {
  const Scratch here;
  for (const FakeRun& run : runs) run.write_in(here);
  write_run_page(std::vector{here.path()}, here / "page.html", known_components());
  return here.read("page.html");
}

inline size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

}  // namespace xtrain::test
