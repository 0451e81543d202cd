#include <algorithm>
#include <cctype>
#include <optional>

#include "xtrain/base/shell.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"

namespace xtrain {
namespace {

constexpr size_t kLongestExpansion = 1 << 16;
constexpr int kMostSubstitutions = 1000;
// The key under which a config stores, for each path, the text as written and as saved.
constexpr std::string_view kTemplatesKey = "_templates";

std::string escape_braces(std::string_view text) {
  return replace_all(replace_all(text, "{", "{{"), "}", "}}");
}

bool is_placeholder_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
}

struct OwnPlaceholder {
  std::string value;
  // Whether a shell command must treat the value as data. Only the experiment file's own
  // placeholders may be shell code.
  bool is_text;
};
using OwnPlaceholders = std::map<std::string, OwnPlaceholder>;

class Expander {
 public:
  Expander(const Overrides& overrides, OwnPlaceholders own, const Registry& registry,
           Diagnostics& diagnostics)
      : built_in_(overrides.built_in),
        used_(overrides.used_placeholders),
        registry_(registry),
        own_(std::move(own)),
        diagnostics_(diagnostics) {
    for (const auto& [name, value] : built_in_) names_.push_back(name);
    for (const auto& [name, value] : own_) names_.push_back(name);
  }

  const Node& templates() const { return templates_; }

  void visit(Node& node, const std::string& path, bool is_command) {
    const ComponentType* type = registry_.find(node.tag);
    for (size_t i = 0; i < node.children.size(); ++i) {
      Node& child = node.children[i];
      if (child.key == kTemplatesKey) continue;
      const ArgInfo* arg = type != nullptr ? type->find_arg(child.key) : nullptr;
      visit(child, join_path(path, node.is_list() ? std::to_string(i) : child.key),
            arg != nullptr && arg->rules.is_command);
    }
    if (!node.is_scalar() || node.text.find_first_of("{}") == std::string::npos) return;
    Expansion expansion{.mark = node.mark,
                        .is_command = is_command,
                        .counts_as_use = !path.starts_with("exp_global.placeholders.")};
    if (!append(node.text, expansion)) return;
    if (expansion.substitutions > 0) {
      Node& pair = templates_.children.emplace_back(Node::list());
      pair.key = path;
      pair.children = {Node::scalar(node.text, true), Node::scalar(expansion.saved_text, true)};
    }
    node.text = expansion.assignments + expansion.text;
    if (expansion.saved_text != node.text) node.saved_text = std::move(expansion.saved_text);
  }

 private:
  struct Expansion {
    Mark mark;
    bool is_command;
    bool counts_as_use;
    std::string text;
    std::string saved_text;
    std::vector<std::string> open_names;
    int substitutions = 0;
    std::string assignments{};  // Sets the shell variables that a command uses.
    int variables = 0;

    void add(std::string_view literal) {
      text += literal;
      saved_text += escape_braces(literal);
    }
  };

  // Expands `text` into `out`, and returns false after an error. Braces that are no placeholder,
  // such as awk's, stay as they are.
  bool append(std::string_view text, Expansion& out) {
    int open_braces = 0;
    for (size_t brace = 0; (brace = text.find_first_of("{}")) != std::string_view::npos;) {
      const bool after_dollar = text.substr(0, brace).ends_with('$');
      out.add(text.substr(0, brace));
      text.remove_prefix(brace);
      if (text.starts_with("{{") || (text.starts_with("}}") && open_braces == 0)) {
        out.add(text.substr(0, 1));
        text.remove_prefix(2);
        continue;
      }
      const size_t close = text.starts_with('{') ? text.find_first_of("{}", 1) : text.npos;
      const bool is_pair = close != text.npos && text[close] == '}';
      const std::string name(is_pair ? text.substr(1, close - 1) : "");
      if (is_pair && std::ranges::find(names_, name) != names_.end()) {
        text.remove_prefix(close + 1);
        if (!substitute(name, out)) return false;
        continue;
      }
      // Braces after a dollar sign are a shell variable, as in ${HOME}.
      if (!after_dollar && report_if_misspelt(name, out.mark)) return false;
      open_braces = std::max(0, open_braces + (text.starts_with('{') ? 1 : -1));
      out.add(text.substr(0, 1));
      text.remove_prefix(1);
    }
    out.add(text);
    return true;
  }

  bool substitute(const std::string& name, Expansion& out) {
    const bool open = std::ranges::find(out.open_names, name) != out.open_names.end();
    if (used_ != nullptr && out.counts_as_use) used_->insert(name);
    if (built_in_.contains(name) && (open || !own_.contains(name))) {
      // These stay placeholders in a saved model, so that a run made from it has its own files.
      const bool stays = name == "EXP" || name == "EXP_DIR";
      const std::string& value = built_in_.at(name);
      return add_text(name, value, stays ? "{" + name + "}" : escape_braces(value), out);
    }
    if (open || ++out.substitutions > kMostSubstitutions || out.text.size() > kLongestExpansion) {
      diagnostics_.error(out.mark, fmt::format("the placeholder {{{}}} expands without end", name));
      return false;
    }
    const auto& [value, is_text] = own_.at(name);
    out.open_names.push_back(name);
    const bool sound =
        is_text && out.is_command ? append_as_text(name, value, out) : append(value, out);
    out.open_names.pop_back();
    return sound;
  }

  bool append_as_text(const std::string& name, const std::string& value, Expansion& out) {
    Expansion whole{out.mark, false, out.counts_as_use, "", "", out.open_names, out.substitutions};
    if (!append(value, whole)) return false;
    out.substitutions = whole.substitutions;
    // The saved command is only read and compared, never run. It shows the value in quotes.
    if (!is_plain_for_shell(replace_all(replace_all(value, "{", ""), "}", ""))) {
      const ShellQuoting quoting = quoting_after(out.text);
      const std::string quote = quoting == ShellQuoting::single_quotes   ? "'"
                                : quoting == ShellQuoting::double_quotes ? "\""
                                                                         : "";
      whole.saved_text = quote + quote_for_shell(whole.saved_text) + quote;
    }
    return add_text(name, whole.text, whole.saved_text, out);
  }

  // Appends a value as plain text. In a command, a value with shell syntax goes through a variable.
  bool add_text(const std::string& name, const std::string& value, std::string_view saved,
                Expansion& out) {
    out.saved_text += saved;
    if (!out.is_command || is_plain_for_shell(value)) {
      out.text += value;
      return true;
    }
    const ShellQuoting quoting = quoting_after(out.text);
    if (quoting == ShellQuoting::literal_document) {
      diagnostics_.error(out.mark,
                         fmt::format("{{{}}} stands in a here-document that expands nothing", name),
                         "take the quotes off its delimiter");
      return false;
    }
    const std::string variable = fmt::format("xtrain_{}", ++out.variables);
    out.assignments += fmt::format("{}={}; ", variable, quote_for_shell(value));
    out.text += use_of_variable(variable, quoting);
    return true;
  }

  // "{DATTA}" is a mistake; awk's "{print}" is not.
  bool report_if_misspelt(const std::string& name, const Mark& mark) {
    if (!is_placeholder_name(name)) return false;
    const std::string suggestion = suggest(name, names_);
    const bool capitals = std::isupper(static_cast<unsigned char>(name[0])) != 0;
    if (suggestion.empty() && !capitals) return false;
    diagnostics_.error(
        mark, fmt::format("unknown placeholder {{{}}}", name),
        suggestion.empty() ? fmt::format("give it with -D {}=...", name) : suggestion);
    return true;
  }

  const Placeholders& built_in_;
  std::set<std::string>* used_;
  const Registry& registry_;
  OwnPlaceholders own_;
  std::vector<std::string> names_;
  Node templates_ = Node::map();
  Diagnostics& diagnostics_;
};

}  // namespace

void expand_placeholders(Node& root, const Registry& registry, const Overrides& overrides,
                         Diagnostics& diagnostics) {
  OwnPlaceholders own;
  for (const auto& [name, value] : overrides.defines) own[name] = {value, true};
  Node* global = root.find("exp_global");
  if (Node* written = global != nullptr ? global->find("placeholders") : nullptr) {
    // Add the -D placeholders to exp_global, so that they are saved too.
    if (written->is_null() && !own.empty()) written->kind = Node::Kind::map;
    for (const auto& [name, value] : written->is_map() ? overrides.defines : Placeholders()) {
      const auto source = std::make_shared<const Source>("-D", fmt::format("{}={}", name, value),
                                                         Source::Kind::command_line);
      written->set(name, Node::scalar(value, true)).move_marks_to({source, 1, 1});
    }
    for (const Node& value : written->children) {
      const bool is_text = value.mark.source && value.mark.source->kind != Source::Kind::file;
      if (value.is_scalar()) own.emplace(value.key, OwnPlaceholder{value.text, is_text});
    }
  }
  Expander expander(overrides, std::move(own), registry, diagnostics);
  expander.visit(root, "", false);
  if (global != nullptr && !expander.templates().children.empty()) {
    root.set(kTemplatesKey, expander.templates());
  }
}

void restore_placeholders(Node& root) {
  const Node* found = root.find(kTemplatesKey);
  for (const Node& pair : found != nullptr ? found->children : std::vector<Node>()) {
    Node* value = root.find_path(pair.key);
    // Restore the template only if the saved value has not been edited since.
    if (value != nullptr && value->is_scalar() && value->key != kOriginKey &&
        pair.children.size() == 2 && value->text == pair.children[1].text) {
      value->text = pair.children[0].text;
    }
  }
  root.erase(kTemplatesKey);
}

}  // namespace xtrain
