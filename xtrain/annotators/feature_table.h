#pragma once

#include <functional>
#include <unordered_map>
#include "xtrain/nn/packing.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/text/token.h"

namespace xtrain {

// The hash of a discrete fact, such as `Feature("suffix").with("ing")`. Saved models hold these
// hashes, so the function must not change.
class Feature {
 public:
  constexpr explicit Feature(std::string_view kind) { *this = with(kind); }

  constexpr Feature with(uint64_t number) const {
    Feature longer = *this;
    longer.hash_ = (hash_ ^ (hash_ >> 29) ^ (number + 1)) * 0x9e3779b97f4a7c15;
    return longer;
  }
  constexpr Feature with(std::string_view text) const {
    Feature longer = with(text.size());
    for (const char byte : text) longer = longer.with(static_cast<unsigned char>(byte));
    return longer;
  }
  constexpr Feature with(std::u32string_view text) const {
    Feature longer = *this;
    for (const char32_t character : text) longer = longer.with(character);
    return longer;
  }
  constexpr uint64_t hash() const { return hash_; }

 private:
  uint64_t hash_ = 0;
};

// The features of each of some rows.
struct FeatureBags {
  void add(Feature feature) { hashes.push_back(feature.hash()); }
  void end_bag() { ends.push_back(hashes.size()); }

  std::vector<uint64_t> hashes;
  std::vector<size_t> ends;
};

// Counts in how many places each feature occurs. A place is whatever makes it worth learning when
// it recurs: a distinct word, say, or a sentence.
class FeatureCounts {
 public:
  void add_place(const FeatureBags& bags);
  // The `most` commonest of those that occur in `fewest_places`, in hexadecimal.
  std::vector<std::string> commonest(int64_t fewest_places, size_t most) const;

 private:
  std::unordered_map<uint64_t, int64_t> counts_;
};

// A vector for each feature that training showed often enough. Other features add nothing, whereas
// in a hashed table they would add the vector of an unrelated one.
class FeatureTable {
 public:
  // The features are kept with the model under `name`, and `learn` gives them as commonest() does.
  FeatureTable(ParameterGroup& group, Context& context, const std::string& name, int64_t dim,
               const std::function<std::vector<std::string>()>& learn);

  int64_t dim() const { return table_.size(1); }
  // [bags, dim]: the sum of each bag's vectors over the root of its size. Training leaves out each
  // feature with the chance `dropout`, decided by the bag's key.
  Tensor embed(const FeatureBags& bags, std::span<const uint32_t> keys, double dropout,
               Pass& pass) const;

 private:
  std::unordered_map<uint64_t, Token> rows_;
  Tensor table_;
};

}  // namespace xtrain
