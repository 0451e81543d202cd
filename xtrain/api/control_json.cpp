#include "xtrain/api/control_json.h"
#include "xtrain/base/error.h"

namespace xtrain {
namespace {

template <class Field>
std::optional<Field> control_field(const nlohmann::json& request, const char* name) {
  const auto found = request.find(name);
  if (found == request.end() || found->is_null()) return std::nullopt;
  const auto expect = [&](bool is_so, std::string_view kind) {
    if (!is_so) throw InputError("'{}' must be {}", name, kind);
  };
  if constexpr (std::is_same_v<Field, bool>) {
    expect(found->is_boolean(), "true or false");
  } else if constexpr (std::is_same_v<Field, std::string>) {
    expect(found->is_string(), "a string");
  } else if constexpr (std::is_integral_v<Field>) {
    expect(found->is_number_integer() && std::abs(found->get<double>()) <=
                                             static_cast<double>(std::numeric_limits<Field>::max()),
           "a whole number");
  } else {
    expect(found->is_number(), "a number");
  }
  return found->get<Field>();
}

Glossary glossary_from_json(const nlohmann::json& terms) {
  constexpr std::string_view kShape = "'glossary' must map each term to a string or a list of them";
  if (!terms.is_object()) throw InputError("{}", kShape);
  std::vector<Glossary::Entry> entries;
  for (const auto& [term, translations] : terms.items()) {
    if (translations.is_object() || translations.empty()) throw InputError("{}", kShape);
    // A lone string is a range of itself.
    for (const nlohmann::json& translation : translations) {
      if (!translation.is_string()) throw InputError("{}", kShape);
      entries.emplace_back(term, translation);
    }
  }
  return Glossary(entries);
}

}  // namespace

std::optional<Sampling> sampling_if_any(std::optional<double> temperature, std::optional<int> top_k,
                                        std::optional<double> top_p) {
  if (!temperature && !top_k && !top_p) return std::nullopt;
  return Sampling{temperature.value_or(1), top_k, top_p};
}

OutputControl control_from_json(const nlohmann::json& request) {
  OutputControl control{
      .sampling = sampling_if_any(control_field<double>(request, "temperature"),
                                  control_field<int>(request, "top_k"),
                                  control_field<double>(request, "top_p")),
      .seed = control_field<int64_t>(request, "seed"),
      .no_repeat_ngram_size = control_field<int>(request, "no_repeat_ngram_size"),
      .token_scores = control_field<bool>(request, "token_scores").value_or(false),
      .alignments = control_field<bool>(request, "alignments").value_or(false),
      .annotation = {.keep_given = control_field<bool>(request, "keep_given").value_or(false),
                     .confidence = control_field<bool>(request, "confidence").value_or(false),
                     .token_ranges = control_field<bool>(request, "token_ranges").value_or(false),
                     .treebank = control_field<std::string>(request, "treebank")}};
  if (const auto terms = request.find("glossary"); terms != request.end() && !terms->is_null())
    control.glossary = glossary_from_json(*terms);
  control.check();
  return control;
}

void add_prefix_from_json(const nlohmann::json& request, std::span<Value> values) {
  const std::optional<std::string> prefix = control_field<std::string>(request, "prefix");
  if (!prefix) return;
  constexpr size_t kLongestSharedPrefix = 4096;  // Each input gets a copy.
  if (prefix->size() > kLongestSharedPrefix)
    throw InputError("'prefix' is over the limit of {} bytes", kLongestSharedPrefix);
  for (Value& value : values) {
    auto* text = std::get_if<Text>(&value);
    if (text == nullptr) throw InputError("'prefix' is for inputs that are text");
    if (text->prefix.empty()) text->prefix = *prefix;
  }
}

}  // namespace xtrain
