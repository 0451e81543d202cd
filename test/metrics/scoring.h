#pragma once

#include <string>
#include <vector>

#include "xtrain/base/random.h"
#include "xtrain/config/resolve.h"
#include "xtrain/metrics/evaluator.h"

namespace xtrain::scoring {

using Lines = std::vector<std::string>;
using References = std::vector<Lines>;

inline const Registry& registry() {
  static const Registry kRegistry = [] {
    Registry registry;
    register_metrics(registry);
    return registry;
  }();
  return kRegistry;
}

// `evaluator` is a short name or YAML.
inline std::shared_ptr<Evaluator> build_evaluator(const std::string& evaluator) {
  const Node* named = registry().find_short_name(Evaluator::kind, evaluator);
  Context context;
  return context.build(
      load_component<Evaluator>(named ? *named : parse_yaml(evaluator), registry()));
}

inline Score score(const std::string& evaluator, const Lines& hypotheses,
                   const References& references) {
  return build_evaluator(evaluator)->evaluate(hypotheses, references);
}

// Of one line.
inline double value(const std::string& evaluator, const std::string& hypothesis,
                    const Lines& references) {
  return score(evaluator, {hypothesis}, {references}).value;
}

// Few letters, so that repeats are common.
inline std::u32string random_symbols(Random& random, size_t longest) {
  std::u32string symbols(random.below(longest + 1), 0);
  for (char32_t& symbol : symbols) symbol = U'a' + random.below(3);
  return symbols;
}

// The figures that tests expect for these lines come from sacreBLEU 2.6.0.
inline const Lines kOutput{"The baker sold 1,250 rolls (all rye) by 9.30 a.m.",
                           "“Nobody’s home,” said the well-fed cat &amp; left.",
                           "我们明天去 Oslo，票价是€45。"};
inline const References kTwoReferences{
    {"The baker had sold 1,250 rolls (all rye) by 9.30.",
     "By 9.30 a.m. the baker sold 1,250 rye rolls."},
    {"“Nobody’s at home,” said The well-fed cat & left.",
     "The fat cat said that nobody was home, and left."},
    {"我们后天去 Oslo，票价是€45。", "明天我们去奥斯陆，票价45欧元。"}};
inline const References kOneReference{
    {kTwoReferences[0][0]}, {kTwoReferences[1][0]}, {kTwoReferences[2][0]}};

}  // namespace xtrain::scoring
