#include "xtrain/models/training_pairs.h"

#include "xtrain/data/reader.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

TextPairs training_pairs(const Context& context, size_t limit) {
  TextPairs pairs;
  for (const TrainingFile& file : context.training_files()) {
    if (file.source.empty()) continue;
    LineReader sources(file.source);
    LineReader targets(file.path);
    // Training itself reports files of different length.
    for (std::string source, target;
         pairs.sources.size() < limit && sources.next(source) && targets.next(target);) {
      pairs.sources.push_back(with_tag(file.tag, source));
      pairs.targets.push_back(target);
    }
  }
  if (pairs.sources.empty()) {
    throw InputError(
        "{} learns from its training pairs as it is built, but has none. They must be there before "
        "training starts, so no reload_command can make them",
        context.path());
  }
  return pairs;
}

}  // namespace xtrain
