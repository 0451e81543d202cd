#include "xtrain/experiment/preprocessing.h"

#include <algorithm>

#include <unistd.h>
#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/output_note.h"
#include "xtrain/config/arguments.h"
#include "xtrain/config/input_record.h"

namespace xtrain {
namespace {

class Preprocessor {
 public:
  Preprocessor(const CheckedExperiment& experiment, const Registry& registry, bool trusts_unnoted)
      : experiment_(experiment), registry_(registry), trusts_unnoted_(trusts_unnoted) {}

  void run(const Child<PreprocTask>& child, bool overwrite) {
    const std::shared_ptr<PreprocTask> task = context_.build(child);
    if (task->keeps_its_own_notes()) return task->run(overwrite);
    const std::string& path = child.blueprint()->path;
    std::vector<Output> outputs = outputs_of(*task, path);
    // An input is missing; the task decides whether it needs it.
    if (!give_recipes(outputs)) return task->run(overwrite);
    if (!overwrite) discard_stale(outputs, path);
    // Remove old notes first, so that an interrupted task leaves no new file with an old note.
    std::vector<Output> missing;
    for (const Output& output : outputs) {
      settled_.insert(normal_form(output.file));
      if (output.needs_note) OutputNote::remove(output.file);
      if (!exists(output.file)) missing.push_back(output);
    }
    try {
      task->run(overwrite);
    } catch (const Error&) {
      leave_notes(missing);
      throw;
    }
    leave_notes(outputs);
  }

 private:
  struct Output {
    Path file;
    ArgumentPlace maker;  // The task, or a part of it such as a tokenizer that learns.
    std::string recipe{};
    bool needs_note = true;
  };

  // Writes each output's note. A file in a read-only folder gets none, and is compared again next
  // time.
  static void leave_notes(std::span<const Output> outputs) {
    for (const auto& [file, maker, recipe, needs_note] : outputs) {
      if (!needs_note || !is_regular_file(file) ||
          access(real_path(file).parent_path().c_str(), W_OK) != 0) {
        continue;
      }
      OutputNote{.checksums = {checksum_of_file(file)}, .recipe = recipe}.save(file);
    }
  }

  std::vector<Output> outputs_of(const PreprocTask& task, const std::string& path) {
    std::vector<Output> outputs;
    for (const NamedFile& named : experiment_.outputs) {
      if (!is_under(named.argument, path)) continue;
      const ArgumentPlace maker = argument_at(experiment_.config, named.argument, registry_);
      for (const Path& file : task.files_of(named.path)) {
        // A tokenizer uses a model that it finds, which is then one of the task's inputs.
        const bool is_given = maker.owner_path != path && exists(file) && !OutputNote::read(file) &&
                              !is_true(maker.owner->find("overwrite"));
        if (is_given) settled_.insert(normal_form(file));
        if (!settled_.contains(normal_form(file))) outputs.push_back({file, maker});
      }
    }
    return outputs;
  }

  // Gives each output its recipe, a checksum of its inputs and settings. False if an input is
  // missing.
  bool give_recipes(std::vector<Output>& outputs) {
    std::map<const Node*, std::string> recipes;
    for (Output& output : outputs) {
      const auto [recipe, is_new] = recipes.try_emplace(output.maker.owner);
      if (is_new) {
        Checksum checksum;
        if (!add_recipe(*output.maker.owner, output.maker.owner_path, checksum)) return false;
        recipe->second = checksum.hex();
      }
      output.recipe = recipe->second;
    }
    return true;
  }

  // Adds a config node to a recipe. Files count by content and defaults are left out, so that
  // neither moving a project nor a new release makes everything again.
  bool add_recipe(const Node& node, const std::string& path, Checksum& recipe) const {
    if (node.is_ref()) {
      return add_recipe(*follow_ref(experiment_.config, &node), node.find("path")->text, recipe);
    }
    if (const auto input = std::ranges::find(experiment_.inputs, path, &NamedFile::argument);
        input != experiment_.inputs.end()) {
      const auto content = checksum_of_input(content_file(*input), experiment_.outputs);
      recipe.add(content.value_or(""));
      return content.has_value();
    }
    bool is_output = false;
    for (const NamedFile& output : experiment_.outputs) {
      if (output.argument != path) continue;
      is_output = true;
      if (settled_.contains(normal_form(output.path)) && is_regular_file(output.path)) {
        recipe.add(checksum_of_file(output.path));
      }
    }
    recipe.add(fmt::format("!{} {}: {}\n", node.tag, node.key,
                           is_output ? path.substr(path.rfind('.')) : node.text));
    const ComponentType* type = registry_.find(node.tag);
    const std::vector<std::string> names = node.child_names();
    for (size_t i = 0; i < names.size(); ++i) {
      const Node& value = node.children[i];
      const ArgInfo* arg = type != nullptr ? type->find_arg(names[i]) : nullptr;
      const bool is_default =
          arg != nullptr && value.children.empty() && arg->type.kind != ValueType::Kind::file &&
          arg->default_value.children.empty() && value.text == arg->default_value.text;
      if (is_default || names[i] == "overwrite" || names[i].starts_with('_')) continue;
      if (!add_recipe(value, join_path(path, names[i]), recipe)) return false;
    }
    return true;
  }

  void discard_stale(std::vector<Output>& outputs, const std::string& path) const {
    std::vector<Path> stale;
    std::vector<Path> doubtful;
    for (Output& output : outputs) {
      if (!is_regular_file(output.file) || is_true(output.maker.owner->find("overwrite"))) continue;
      const std::optional<OutputNote> note = OutputNote::read(output.file);
      if (note ? note->recipe == output.recipe : trusts_unnoted_) {
        output.needs_note = false;
      } else if (is_empty(output.file) ||
                 (note && !note->recipe.empty() && note->describes(output.file))) {
        stale.push_back(output.file);
      } else {
        doubtful.push_back(output.file);
      }
    }
    if (!doubtful.empty()) expect_as_if_new(doubtful, outputs, path);
    for (const Path& file : stale) {
      log::info("{} was made from other inputs or settings, and is made again", file.string());
      std::filesystem::remove(file);
    }
  }

  // Runs the task in a scratch folder, and throws if the existing `files` differ from its outputs.
  void expect_as_if_new(std::span<const Path> files, std::span<const Output> outputs,
                        const std::string& path) const {
    const TemporaryFolder scratch;
    Node config = experiment_.config;
    for (const NamedFile& named : experiment_.outputs) {
      const auto is_made_there = [&](const Output& output) {
        return is_within(normal_form(output.file), normal_form(named.path));
      };
      if (!is_under(named.argument, path) || std::ranges::none_of(outputs, is_made_there)) continue;
      Node& value = *config.find_path(named.argument);
      value.text = mirrored_path(scratch.path(), value.text);
    }
    Diagnostics ignored;
    Context()
        .build(Child<PreprocTask>(Loader(config, registry_, ignored).load(path, PreprocTask::kind)))
        ->run(false);
    for (const Path& file : files) {
      const Path fresh = mirrored_path(scratch.path(), file);
      if (exists(fresh) && checksum_of_file(fresh) == checksum_of_file(file)) continue;
      throw InputError(
          "{} is not what {} makes of its inputs now, and is not replaced, since xtrain did not "
          "write it as it is. Delete it, or give the !PreprocRunner overwrite: true; to use it as "
          "it is, take the task out",
          file.string(), path);
    }
  }

  const CheckedExperiment& experiment_;
  const Registry& registry_;
  bool trusts_unnoted_;
  Context context_;
  std::set<Path> settled_;  // Outputs that the user supplied, or that an earlier task has handled.
};

}  // namespace

void run_preprocessing(const CheckedExperiment& experiment, const Registry& registry,
                       bool trusts_unnoted) {
  const auto* runner = experiment.args.preproc.args_if<PreprocRunner>();
  if (runner == nullptr) return;
  Preprocessor preprocessor(experiment, registry, trusts_unnoted);
  for (const Child<PreprocTask>& task : runner->tasks) preprocessor.run(task, runner->overwrite);
}

}  // namespace xtrain
