#include "xtrain/starter/annotated_corpus.h"

#include <algorithm>
#include "xtrain/base/strings.h"

namespace xtrain::starter {

AnnotatedCorpus::AnnotatedCorpus(const Brief& brief)
    : format(AnnotationFormat::find(brief.task, brief.train.at(0))),
      preparation{.trees = format.kind == AnnotationFormat::Kind::trees} {
  constexpr size_t kFewestSentences = 10;
  constexpr size_t kLargestDevSet = 1000;
  if (brief.dev.size() > 1 || brief.test.size() > 1)
    throw InputError("--dev and --test each take one file of annotated sentences");
  const auto read = [&](const Path& file) {
    const auto check = [&](const std::string& record) { format.parse(record).enhanced_arcs(); };
    std::vector<std::string> records =
        PrepareTreebank({.train = {{file}}, .trees = preparation.trees}).splits(check).train;
    if (records.empty()) throw InputError("{} holds no sentence", file.string());
    return records;
  };
  size_t sentences = 0;
  for (const Path& file : brief.train) {
    sentences += read(file).size();
    preparation.train.push_back({file});
  }
  for (const Path& file : brief.related) {
    read(file);
    preparation.related.push_back({file});
  }
  if (sentences < kFewestSentences) {
    throw InputError("{} has {} to train on, and a model needs at least {}",
                     brief.train[0].string(), count_of(sentences, "sentence"), kFewestSentences);
  }
  if (brief.dev.empty())
    preparation.dev_size = static_cast<int>(std::clamp<size_t>(sentences / 12, 2, kLargestDevSet));
  sets = PrepareTreebank(preparation).splits();
  if (!brief.dev.empty()) sets.dev = read(brief.dev[0]);
  if (!brief.test.empty()) test = read(brief.test[0]);
}

std::vector<std::string> AnnotatedCorpus::all_training() const {
  std::vector<std::string> records = sets.train;
  records.insert(records.end(), sets.related.begin(), sets.related.end());
  return records;
}

}  // namespace xtrain::starter
