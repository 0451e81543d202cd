#include "xtrain/experiment/experiment_file.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include <dlfcn.h>
#include "xtrain/base/strings.h"
#include "xtrain/config/compare.h"
#include "xtrain/experiment/defines.h"
#include "xtrain/experiment/dry_run.h"
#include "xtrain/experiment/earlier_run.h"
#include "xtrain/experiment/file_checks.h"
#include "xtrain/experiment/loaded_models.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/experiment/partial_inference.h"
#include "xtrain/experiment/unsupported.h"
#include "xtrain/preproc/prepare_corpus.h"
#include "xtrain/store/results.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

std::string name_of(const Node& experiment) {
  const Node* name = experiment.is_map() ? experiment.find("name") : nullptr;
  if (const Node* kwargs = experiment.find("kwargs"); name == nullptr && kwargs != nullptr) {
    name = kwargs->find("name");
  }
  if (const Node* changes = experiment.find("overwrite"); name == nullptr && changes != nullptr) {
    for (const Node& change : changes->children) {
      const Node* path = change.find("path");
      if (path != nullptr && path->text == "name") name = change.find("val");
    }
  }
  return name != nullptr ? name->text : "";
}

std::vector<Node> experiments_of_mapping(Node root, Diagnostics& diagnostics) {
  root.erase("defaults");
  if (root.find("model") != nullptr && root.find("model")->tag != "Experiment") {
    diagnostics.error(root.mark, "this looks like one experiment without its tag",
                      "put !Experiment on a line of its own above");
    return {};
  }
  std::ranges::sort(root.children, {}, &Node::key);
  for (Node& experiment : root.children) {
    if (!experiment.is_map()) continue;
    const std::string inner = name_of(experiment);
    if (inner.empty()) {
      experiment.set("name", Node::scalar(experiment.key)).move_marks_to(experiment.key_mark);
    } else if (inner != experiment.key) {
      diagnostics.error(experiment.key_mark,
                        fmt::format("the experiment under '{}' is named '{}'; they must agree",
                                    experiment.key, inner));
    }
  }
  return std::move(root.children);
}

// The experiments of a file, in the order in which they run.
std::vector<Node> experiments_of(Node root, Diagnostics& diagnostics) {
  if (root.is_null()) return {};
  if (root.is_map() && root.tag.empty()) {
    return experiments_of_mapping(std::move(root), diagnostics);
  }
  if (!root.is_list()) return {std::move(root)};
  std::erase_if(root.children,
                [](const Node& experiment) { return name_of(experiment) == "default"; });
  std::set<std::string> names;
  for (const Node& experiment : root.children) {
    if (const std::string name = name_of(experiment); !name.empty() && !names.insert(name).second) {
      diagnostics.error(experiment.mark, fmt::format("two experiments are named '{}'", name));
    }
  }
  return std::move(root.children);
}

std::vector<Node> choose(std::vector<Node> experiments, const std::vector<std::string>& wanted,
                         const Path& file) {
  if (wanted.empty()) return experiments;
  std::vector<std::string> names(experiments.size());
  std::ranges::transform(experiments, names.begin(), name_of);
  std::vector<Node> chosen;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      throw InputError("{} has no experiment '{}'; it has: {}. {}", file.string(), name,
                       fmt::join(names, ", "), suggest(name, names));
    }
    chosen.push_back(experiments[found - names.begin()]);
  }
  return chosen;
}

Path folder_of_file(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

// Finds share/xtrain relative to this library: the program may be a user's own, or an interpreter.
Path installed_data_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&installed_data_folder), &library);
  return weakly_canonical(Path(library.dli_fname)).parent_path().parent_path() / "share" / "xtrain";
}

Placeholders built_in_placeholders(const Path& file, const std::string& name) {
  return {{"EXP", name},
          {"EXP_DIR", folder_of_file(file).string()},
          {"PID", std::to_string(getpid())},
          {"GIT_REV", XTRAIN_VERSION},
          {"XTRAIN_DATA", installed_data_folder().string()}};
}

Node resolve_saved(const Path& model_file, std::string text,
                   const std::vector<std::string>& settings, const Registry& registry,
                   Diagnostics& diagnostics) {
  Node config = parse_saved_model(model_file, std::move(text), diagnostics);
  resolve(config, registry,
          {.built_in = built_in_placeholders(model_file, name_of(config)),
           .settings = settings,
           .is_saved = true},
          diagnostics);
  return config;
}

void refuse_swept_settings(const std::vector<std::string>& settings,
                           const std::vector<Assignment>& swept) {
  for (const Assignment& own : swept) {
    const auto sets_it = [&](const std::string& given) {
      return given.starts_with(own.path + "=");
    };
    if (std::ranges::any_of(settings, sets_it)) {
      throw InputError("the sweep sets {}, so the command line cannot", own.path);
    }
  }
}

Assignment number_assignment(const std::string& path, int64_t number, const Mark& place) {
  Assignment assignment{path, place, Node::scalar(std::to_string(number))};
  assignment.value.move_marks_to(place);
  return assignment;
}

// Checks the experiments of one file in turn.
class ExperimentChecker {
 public:
  ExperimentChecker(const Path& file, const Request& request, const Registry& registry,
                    Diagnostics& diagnostics)
      : file_(file),
        overrides_{.defines = parse_defines(request.defines),
                   .settings = request.settings,
                   .presets = request.presets},
        overwrite_(request.overwrite),
        registry_(registry),
        diagnostics_(diagnostics),
        files_(registry, diagnostics),
        loaded_(folder_of_file(file), registry, diagnostics) {
    if (request.dry_run_folder) dry_run_.emplace(*request.dry_run_folder, registry);
  }

  // Counts the placeholders of an unselected experiment as used, so that a script can give the same
  // -D whichever experiment it selects.
  void pass_over(const Node& config) {
    const std::string text = write_yaml(config);
    for (const auto& [name, value] : overrides_.defines) {
      if (text.find("{" + name + "}") != std::string::npos) used_.insert(name);
    }
  }

  void add(Node config) {
    std::vector<std::string> settings;
    for (const std::string& setting : overrides_.settings) {
      // Apply these settings first: they decide which runs there are, and what {EXP} means.
      if (setting.starts_with("sweep=") || setting.starts_with("sweep.") ||
          setting.starts_with("name=")) {
        apply_setting(config, setting, registry_, diagnostics_);
      } else {
        settings.push_back(setting);
      }
    }
    const Node* written = config.is_map() ? config.find("sweep") : nullptr;
    if (written == nullptr || written->is_null())
      return add_run(check(std::move(config), settings));
    const Mark place = written->mark;
    const size_t errors = diagnostics_.error_count();
    const Child<Sweep> sweep(Loader(config, registry_, diagnostics_).load("sweep", Sweep::kind));
    config.erase("sweep");
    if (diagnostics_.error_count() > errors) return;
    for (const SweepPoint& point : points_of(*sweep.args_if<Sweep>(), name_of(config))) {
      add_point(config, point, settings, place);
      if (diagnostics_.error_count() > errors) return;  // Other runs would repeat the errors.
    }
  }

  std::vector<CheckedExperiment> finish() {
    expect_all_used(overrides_.defines, used_, diagnostics_);
    diagnostics_.settle();
    return std::move(checked_);
  }

 private:
  std::optional<CheckedExperiment> check(Node config, std::vector<std::string> settings,
                                         std::vector<Assignment> swept = {}) {
    refuse_swept_settings(settings, swept);
    Overrides overrides = overrides_;
    overrides.settings = std::move(settings);
    overrides.assignments = std::move(swept);
    const std::string name = name_of(config);
    overrides.built_in = built_in_placeholders(file_, name);
    overrides.read_model = [this](const Path& model_file) { return read_model(model_file); };
    std::set<std::string> used;
    overrides.used_placeholders = &used;
    resolve(config, registry_, overrides, diagnostics_);
    expect_own_held_out_sets(config, used, diagnostics_);
    used_.merge(used);
    complete_partial_inferences(config, registry_,
                                std::bind_front(&LoadedModels::saved_form, &loaded_));
    loaded_.confine(config, name);
    if (dry_run_) dry_run_->redirect(config);
    if (!overwrite_) follow_stored_run(config);

    Loader loader(config, registry_, diagnostics_);
    const Child<Experiment> experiment(loader.load("", Experiment::kind));
    if (!experiment || !experiment.args_if<Experiment>()->exp_global) return std::nullopt;
    NamedFiles files = with_scored_files_as_inputs(config, loader.files());
    return CheckedExperiment{std::move(config), *experiment.args_if<Experiment>(),
                             std::move(files.inputs), std::move(files.outputs), file_};
  }

  void follow_stored_run(Node& config) const {
    const Node* model_file = config.find_path("exp_global.model_file");
    if (model_file == nullptr || !predates_records({model_file->text})) return;
    Diagnostics ignored;
    keep_stored_defaults(config, read_saved_config(model_file->text, {}, registry_, ignored),
                         registry_);
  }

  void add_run(std::optional<CheckedExperiment> run) {
    if (!run) return;
    // A finished experiment only reports its scores, and needs no data for that.
    const bool finished =
        !overwrite_ && exists(ModelFiles{run->args.globals().model_file.path}.results());
    files_.check(run->config, {run->inputs, run->outputs}, !finished && !run->args.initializer);
    makers_.emplace(normal_form(run->args.globals().model_file.path), checked_.size());
    checked_.push_back(std::move(*run));
  }

  // The path of the first !PrepareCorpus.
  std::string task_with_folds(const Node& config, const Mark& place) {
    const Node* tasks = config.find_path("preproc.tasks");
    for (size_t i = 0; tasks != nullptr && i < tasks->children.size(); ++i) {
      if (tasks->children[i].tag == PrepareCorpus::spec.tag)
        return fmt::format("preproc.tasks.{}", i);
    }
    diagnostics_.error(place, "folds needs a !PrepareCorpus in the list preproc.tasks");
    diagnostics_.settle();
    return "";
  }

  void add_point(Node config, const SweepPoint& point, const std::vector<std::string>& settings,
                 const Mark& place) {
    const Sweep::Args& rules = *point.rules;
    if (Node* name = config.find("name")) name->text = point.name;
    std::vector<CheckedExperiment> rungs;
    for (size_t rung = 0; rung < std::max<size_t>(1, rules.rungs.size()); ++rung) {
      std::vector<Assignment> own = point.assignments;
      if (point.seed) own.push_back(number_assignment("exp_global.seed", *point.seed, place));
      if (point.fold && rules.folds) {
        const std::string task = task_with_folds(config, place);
        own.push_back(number_assignment(task + ".folds", *rules.folds, place));
        own.push_back(number_assignment(task + ".fold", *point.fold, place));
      }
      if (!rules.rungs.empty()) {
        own.push_back(number_assignment(rules.rung_limit, rules.rungs[rung], place));
      }
      std::optional<CheckedExperiment> run = check(config, settings, std::move(own));
      if (!run) return;
      run->sweep = point;
      rungs.push_back(std::move(*run));
    }
    const auto is_limit = [](const Difference& difference) {
      return difference.change == Change::limit;
    };
    if (rungs.size() > 1 &&
        !std::ranges::all_of(compare_configs(rungs[0].config, rungs[1].config, registry_),
                             is_limit)) {
      diagnostics_.error(place, fmt::format("{} is no limit that a run can go on from (rung_limit)",
                                            rules.rung_limit));
    }
    rungs[0].later_rungs.assign(rungs.begin() + 1, rungs.end());
    add_run(std::move(rungs[0]));
  }

  // Reads a saved model's config, or that of the earlier experiment in this file that will save it.
  Node read_model(const Path& model_file) {
    const auto maker =
        makers_.find(normal_form(dry_run_ ? dry_run_->place_of(model_file) : model_file));
    if (maker == makers_.end()) return loaded_.read(model_file, std::nullopt);
    return loaded_.read(model_file, write_yaml(checked_[maker->second].config));
  }

  Path file_;
  Overrides overrides_;
  bool overwrite_;
  const Registry& registry_;
  Diagnostics& diagnostics_;
  FileChecker files_;
  LoadedModels loaded_;
  std::optional<DryRun> dry_run_;
  std::set<std::string> used_;  // The placeholders that some experiment uses.
  std::vector<CheckedExperiment> checked_;
  std::map<Path, size_t> makers_;  // For each model file, its experiment's index in `checked_`.
};

}  // namespace

CheckedExperiment check_experiment(const Draft& experiment, const Registry& registry) {
  Diagnostics diagnostics;
  ExperimentChecker checker({}, {}, registry, diagnostics);
  checker.add(experiment.assemble());
  return checker.finish().at(0);
}

std::vector<CheckedExperiment> load_experiments(const Path& file, const Request& request,
                                                const Registry& registry) {
  Diagnostics diagnostics;
  Node root = parse_yaml({file.string(), read_text(file)}, diagnostics);
  refuse_xnmt_model(root);
  std::vector<Node> experiments = experiments_of(std::move(root), diagnostics);
  if (experiments.empty()) {
    diagnostics.settle();
    throw InputError("{} holds no experiment", file.string());
  }
  ExperimentChecker checker(file, request, registry, diagnostics);
  for (const Node& config : experiments) {
    const bool is_named = std::ranges::count(request.names, name_of(config)) > 0;
    if (!request.names.empty() && !is_named) checker.pass_over(config);
  }
  for (Node& config : choose(std::move(experiments), request.names, file)) {
    checker.add(std::move(config));
  }
  return checker.finish();
}

Experiment::Args load_saved_experiment(const Path& model_file, std::string text,
                                       const Registry& registry) {
  Diagnostics diagnostics;
  const Node config = resolve_saved(model_file, std::move(text), {}, registry, diagnostics);
  const Child<Experiment> experiment(
      Loader(config, registry, diagnostics).load("", Experiment::kind));
  // Warnings were shown on an earlier load.
  if (diagnostics.error_count() > 0) diagnostics.settle();
  return *experiment.args_if<Experiment>();
}

Node read_saved_config(const Path& model_file, const std::vector<std::string>& settings,
                       const Registry& registry, Diagnostics& diagnostics) {
  return resolve_saved(model_file, read_model_file(model_file), settings, registry, diagnostics);
}

}  // namespace xtrain
