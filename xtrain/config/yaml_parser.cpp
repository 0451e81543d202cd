#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>

#include "xtrain/base/strings.h"
#include "xtrain/config/yaml.h"
#include "xtrain/config/yaml_slips.h"

namespace xtrain {
namespace {

constexpr size_t kMaxCopiedBytes = size_t{64} << 20;

struct Extent {
  size_t nodes = 1;
  size_t bytes = 0;
  size_t depth = 1;
};

Extent measure(const Node& node) {
  Extent extent{.bytes = node.text.size() + node.key.size() + node.tag.size()};
  for (const Node& child : node.children) {
    const Extent below = measure(child);
    extent = {extent.nodes + below.nodes, extent.bytes + below.bytes,
              std::max(extent.depth, below.depth + 1)};
  }
  return extent;
}

// Builds our tree from yaml-cpp's events: its own tree loses positions and knows no merges.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<const Source> source, Diagnostics& diagnostics)
      : source_(std::move(source)), diagnostics_(diagnostics) {}

  Node take_root() { return std::move(root_); }

  Mark place(const YAML::Mark& mark) const { return {source_, mark.line + 1, mark.column + 1}; }

  [[noreturn]] void refuse(const Mark& mark, std::string message, std::string hint = "") {
    diagnostics_.error(mark, std::move(message), std::move(hint));
    throw ConfigError("{}", diagnostics_.report());
  }

  [[noreturn]] void refuse(const YamlSlip& slip) { refuse(slip.mark, slip.message, slip.hint); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (started_) refuse(place(mark), "unexpected text after the end of the YAML document");
    started_ = true;
  }

  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.mark = place(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) refuse(place(mark), "an alias cannot stand inside its own anchor");
    add(copy_of(found->second, place(mark)), YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = Node::scalar(value, tag == "!" || tag == "tag:yaml.org,2002:str");
    node.tag = local_tag(tag);
    node.mark = place(mark);
    if (!node.tag.empty() && value.empty()) node.kind = Node::Kind::map;  // `!Tag` alone
    if (!node.quoted && starts_with_typographic_quote(value)) {
      diagnostics_.error(node.mark, "typographic quotes are not quotes in YAML",
                         "use straight quotes: \"");
    }
    if (const auto slip = find_open_quote(source_, mark.pos)) refuse(*slip);
    if (!node.quoted) refuse_odd_space(node.mark, value);
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({.kind = Node::Kind::list, .tag = local_tag(tag), .mark = place(mark)}, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({.kind = Node::Kind::map, .tag = local_tag(tag), .mark = place(mark)}, anchor);
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct OpenNode {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  // Read, and waiting for its value.
    std::vector<Node> merges;
    std::unordered_map<std::string, size_t> positions;
  };

  static std::string local_tag(const std::string& tag) {
    return tag.starts_with('!') ? tag.substr(1) : "";
  }

  static bool starts_with_typographic_quote(std::string_view text) {
    const auto starts = [&](std::string_view quote) { return text.starts_with(quote); };
    return text.size() > 6 && (starts("“") || starts("”") || starts("‘") || starts("„"));
  }

  void refuse_odd_space(const Mark& mark, std::string_view plain_text) {
    if (!has_odd_space_as_syntax(plain_text)) return;
    if (const auto slip = find_odd_space(source_, mark.line)) refuse(*slip);
  }

  void spend(const Extent& extent, const Mark& mark) {
    if (open_.size() + extent.depth > kMaxConfigDepth) {
      refuse(mark, fmt::format("nested more than {} deep, the limit", kMaxConfigDepth));
    }
    nodes_ += extent.nodes;
    copied_bytes_ += extent.bytes;
    if (nodes_ > kMaxConfigNodes || copied_bytes_ > kMaxCopiedBytes) {
      refuse(mark, fmt::format(
                       "with its aliases expanded, the file passes the limit of {} values or {} MB",
                       kMaxConfigNodes, kMaxCopiedBytes >> 20));
    }
  }

  Node copy_of(const Node& node, const Mark& mark) {
    spend(measure(node), mark);
    return node;
  }

  void open(Node node, YAML::anchor_t anchor) {
    spend({.nodes = 0}, node.mark);
    open_.push_back({.node = std::move(node), .anchor = anchor});
  }

  void close() {
    OpenNode done = std::move(open_.back());
    open_.pop_back();
    for (Node& merged : done.merges) {
      if (!merged.is_map()) diagnostics_.error(merged.mark, "<< merges only mappings");
      if (!merged.is_map()) continue;
      for (Node& entry : merged.children) {
        if (done.positions.try_emplace(entry.key).second) {
          done.node.children.push_back(std::move(entry));
        }
      }
    }
    add(std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    spend({}, node.mark);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = copy_of(node, node.mark);
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    OpenNode& parent = open_.back();
    if (parent.node.is_list()) {
      parent.node.children.push_back(std::move(node));
    } else if (!parent.key) {
      parent.key = std::move(node);
    } else {
      add_entry(parent, *parent.key, std::move(node));
      parent.key.reset();
    }
  }

  void add_entry(OpenNode& map, const Node& key, Node value) {
    if (!key.is_scalar()) {
      diagnostics_.error(key.mark, "a key must be text, not " + key.summary());
    } else if (key.text == "<<" && !key.quoted) {
      if (!value.is_list()) return map.merges.push_back(std::move(value));
      std::ranges::move(value.children, std::back_inserter(map.merges));
    } else {
      value.key = key.text;
      value.key_mark = key.mark;
      if (value.is_null()) value.mark = key.mark;  // yaml-cpp points at the next token.
      const auto [entry, is_new] = map.positions.try_emplace(key.text, map.node.children.size());
      if (is_new) return map.node.children.push_back(std::move(value));
      diagnostics_.warn(key.mark, fmt::format("'{}' is given twice; the last wins", key.text));
      map.node.children[entry->second] = std::move(value);
    }
  }

  std::shared_ptr<const Source> source_;
  Diagnostics& diagnostics_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  Node root_;
  size_t nodes_ = 0;
  size_t copied_bytes_ = 0;
  bool started_ = false;
};

// A guess at what lies behind one of yaml-cpp's terse messages.
std::string syntax_hint(const Mark& mark) {
  const std::vector<std::string_view> lines = split(mark.source->text, '\n');
  const size_t index = std::max(mark.line, 1) - 1;
  const std::string_view line = index < lines.size() ? lines[index] : "";
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return "indent with spaces, not tabs";
  }
  if (line.find("“") != std::string_view::npos) return "use straight quotes: \"";
  if (line.find("}/") != std::string_view::npos || line.find("}.") != std::string_view::npos) {
    return "text with a {PLACEHOLDER} needs quotes around it";
  }
  return "";
}

// yaml-cpp's scanner looks ahead over all open brackets before it reports the first, at a cost
// that a crafted file could make enormous.
void refuse_runaway_brackets(const std::shared_ptr<const Source>& source, TreeBuilder& builder) {
  constexpr int kFarTooDeep = 100'000;
  int depth = 0;
  int line = 1;
  for (const char letter : source->text) {
    line += letter == '\n' ? 1 : 0;
    depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
    if (depth > kFarTooDeep) {
      builder.refuse({source, line, 1},
                     fmt::format("nested more than {} deep, the limit", kMaxConfigDepth));
    }
  }
}

}  // namespace

Node parse_yaml(Source source, Diagnostics& diagnostics) {
  const auto shared = std::make_shared<const Source>(std::move(source));
  TreeBuilder builder(shared, diagnostics);
  refuse_runaway_brackets(shared, builder);
  std::istringstream stream(shared->text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const Mark mark = builder.place(error.mark);
    if (const auto slip = find_odd_space(shared, 1); slip && slip->mark.line <= mark.line) {
      builder.refuse(*slip);
    }
    builder.refuse(mark, "not valid YAML: " + error.msg, syntax_hint(mark));
  }
  Node root = builder.take_root();
  if (!root.mark.source) root.mark = {shared, 1, 1};
  return root;
}

Node parse_yaml(std::string text) {
  Diagnostics diagnostics;
  Node node = parse_yaml({"<built in>", std::move(text)}, diagnostics);
  diagnostics.settle();
  return node;
}

}  // namespace xtrain
