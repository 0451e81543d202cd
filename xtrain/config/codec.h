#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/config/child.h"
#include "xtrain/config/loader.h"
#include "xtrain/config/yaml.h"

namespace xtrain {

// A file that must exist, unless the experiment itself makes it. Loading does not open it.
struct InputFile {
  Path path;
};

// A folder whose files are read, with the same rules as an InputFile.
struct InputFolder {
  Path path;
};

// A file, or a folder of files, that the experiment makes.
struct OutputFile {
  Path path;
};

// Reads, writes and describes one type of value. On a mistake, `read` reports it to the loader and
// returns a dummy value, so that the other mistakes are found too.
template <class Value>
struct Codec;

template <>
struct Codec<bool> {
  static ValueType type() { return {ValueType::Kind::boolean}; }
  static bool read(const Node& node, Loader& loader) { return loader.read_boolean(node); }
  static Node write(bool value) { return Node::scalar(value ? "true" : "false"); }
};

template <std::signed_integral Integer>
struct Codec<Integer> {
  static ValueType type() { return {ValueType::Kind::integer}; }
  static Integer read(const Node& node, Loader& loader) {
    return static_cast<Integer>(loader.read_integer(node, std::numeric_limits<Integer>::max()));
  }
  static Node write(Integer value) { return Node::scalar(std::to_string(value)); }
};

template <>
struct Codec<double> {
  static ValueType type() { return {ValueType::Kind::number}; }
  static double read(const Node& node, Loader& loader) { return loader.read_number(node); }
  static Node write(double value) { return Node::scalar(fmt::to_string(value)); }
};

template <>
struct Codec<std::string> {
  static ValueType type() { return {ValueType::Kind::text}; }
  static std::string read(const Node& node, Loader& loader) { return loader.read_text(node); }
  static Node write(const std::string& value) { return Node::scalar(value, value.empty()); }
};

template <class Named>
  requires std::same_as<Named, InputFile> || std::same_as<Named, InputFolder> ||
           std::same_as<Named, OutputFile>
struct Codec<Named> {
  static ValueType type() {
    return {.kind = ValueType::Kind::file, .is_output = std::same_as<Named, OutputFile>};
  }
  static Named read(const Node& node, Loader& loader) {
    if (std::same_as<Named, InputFolder>) return {loader.read_input_folder(node)};
    return {loader.read_file_name(node, std::same_as<Named, InputFile>)};
  }
  static Node write(const Named& file) {
    return file.path.empty() ? Node{} : Node::scalar(file.path.string());
  }
};

// An enum whose values count from 0 names them beside its definition:
//
//   constexpr auto names_of(Activation) { return std::array{"relu", "gelu"}; }
template <class Enum>
  requires std::is_enum_v<Enum>
struct Codec<Enum> {
  static constexpr auto kNames = names_of(Enum{});

  static ValueType type() { return {ValueType::Kind::choice, {kNames.begin(), kNames.end()}}; }
  static Enum read(const Node& node, Loader& loader) {
    return static_cast<Enum>(loader.read_choice(node, type().choices));
  }
  static Node write(Enum value) { return Node::scalar(kNames.at(static_cast<size_t>(value))); }
};

template <class Value>
struct Codec<std::optional<Value>> {
  static ValueType type() {
    ValueType type = Codec<Value>::type();
    type.nullable = true;
    return type;
  }
  static std::optional<Value> read(const Node& node, Loader& loader) {
    if (node.is_null()) return std::nullopt;
    return Codec<Value>::read(node, loader);
  }
  static Node write(const std::optional<Value>& value) {
    return value ? Codec<Value>::write(*value) : Node{};
  }
};

// A single value stands for a list of one, and null for an empty list.
template <class Item>
struct Codec<std::vector<Item>> {
  static ValueType type() {
    ValueType type = Codec<Item>::type();
    type.is_list = type.nullable = true;
    return type;
  }
  static std::vector<Item> read(const Node& node, Loader& loader) {
    std::vector<Item> items;
    loader.read_items(node,
                      [&](const Node& item) { items.push_back(Codec<Item>::read(item, loader)); });
    return items;
  }
  static Node write(const std::vector<Item>& items) {
    Node list = Node::list();
    for (const Item& item : items) list.children.push_back(Codec<Item>::write(item));
    return list;
  }
};

template <>
struct Codec<std::map<std::string, std::string>> {
  using Map = std::map<std::string, std::string>;

  static ValueType type() { return {.kind = ValueType::Kind::mapping, .nullable = true}; }
  static Map read(const Node& node, Loader& loader) { return loader.read_mapping(node); }
  static Node write(const Map& entries) {
    Node map = Node::map();
    for (const auto& [key, text] : entries) map.set(key, Node::scalar(text));
    return map;
  }
};

// A child without a default may be null.
template <class Interface>
struct Codec<Child<Interface>> {
  static ValueType type() {
    return {.kind = ValueType::Kind::component, .interface = Interface::kind};
  }
  static Child<Interface> read(const Node& node, Loader& loader) {
    return Child<Interface>(loader.read_component(node, Interface::kind));
  }
  static Node write(const Child<Interface>& child) {
    if (child.draft()) return *child.draft();
    return child.default_yaml().empty() ? Node{} : parse_yaml(std::string(child.default_yaml()));
  }
};

}  // namespace xtrain
