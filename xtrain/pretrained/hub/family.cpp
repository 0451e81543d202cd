#include "xtrain/pretrained/hub/family.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "xtrain/base/error.h"

namespace xtrain::hub {

const Family& family_of(std::string_view model_type, const std::string& source) {
  static const std::vector<Family> kFamilies = [] {
    std::vector<Family> all = encoder_families();
    std::ranges::move(translator_families(), std::back_inserter(all));
    return all;
  }();
  const auto found = std::ranges::find(kFamilies, model_type, &Family::model_type);
  if (found != kFamilies.end()) return *found;
  std::vector<std::string> others;
  for (const Family& family : kFamilies) others.push_back(family.model_type);
  others.pop_back();
  throw InputError("{} has the model_type '{}', which xtrain cannot run. It runs {} and {}", source,
                   model_type, fmt::join(others, ", "), kFamilies.back().model_type);
}

}  // namespace xtrain::hub
