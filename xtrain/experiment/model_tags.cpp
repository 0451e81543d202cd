#include "xtrain/experiment/model_tags.h"

#include "xtrain/base/pack.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/yaml.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/models/model.h"
#include "xtrain/text/label_set.h"

namespace xtrain {
namespace {

constexpr std::string_view kSourceTagsSuffix = ".src_tags.txt";
constexpr std::string_view kTagLineStart = "tag ";

std::string text_of_tags(const SourceTags& tags) {
  std::string text = fmt::format("{}{}", tags.has_untagged ? "untagged\n" : "",
                                 tags.has_unknown ? "unknown\n" : "");
  for (const std::string& tag : tags.tags) text += fmt::format("{}{}\n", kTagLineStart, tag);
  return text;
}

SourceTags tags_of_text(std::string_view text) {
  SourceTags tags;
  for (const std::string& line : kept_lines(text)) {
    tags.has_untagged |= line == "untagged";
    tags.has_unknown |= line == "unknown";
    if (line.starts_with(kTagLineStart)) tags.tags.insert(line.substr(kTagLineStart.size()));
  }
  return tags;
}

// The paths of the components that an argument holds or refers to: one, or a list of them.
std::vector<std::string> components_under(const Node& config, const std::string& path) {
  const Node* node = config.find_path(path);
  if (node == nullptr || node->is_null()) return {};
  if (!node->is_list()) {
    const Node* target = node->is_ref() ? node->find("path") : nullptr;
    return {target != nullptr ? target->text : path};
  }
  std::vector<std::string> paths;
  for (const std::string& name : node->child_names()) {
    std::ranges::move(components_under(config, join_path(path, name)), std::back_inserter(paths));
  }
  return paths;
}

SourceTags tags_of_corpora(const Node& config, const std::string& model) {
  std::vector<std::string> tasks = components_under(config, "train.tasks");
  tasks.emplace_back("train");
  SourceTags tags;
  for (const std::string& task : tasks) {
    if (components_under(config, task + ".model") != std::vector{model}) continue;
    const Node* epochs = config.find_path(task + ".run_for_epochs");
    if (epochs != nullptr && epochs->text == "0") continue;
    const std::vector<std::string> corpora = components_under(config, task + ".corpora");
    tags.has_untagged |= corpora.empty();
    for (const std::string& corpus : corpora) {
      const Node* tag = config.find_path(corpus + ".src_tag");
      if (tag == nullptr || tag->is_null()) {
        tags.has_untagged = true;
      } else {
        tags.tags.insert(tag->text);
      }
    }
  }
  return tags;
}

SourceTags inherited_tags(const Origin& origin) {
  const ModelFiles parent{origin.model_file};
  return stored_source_tags(parent, parse_yaml(read_model_file(parent.config)), origin.path);
}

}  // namespace

SourceTags stored_source_tags(const ModelFiles& files, const Node& config,
                              const std::string& path) {
  const Path kept = with_suffix(files.data() / path, kSourceTagsSuffix);
  if (is_present(kept)) return tags_of_text(read_file(kept));
  SourceTags tags = tags_of_corpora(config, path);
  tags.has_unknown = !tags.tags.empty() && config.find_path(join_path(path, kOriginKey)) != nullptr;
  return tags;
}

void assign_source_tags(const ModelFiles& files, const Node& config, Context& context) {
  std::map<std::string, SourceTags> by_path;
  for (const auto& [path, model, tag, origin] : context.built<Model>()) {
    const std::string name = path + std::string(kSourceTagsSuffix);
    const std::vector<std::string> members = components_under(config, path + ".models");
    SourceTags tags = tags_of_corpora(config, path);
    if (origin) tags.add(inherited_tags(*origin));
    for (const std::string& member : members) tags.add(by_path[member]);
    // A run that goes on keeps the files that it began with.
    const bool may_keep = !context.is_saved() || exists(files.data() / name);
    if ((origin || !members.empty()) && !tags.tags.empty() && may_keep) {
      context.keep_file(name, text_of_tags(tags));
    }
    model->set_source_tags(by_path[path] = tags);
  }
}

}  // namespace xtrain
