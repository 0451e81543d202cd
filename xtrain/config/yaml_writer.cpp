#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

void emit(YAML::Emitter& out, const Node& node) {
  if (!node.tag.empty()) out << YAML::LocalTag(node.tag);
  if (node.is_null()) {
    out << YAML::Null;
  } else if (node.is_scalar()) {
    if (node.quoted) out << YAML::DoubleQuoted;
    out << (node.saved_text.empty() ? node.text : node.saved_text);
  } else {
    const bool flat = node.is_list() && std::ranges::all_of(node.children, &Node::is_scalar);
    if (flat || node.is_ref() || node.children.empty()) out << YAML::Flow;
    out << (node.is_list() ? YAML::BeginSeq : YAML::BeginMap);
    for (const Node& child : node.children) {
      if (node.is_map()) out << YAML::Key << child.key << YAML::Value;
      emit(out, child);
    }
    out << (node.is_list() ? YAML::EndSeq : YAML::EndMap);
  }
}

std::string write_in_style(const Node& node, YAML::EMITTER_MANIP style) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  out.SetMapFormat(style);
  out.SetSeqFormat(style);
  emit(out, node);
  return out.c_str();
}

}  // namespace

std::string write_yaml(const Node& node) { return write_in_style(node, YAML::Block) + "\n"; }

std::string write_flow_yaml(const Node& node) { return write_in_style(node, YAML::Flow); }

}  // namespace xtrain
