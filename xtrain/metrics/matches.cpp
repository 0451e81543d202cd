#include "xtrain/metrics/matches.h"

#include <fmt/format.h>

namespace xtrain {

std::string Matches::describe() const {
  return fmt::format("P {:.2f}% = {} / {}, R {:.2f}% = {} / {}", 100 * precision(), correct,
                     in_output, 100 * recall(), correct, in_reference);
}

}  // namespace xtrain
