#pragma once

#include "xtrain/search/constraint.h"

namespace xtrain {

class AmrConstraint final : public Constraint {
 public:
  struct Args {};
  static constexpr auto spec = component<Constraint>(
      "AmrConstraint",
      "Allows only the tokens of one connected graph, as an `!AmrReader` spells them, in which "
      "each "
      "pointer is defined before it is used. It closes the graph before the limit of length.");

  std::vector<std::unique_ptr<State>> start(
      const Reader& reader, std::span<const std::vector<std::string>> extra_tokens) const override;
  size_t shortest_output() const override;
};

}  // namespace xtrain
