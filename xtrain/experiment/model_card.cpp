#include "xtrain/experiment/model_card.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "xtrain/base/strings.h"
#include "xtrain/config/arguments.h"
#include "xtrain/config/yaml.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/experiment/packed_config.h"
#include "xtrain/store/score_json.h"

namespace xtrain {
namespace {

constexpr size_t kLongestSetting = 240;

// Valid UTF-8, with a space for each control character.
std::string printable(std::string_view text) {
  std::string line = Json::parse(json_text(Json(text)));
  for (size_t i = 0; i < line.size(); ++i) {
    const auto byte = static_cast<unsigned char>(line[i]);
    // U+0080 to U+009F are control characters too.
    if (byte == 0xc2 && static_cast<unsigned char>(line[i + 1]) < 0xa0) line.replace(i, 2, " ");
    if (byte < ' ' || byte == 0x7f) line[i] = ' ';
  }
  return line;
}

std::string as_code(std::string_view text) {
  const std::string line = printable(text);
  std::string fence = "`";
  while (line.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || line.empty() ? " " : "", line);
}

// A list, since a table would need its bars escaped even within code.
class CardList {
 public:
  void add(std::string item) {
    if (std::ranges::count(items_, item) == 0) items_.push_back(std::move(item));
  }

  // Nothing if the list is empty.
  std::string under(std::string_view heading) const {
    if (items_.empty()) return "";
    return fmt::format("\n## {}\n\n- {}\n", heading, fmt::join(items_, "\n- "));
  }

 private:
  std::vector<std::string> items_;
};

std::string card_summary(const CardFacts& facts, const Registry& registry) {
  std::string text =
      fmt::format("# {}\n\nA model with {}, packed by xtrain {}.\n\n", as_code(facts.name),
                  count_of(facts.parameters, "parameter"), XTRAIN_VERSION);
  for (const auto& [path, task] : offered_models(facts.config)) {
    const Node* model = facts.config.find_path(path);
    const ComponentType* type = model != nullptr ? registry.find(model->tag) : nullptr;
    if (type == nullptr) continue;
    text += fmt::format("- {}`!{}`: {}\n", task.empty() ? "" : "Task " + as_code(task) + " is a ",
                        type->tag, type->help);
  }
  if (facts.note.empty()) return text;
  text += "\n## Note\n\n";
  for (const std::string_view line : split(trim(facts.note), '\n')) {
    text += line.empty() ? "\n" : fmt::format("    {}\n", printable(line));
  }
  return text;
}

std::string card_usage(const CardFacts& facts) {
  const std::vector<OfferedModel> models = offered_models(facts.config);
  const bool needs_task = models.size() > 1 && !models[0].task.empty();
  std::string text = fmt::format(
      "\n## Use\n\n    xtrain predict PACK{}{} -i INPUT -o OUTPUT\n\n"
      "PACK is the file that holds this card; it need not be unpacked. `xtrain serve` takes it\n"
      "too, and so does `!LoadSerialized`, for fine-tuning and ensembles.\n",
      needs_task ? " --task TASK" : "", facts.source_tags.empty() ? "" : " --src-tag TAG");
  if (facts.source_tags.empty()) return text;
  std::vector<std::string> tags(facts.source_tags.size());
  std::ranges::transform(facts.source_tags, tags.begin(), as_code);
  return text + fmt::format("\nIts source tags are {}.\n", fmt::join(tags, ", "));
}

std::string_view use_of_input(const std::string& argument) {
  if (argument.find(".dev_tasks.") != std::string::npos) return "Dev";
  if (is_under(argument, "evaluate")) return "Evaluation";
  const bool is_models = argument.find(".model.") != std::string::npos;
  return is_under(argument, "train") && !is_models ? "Training" : "Vocabulary or vectors";
}

std::string card_inputs(const CardFacts& facts, const Registry& registry) {
  CardList data;
  CardList parents;
  std::vector<NamedFile> inputs = files_named_in(facts.config, Experiment::kind, registry).inputs;
  std::ranges::stable_partition(
      inputs, [](const NamedFile& input) { return !is_under(input.argument, "model"); });
  for (const NamedFile& input : inputs) {
    const InputRecord::Entry* entry = facts.record ? facts.record->find(input.argument) : nullptr;
    const std::string content =
        entry != nullptr
            ? fmt::format("{}, XXH3 {}", count_of(entry->size, "byte"), as_code(entry->checksum))
            : "size and checksum not recorded";
    const std::string name = as_code(input.path.string());
    if (input.argument.ends_with(kOriginKey)) {
      parents.add(fmt::format("The xtrain model {} (weights: {})", name, content));
    } else {
      data.add(fmt::format("{}: {} ({})", use_of_input(input.argument), name, content));
    }
  }
  Node config = facts.config;
  for_each_argument(config, registry,
                    [&](const Node& owner, const ArgInfo& arg, const Node& value) {
                      const Node* revision = owner.find("revision");
                      if (arg.rules.name != "source" || revision == nullptr) return;
                      parents.add(fmt::format("The pretrained model {}, revision {}",
                                              as_code(value.text), as_code(revision->text)));
                    });
  return parents.under("Fine-tuned or made from") + data.under("Data") +
         "\nThe pack holds no corpus. Its vocabularies hold words of the training data, and its\n"
         "weights may reproduce parts of that data.\n";
}

std::string card_scores(const std::optional<Results>& results) {
  CardList scores;
  if (!results) {
    scores.add("None: the run has not finished, or the model is an average.");
    return scores.under("Scores");
  }
  for (const Score& score : results->scores) scores.add(as_code(score.describe()));
  if (results->dev_score) {
    scores.add(fmt::format("Best dev score, signed so that higher is better: {:.6g}",
                           *results->dev_score));
  }
  scores.add(fmt::format("Updates: {}", results->updates));
  return scores.under("Scores");
}

// A value on one line. Of a large component, only the tag.
std::string brief_setting(const Node& value) {
  Node shown = value;
  shown.walk("", [](Node& node, const std::string& /*path*/) {
    if (!node.is_map()) return;
    std::erase_if(node.children, [](const Node& own) {
      return own.key == kOriginKey || (!own.is_scalar() && own.tag.empty() && own.children.empty());
    });
  });
  std::string text = write_flow_yaml(shown);
  if (text.size() <= kLongestSetting) return text;
  if (!value.is_list()) return value.tag.empty() ? "..." : "!" + value.tag;
  std::vector<std::string> items;
  for (const Node& item : value.children)
    items.push_back(item.tag.empty() ? "..." : "!" + item.tag);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string card_settings(const Node& config) {
  CardList settings;
  const auto add = [&](const std::string& path) {
    const Node* value = config.find_path(path);
    if (value == nullptr || value->is_null() || value->key == kOriginKey) return;
    if (value->is_list() && value->children.empty()) return;
    settings.add(as_code(fmt::format("{}: {}", path, brief_setting(*value))));
  };
  for (const OfferedModel& model : offered_models(config)) {
    const Node* node = config.find_path(model.path);
    if (node == nullptr) continue;
    for (const std::string& name : node->child_names()) {
      add(join_path(model.path, name == "inference" ? "inference.search_strategy" : name));
    }
  }
  for (const char* name : {"trainer", "batcher", "loss_calculator", "run_for_epochs",
                           "run_for_steps", "run_for_minutes"}) {
    add(join_path("train", name));
  }
  add("exp_global.seed");
  return settings.under("Main settings") + "\nAll settings are in `config.yaml`, in the pack.\n";
}

}  // namespace

std::string model_card(const CardFacts& facts, const Registry& registry) {
  return card_summary(facts, registry) + card_usage(facts) + card_inputs(facts, registry) +
         card_scores(facts.results) + card_settings(facts.config);
}

}  // namespace xtrain
