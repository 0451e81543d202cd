#include "xtrain/base/state.h"

#include <algorithm>

namespace xtrain {

bool State::empty() const {
  const auto has_prefix = [&](const auto& entries) {
    const auto first = entries.lower_bound(prefix_);
    return first != entries.end() && first->first.starts_with(prefix_);
  };
  return !has_prefix(table_->values) && !has_prefix(table_->arrays);
}

void State::field(std::string_view name, std::string& text) const {
  if (!restoring_) {
    table_->values[key(name)] = text;
    return;
  }
  const auto found = table_->values.find(key(name));
  if (found == table_->values.end()) throw Error("the saved state has no {}", key(name));
  text = found->second;
}

void State::field(std::string_view name, std::span<float> array) const {
  if (!restoring_) {
    table_->arrays[key(name)] = array;
    return;
  }
  const auto found = table_->arrays.find(key(name));
  if (found == table_->arrays.end() || found->second.size() != array.size()) {
    throw Error("the saved state has no {} of {} numbers", key(name), array.size());
  }
  std::ranges::copy(found->second, array.begin());
}

}  // namespace xtrain
