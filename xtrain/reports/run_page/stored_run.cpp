#include "xtrain/reports/run_page/stored_run.h"

#include "xtrain/base/output_note.h"
#include "xtrain/base/pack.h"
#include "xtrain/config/arguments.h"
#include "xtrain/config/model_reach.h"
#include "xtrain/config/yaml.h"
#include "xtrain/reports/run_page/locator.h"

namespace xtrain {
namespace {

// The values under `key`, be there one or a list, with references followed.
std::vector<const Node*> values_under(const Node& root, const Node& parent, std::string_view key) {
  std::vector<const Node*> values{follow_ref(root, parent.find_path(key))};
  if (const Node* list = values[0]; list != nullptr && list->is_list()) {
    values.clear();
    for (const Node& item : list->children) values.push_back(follow_ref(root, &item));
  }
  std::erase_if(values, [](const Node* value) { return value == nullptr || value->is_null(); });
  return values;
}

std::string text_under(const Node& root, const Node& parent, std::string_view key) {
  const std::vector<const Node*> values = values_under(root, parent, key);
  return values.empty() ? "" : values[0]->text;
}

Node read_experiment(const Path& model_file) {
  Diagnostics diagnostics;
  std::string text = is_pack(model_file) ? read_packed_config(model_file) : read_file(model_file);
  Node config = parse_yaml({model_file.string(), std::move(text)}, diagnostics);
  if (!config.is_map() || config.tag != "Experiment") {
    throw InputError("{} is not a saved model: it holds no !Experiment", model_file.string());
  }
  config.erase("_templates");
  return config;
}

void or_note(StoredRun& run, const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    run.notes.emplace_back(error.what());
  }
}

// A page gets passed on, so it shows only those files that the model may name, or that its run
// wrote.
void expect_in_reach(const Path& file, const StoredRun& run, const ModelReach& reach) {
  if (!is_stored_file(file) || reach.may_read(file) || reach.bears_its_name(file)) return;
  if (const auto note = OutputNote::read(file); note && note->run == real_path(run.model_file))
    return;
  throw InputError("{} is left out: it is outside the run's folder, and not known to be the run's",
                   file.string());
}

void read_results_into(StoredRun& run) {
  const Path file = ModelFiles{run.model_file}.results();
  run.files.push_back(file);
  if (stored_size(file)) run.results.emplace(parse_results(read_file(file), file));
}

void read_log_into(StoredRun& run, const Locator& locator, const ModelReach& reach) {
  const std::string log_file = text_under(run.config, run.config, "exp_global.log_file");
  const Path file = locator.locate(log_file + ".jsonl");
  run.files.insert(run.files.end(), {file, locator.locate(log_file)});
  if (!is_stored_file(file)) throw InputError("the log {} is missing", file.string());
  expect_in_reach(file, run, reach);
  run.history = parse_history(read_file(file));
  if (const size_t lost = run.history.lost_losses; lost > 0) {
    run.notes.push_back(fmt::format("the loss was not finite in {} of the log's reports", lost));
  }
}

void find_outputs_of(StoredRun& run, const Locator& locator, const ModelReach& reach) {
  for (const Node* task : values_under(run.config, run.config, "evaluate")) {
    const auto files_under = [&](std::string_view key) {
      std::vector<Path> files;
      for (const Node* value : values_under(run.config, *task, key)) {
        const Path file = locator.locate(value->text);
        run.files.push_back(file_behind(file));
        or_note(run, [&] {
          expect_in_reach(file, run, reach);
          files.push_back(file);
        });
      }
      return files;
    };
    for (const Path& output : files_under("hyp_file")) {
      TaskFiles files{text_under(run.config, *task, "desc"), output, files_under("src_file"),
                      files_under("ref_file")};
      if (is_stored_file(output)) {
        run.tasks.push_back(std::move(files));
      } else {
        run.notes.push_back(fmt::format("the output {} is missing", output.string()));
      }
    }
  }
}

}  // namespace

std::optional<double> StoredRun::dev_score() const {
  return results && results->dev_score ? results->dev_score : history.dev_score;
}

StoredRun read_stored_run(const Path& model_file) {
  StoredRun run{.model_file = model_file, .config = read_experiment(model_file)};
  run.label = run.name = text_under(run.config, run.config, "name");
  run.files = files_in(ModelFiles{model_file}.data());
  run.files.push_back(model_file);
  if (is_pack(model_file)) {
    run.notes.emplace_back("this is a pack, which holds no log and no outputs");
    or_note(run, [&] { read_results_into(run); });
    return run;
  }

  const std::string saved_as = text_under(run.config, run.config, "exp_global.model_file");
  const Locator locator(run.name, saved_as, model_file);
  if (const Path original = locator.expand(saved_as);
      original.filename() != model_file.filename()) {
    run.notes.push_back(fmt::format("this model was made from {}, whose log and outputs are shown",
                                    original.string()));
  }
  ModelReach reach(model_file);
  reach.open_run_folder(locator.expand(saved_as), ".");
  or_note(run, [&] { read_results_into(run); });
  or_note(run, [&] { read_log_into(run, locator, reach); });
  find_outputs_of(run, locator, reach);
  return run;
}

}  // namespace xtrain
