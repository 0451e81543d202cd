#include <nlohmann/json.hpp>

#include "xtrain/base/strings.h"
#include "xtrain/config/describe.h"
#include "xtrain/config/registry.h"

namespace xtrain {
namespace {

using Schema = nlohmann::ordered_json;

Schema link_to(std::string_view definition) {
  return {{"$ref", "#/definitions/" + replace_all(definition, " ", "_")}};
}

Schema of_type(std::string_view type) { return {{"type", type}}; }

Schema with_key(std::string_view key) {
  return {{"type", "object"}, {"required", Schema::array({key})}};
}
Schema any_of(Schema choices) { return {{"anyOf", std::move(choices)}}; }

Schema item_schema(const ArgInfo& arg) {
  using Kind = ValueType::Kind;
  if (arg.type.kind == Kind::component) return link_to(arg.type.interface);
  if (arg.type.kind == Kind::choice) return {{"enum", arg.type.choices}};
  if (arg.type.kind == Kind::boolean) return of_type("boolean");
  if (arg.type.kind == Kind::mapping) return of_type("object");
  if (arg.type.kind == Kind::text) {
    return {{"type", Schema::array({"string", "number", "boolean"})}};
  }
  if (arg.type.kind == Kind::file) return of_type("string");
  Schema number = of_type(arg.type.kind == Kind::integer ? "integer" : "number");
  const ArgRules& rules = arg.rules;
  for (const auto& [keyword, bound] :
       {std::pair("minimum", rules.at_least), std::pair("exclusiveMinimum", rules.above),
        std::pair("maximum", rules.at_most), std::pair("exclusiveMaximum", rules.below)}) {
    if (bound) number[keyword] = *bound;
  }
  return number;
}

Schema default_as_json(const ArgInfo& arg) {
  const std::string& text = arg.default_value.text;
  using Kind = ValueType::Kind;
  const bool is_literal = arg.type.kind == Kind::boolean || arg.type.kind == Kind::integer ||
                          arg.type.kind == Kind::number;
  return is_literal ? Schema::parse(text) : Schema(text);
}

Schema argument_schema(const ArgInfo& arg) {
  Schema choices = Schema::array({item_schema(arg), link_to("indirect")});
  if (arg.type.is_list) {
    choices.push_back({{"type", "array"}, {"items", any_of(choices)}});
    choices.push_back(link_to("Repeat"));
  }
  if (arg.type.nullable) choices.push_back(of_type("null"));
  Schema schema{{"description", arg.rules.help}, {"anyOf", choices}};
  if (arg.default_value.is_scalar() && !arg.rules.required && arg.rules.default_path().empty()) {
    schema["default"] = default_as_json(arg);
  }
  return schema;
}

// Nothing is `required`: kwargs, a merge or a shared width may supply any argument.
Schema component_schema(const ComponentType& type) {
  Schema properties{{"kwargs", of_type("object")}};
  for (const ArgInfo& arg : type.args) properties[arg.rules.name] = argument_schema(arg);
  for (const Renamed& renamed : type.renamed) properties[renamed.old_name] = {{"deprecated", true}};
  for (const Retired& retired : type.retired) properties[retired.name] = {{"deprecated", true}};
  return {{"title", "!" + type.tag},
          {"description", type.help},
          {"type", "object"},
          {"properties", properties},
          {"patternProperties", {{"^(_|<<$)", true}}},
          {"additionalProperties", false}};
}

}  // namespace

std::string write_schema(const Registry& registry, std::string_view root_tag) {
  Schema definitions;
  definitions["indirect"] = {
      {"description",
       "A !Ref, !LoadSerialized or !RandomParam, or text that becomes a value: a placeholder, or "
       "1e-3 in YAML 1.1."},
      {"anyOf", Schema::array({of_type("string"), with_key("path"), with_key("name"),
                               with_key("filename"), with_key("values")})}};
  definitions["Repeat"] = {{"type", "object"}, {"required", Schema::array({"times", "content"})}};
  for (const auto& [tag, type] : registry.types()) {
    definitions[tag] = component_schema(type);
    // JSON Schema cannot see YAML tags, so a child may be any component of its interface.
    for (const std::string_view interface : {type.interface, type.second_interface}) {
      if (!interface.empty()) {
        definitions[replace_all(interface, " ", "_")]["anyOf"].push_back(link_to(tag));
      }
    }
  }
  const Schema root = any_of(Schema::array({link_to(root_tag), with_key("filename")}));
  const Schema layouts = Schema::array(
      {root,
       {{"type", "array"}, {"items", root}},
       {{"type", "object"}, {"properties", {{"defaults", true}}}, {"additionalProperties", root}}});
  const Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "xtrain experiment file"},
                      {"anyOf", layouts},
                      {"definitions", definitions}};
  return schema.dump(2) + "\n";
}

}  // namespace xtrain
