#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/config/component.h"

namespace xtrain {

// Turns a model's space-joined tokens into text.
class OutputProcessor : public Component {
 public:
  static constexpr std::string_view kind = "output processor";

  virtual std::string process(std::string_view tokens) const = 0;
};

using OutputProcessors = std::vector<std::shared_ptr<OutputProcessor>>;

std::string process_output(const OutputProcessors& processors, std::string tokens);

void register_output_processors(Registry& registry);

}  // namespace xtrain
