#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"

namespace xtrain {

// Named values that are being saved or restored. Arrays are views, never copies.
struct StateTable {
  std::map<std::string, std::string> values;
  std::map<std::string, std::span<const float>> arrays;
  // Arrays that must first be copied from a device. A view lasts as long as its function.
  std::map<std::string, std::function<std::span<const float>()>> device_arrays{};
};

// Saves or restores an object's fields. One function lists them for both directions, so that the
// two cannot disagree:
//
//   void exchange(const State& state) override { state.field("misses", misses_); }
class State {
 public:
  static State saving_to(StateTable& table) { return {table, false, ""}; }
  static State restoring_from(StateTable& table) { return {table, true, ""}; }

  bool restoring() const { return restoring_; }
  State within(std::string_view name) const { return {*table_, restoring_, key(name) + "/"}; }
  // Whether anything was saved under this state's prefix.
  bool empty() const;

  void field(std::string_view name, std::string& text) const;
  void field(std::string_view name, std::span<float> array) const;
  // Saves an array that lies on a device. `fetch` copies it only when the state is written.
  void device_field(std::string_view name, std::function<std::span<const float>()> fetch) const {
    table_->device_arrays[key(name)] = std::move(fetch);
  }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void field(std::string_view name, Number& number) const {
    // fmt prints the shortest text that reads back as the same number.
    using Stored = std::conditional_t<std::is_same_v<Number, bool>, int, Number>;
    std::string text = fmt::to_string(static_cast<Stored>(number));
    field(name, text);
    const std::optional<Stored> parsed = parse_number<Stored>(text);
    if (!parsed) throw Error("the saved state holds '{}' for {}", text, key(name));
    number = static_cast<Number>(*parsed);
  }

  template <class Value>
  void field(std::string_view name, std::optional<Value>& value) const {
    if (restoring_) {
      value = table_->values.contains(key(name)) ? std::optional(Value{}) : std::nullopt;
    }
    if (value) field(name, *value);
  }

 private:
  State(StateTable& table, bool restoring, std::string prefix)
      : table_(&table), restoring_(restoring), prefix_(std::move(prefix)) {}

  std::string key(std::string_view name) const { return prefix_ + std::string(name); }

  StateTable* table_;
  bool restoring_;
  std::string prefix_;
};

// An object whose state is saved with a run, and restored when the run resumes.
class Stateful {
 public:
  virtual ~Stateful() = default;
  virtual void exchange(const State& state) = 0;
};

}  // namespace xtrain
