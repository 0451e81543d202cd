#include <algorithm>
#include <cctype>
#include <optional>

#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"

namespace xtrain {
namespace {

constexpr size_t kLongestExpansion = 1 << 16;
constexpr int kMostSubstitutions = 1000;
// By path: the text as it was written, and as it is saved.
constexpr std::string_view kTemplatesKey = "_templates";

std::string escape_braces(std::string_view text) {
  return replace_all(replace_all(text, "{", "{{"), "}", "}}");
}

bool is_placeholder_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
}

// `value` as a shell must be given it after `before`, to take it as text.
std::string escape_for_shell(const std::string& value, std::string_view before) {
  char quote = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == '\\' && quote != '\'') {
      ++i;
    } else if (quote == 0 ? before[i] == '"' || before[i] == '\'' : before[i] == quote) {
      quote = quote == 0 ? before[i] : '\0';
    }
  }
  const auto is_plain = [](unsigned char letter) {
    return letter >= 0x80 || std::isalnum(letter) != 0 ||
           std::string_view("/._-+,:=@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(value, is_plain)) return value;
  const std::string outside = quote == 0 ? "" : std::string(1, quote);
  return outside + "'" + replace_all(value, "'", "'\\''") + "'" + outside;
}

class Expander {
 public:
  Expander(const Overrides& overrides, Placeholders own, const Registry& registry,
           Diagnostics& diagnostics)
      : built_in_(overrides.built_in),
        defines_(overrides.defines),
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
    Expansion expansion{.mark = node.mark, .is_command = is_command};
    if (!append(node.text, expansion)) return;
    if (expansion.substitutions > 0) {
      Node& pair = templates_.children.emplace_back(Node::list());
      pair.key = path;
      pair.children = {Node::scalar(node.text, true), Node::scalar(expansion.saved_text, true)};
    }
    node.text = std::move(expansion.text);
    if (expansion.saved_text != node.text) node.saved_text = std::move(expansion.saved_text);
  }

 private:
  struct Expansion {
    Mark mark;
    bool is_command;
    std::string text;
    std::string saved_text;
    std::vector<std::string> open_names;
    int substitutions = 0;

    void add(std::string_view literal) {
      text += literal;
      saved_text += escape_braces(literal);
    }
  };

  // False if the braces are not ours, as in a shell command; the whole text is then left alone.
  bool append(std::string_view text, Expansion& out) {
    for (size_t brace = 0; (brace = text.find_first_of("{}")) != std::string_view::npos;) {
      const bool after_dollar = text.substr(0, brace).ends_with('$');
      out.add(text.substr(0, brace));
      text.remove_prefix(brace);
      if (text.starts_with("{{") || text.starts_with("}}")) {
        out.add(text.substr(0, 1));
        text.remove_prefix(2);
        continue;
      }
      const size_t close = text.find('}');
      if (close == 0 || close == std::string_view::npos) return false;
      const std::string name(text.substr(1, close - 1));
      text.remove_prefix(close + 1);
      if (std::ranges::find(names_, name) != names_.end()) {
        if (!substitute(name, out)) return false;
      } else if (after_dollar) {
        out.add("{" + name + "}");  // The shell's ${HOME}.
      } else {
        report_if_misspelt(name, out.mark);
        return false;
      }
    }
    out.add(text);
    return true;
  }

  bool substitute(const std::string& name, Expansion& out) {
    const bool open = std::ranges::find(out.open_names, name) != out.open_names.end();
    if (built_in_.contains(name) && (open || !own_.contains(name))) {
      // These stay placeholders in a saved model, so that a run made from it has its own files.
      const bool stays = name == "EXP" || name == "EXP_DIR";
      const std::string value =
          out.is_command ? escape_for_shell(built_in_.at(name), out.text) : built_in_.at(name);
      out.text += value;
      out.saved_text += stays ? "{" + name + "}" : escape_braces(value);
      return true;
    }
    if (open || ++out.substitutions > kMostSubstitutions || out.text.size() > kLongestExpansion) {
      diagnostics_.error(out.mark, fmt::format("the placeholder {{{}}} expands without end", name));
      return false;
    }
    out.open_names.push_back(name);
    const size_t text_size = out.text.size();
    const size_t saved_size = out.saved_text.size();
    const size_t errors = diagnostics_.error_count();
    // The file's own placeholders may hold parts of a command; those of the command line are text.
    const bool as_text = out.is_command && defines_.contains(name);
    const std::string value = as_text ? escape_for_shell(own_.at(name), out.text) : own_.at(name);
    if (!append(value, out)) {
      out.text.resize(text_size);
      out.saved_text.resize(saved_size);
      out.add(value);
    }
    out.open_names.pop_back();
    return diagnostics_.error_count() == errors;
  }

  // "{DATTA}" is a mistake; awk's "{print}" is not.
  void report_if_misspelt(const std::string& name, const Mark& mark) {
    if (!is_placeholder_name(name)) return;
    const std::string suggestion = suggest(name, names_);
    const bool capitals = std::isupper(static_cast<unsigned char>(name[0])) != 0;
    if (suggestion.empty() && !capitals) return;
    diagnostics_.error(
        mark, fmt::format("unknown placeholder {{{}}}", name),
        suggestion.empty() ? fmt::format("give it with -D {}=...", name) : suggestion);
  }

  const Placeholders& built_in_;
  const Placeholders& defines_;
  const Registry& registry_;
  Placeholders own_;
  std::vector<std::string> names_;
  Node templates_ = Node::map();
  Diagnostics& diagnostics_;
};

}  // namespace

void expand_placeholders(Node& root, const Registry& registry, const Overrides& overrides,
                         Diagnostics& diagnostics) {
  Placeholders own = overrides.defines;
  Node* global = root.find("exp_global");
  if (Node* written = global != nullptr ? global->find("placeholders") : nullptr) {
    // Those of the command line are saved too.
    if (written->is_null() && !own.empty()) written->kind = Node::Kind::map;
    for (const auto& [name, value] : written->is_map() ? overrides.defines : Placeholders()) {
      written->set(name, Node::scalar(value, true)).move_marks_to(written->mark);
    }
    for (const Node& value : written->children) {
      if (value.is_scalar()) own.emplace(value.key, value.text);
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
    // Unless someone has edited it since.
    if (value != nullptr && value->is_scalar() && pair.children.size() == 2 &&
        value->text == pair.children[1].text) {
      value->text = pair.children[0].text;
    }
  }
  root.erase(kTemplatesKey);
}

}  // namespace xtrain
