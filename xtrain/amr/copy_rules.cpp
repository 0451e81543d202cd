#include "xtrain/amr/copy_rules.h"

#include <algorithm>
#include <set>
#include "xtrain/amr/amr_readers.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/lemma_rules.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kUsualConcepts = 2;
constexpr size_t kMostEdits = 96;

// The edits that need no training data: the word in lower case, as it is, and as a quoted name.
const std::vector<std::string> kPlainEdits{lemma_rule("Word", "word"), lemma_rule("WORD", "WORD"),
                                           lemma_rule("WORD", "\"WORD\"")};

struct WordsAndValues {
  std::set<std::string> words;
  std::set<std::string> values;  // Concepts and constants.
};

void for_each_example(std::span<const InputFile> files,
                      const std::function<void(const WordsAndValues&)>& use) {
  for_each_graph(files, [&](const Graph& graph) {
    WordsAndValues example;
    for (std::string& word : split_amr_sentence(graph.metadata("snt").value_or("")))
      example.words.insert(std::move(word));
    for (const Triple& triple : triples_of(graph)) {
      if (triple.kind != Triple::Kind::relation && triple.role != "wiki")
        example.values.insert(triple.value);
    }
    use(example);
  });
}

// The word that begins most like the value, if any is near enough.
const std::string* likeliest_source(const std::string& value, const std::set<std::string>& words) {
  constexpr size_t kShortestStem = 3;
  const std::string wanted = to_lower(unquote(value));
  const std::string* best = nullptr;
  size_t longest = 0;
  for (const std::string& word : words) {
    const std::string own = to_lower(word);
    const size_t stem = std::ranges::mismatch(own, wanted).in1 - own.begin();
    if (stem <= longest || (stem < kShortestStem && own != wanted)) continue;
    longest = stem;
    best = &word;
  }
  return best;
}

// An edit counts once for each word that it is seen with.
std::vector<std::string> learn_edits(std::span<const InputFile> files) {
  std::set<std::pair<std::string, std::string>> seen;
  LabelSet::Counts counts;
  for_each_example(files, [&](const WordsAndValues& example) {
    for (const std::string& value : example.values) {
      const std::string* word = likeliest_source(value, example.words);
      if (word == nullptr || value.find('\t') != std::string::npos || value == "_") continue;
      const std::string edit = lemma_rule(*word, value);
      if (seen.emplace(edit, to_lower(*word)).second) ++counts[edit];
    }
  });
  std::vector<std::string> edits = kPlainEdits;
  for (const std::string& edit : edits) counts.erase(edit);
  std::ranges::move(LabelSet::by_frequency(counts, 2), std::back_inserter(edits));
  edits.resize(std::min(edits.size(), kMostEdits));
  return edits;
}

// Finds each word's usual concepts by Dice's coefficient over sentences, as lines of word, tab,
// concept.
std::vector<std::string> learn_usual_concepts(std::span<const InputFile> files) {
  constexpr double kLeastDice = 0.15;
  constexpr int64_t kFewestTogether = 3;
  std::unordered_map<std::string, int64_t> value_counts;
  std::map<std::string, std::pair<int64_t, std::unordered_map<std::string, int64_t>>> word_counts;
  for_each_example(files, [&](const WordsAndValues& example) {
    std::set<std::string> words;
    for (const std::string& word : example.words) words.insert(to_lower(word));
    for (const std::string& value : example.values) ++value_counts[value];
    for (const std::string& word : words) {
      auto& [count, together] = word_counts[word];
      ++count;
      for (const std::string& value : example.values) ++together[value];
    }
  });
  std::vector<std::string> lines;
  for (const auto& [word, counts] : word_counts) {
    std::vector<std::pair<double, std::string>> ranked;
    for (const auto& [value, together] : counts.second) {
      const double dice = 2.0 * static_cast<double>(together) /
                          static_cast<double>(counts.first + value_counts[value]);
      if (together >= kFewestTogether && dice >= kLeastDice) ranked.emplace_back(dice, value);
    }
    std::ranges::sort(ranked, std::greater());
    ranked.resize(std::min(ranked.size(), kUsualConcepts));
    for (const auto& [dice, value] : ranked) lines.push_back(fmt::format("{}\t{}", word, value));
  }
  return lines;
}

}  // namespace

CopyRules::CopyRules(std::span<const InputFile> train_files, Context& context)
    : edits_(context, "edits", [&] { return learn_edits(train_files); }) {
  const LabelSet usual(context, "usual_concepts",
                       [&] { return learn_usual_concepts(train_files); });
  for (const std::string& line : usual.labels()) {
    const size_t tab = line.find('\t');
    std::vector<std::string>& concepts = usual_[line.substr(0, tab)];
    // Fine-tuning may have found further ones.
    if (concepts.size() < kUsualConcepts) concepts.push_back(line.substr(tab + 1));
  }
}

Token CopyRules::way_count() const { return static_cast<Token>(kUsualConcepts) + edits_.size(); }

std::vector<CopyRules::Candidate> CopyRules::candidates_of(const std::string& word) const {
  std::vector<Candidate> candidates;
  const auto add = [&](const std::string& text, Token way) {
    const bool is_new = std::ranges::find(candidates, text, &Candidate::text) == candidates.end();
    if (is_new && (is_plain_symbol(text) || is_quoted(text))) candidates.push_back({text, way});
  };
  if (const auto usual = usual_.find(to_lower(word)); usual != usual_.end()) {
    for (Token way = 0; const std::string& text : usual->second) add(text, way++);
  }
  for (Token edit = 0; edit < edits_.size(); ++edit) {
    if (const auto text = apply_lemma_rule(edits_[edit], word))
      add(*text, static_cast<Token>(kUsualConcepts) + edit);
  }
  return candidates;
}

}  // namespace xtrain
