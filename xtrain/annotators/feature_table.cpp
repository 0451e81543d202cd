#include "xtrain/annotators/feature_table.h"

#include <algorithm>
#include <cmath>
#include "xtrain/nn/bags.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

void FeatureCounts::add_place(const FeatureBags& bags) {
  std::vector<uint64_t> own = bags.hashes;
  std::ranges::sort(own);
  own.erase(std::ranges::unique(own).begin(), own.end());
  for (const uint64_t hash : own) ++counts_[hash];
}

std::vector<std::string> FeatureCounts::commonest(int64_t fewest_places, size_t most) const {
  std::vector<std::pair<int64_t, uint64_t>> ranked;
  for (const auto& [hash, count] : counts_) {
    if (count >= fewest_places) ranked.emplace_back(count, hash);
  }
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), most));
  std::vector<std::string> names;
  for (const auto& [count, hash] : ranked) names.push_back(fmt::format("{:x}", hash));
  return names;
}

// The first row is spare, so that the table is never empty. The vectors start small, since a rare
// feature's would otherwise stay mostly noise.
FeatureTable::FeatureTable(ParameterGroup& group, Context& context, const std::string& name,
                           int64_t dim, const std::function<std::vector<std::string>()>& learn) {
  const LabelSet names(context, name, learn);
  for (Token id = 0; id < names.size(); ++id)
    rows_.emplace(std::strtoull(names[id].c_str(), nullptr, 16), id + 1);
  table_ = group.declare(name, {names.size() + 1, dim},
                         {.spread = std::sqrt(0.03 / static_cast<double>(dim))});
}

Tensor FeatureTable::embed(const FeatureBags& bags, std::span<const uint32_t> keys, double dropout,
                           Pass& pass) const {
  if (!pass.is_training()) dropout = 0;
  const Random random = dropout > 0 ? pass.draw() : Random();
  ops::Bags known;
  for (size_t begin = 0, bag = 0; bag < bags.ends.size(); begin = bags.ends[bag++]) {
    Random chance = random.fork(dropout > 0 ? keys[bag] : 0);
    for (size_t i = begin; i < bags.ends[bag]; ++i) {
      const auto row = rows_.find(bags.hashes[i]);
      if (row != rows_.end() && chance.uniform() >= dropout) known.ids.push_back(row->second);
    }
    const auto size = static_cast<double>(std::max<size_t>(1, bags.ends[bag] - begin));
    known.end_bag(static_cast<float>(std::sqrt(static_cast<double>(dim()) / size) / (1 - dropout)));
  }
  return ops::sum_bags(table_, known);
}

}  // namespace xtrain
