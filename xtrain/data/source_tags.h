#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "xtrain/data/inputs.h"

namespace xtrain {

// The `src_tag` of each corpus that a model was trained on, and of those of its ancestors.
struct SourceTags {
  std::set<std::string> tags{};
  bool has_untagged = false;  // Some corpus had none.
  bool has_unknown = false;   // An ancestor's corpora are not known.

  void add(const SourceTags& other);

  // Throws an InputError for a tag that the model was not trained with, and for a line without one
  // where all had one. A line may begin with its own. `option` is what gives the tag.
  void expect_fit(const std::optional<std::string>& tag, const Inputs& inputs,
                  std::string_view option) const;
};

}  // namespace xtrain
