#include "xtrain/data/components.h"

#include "xtrain/data/batcher.h"
#include "xtrain/data/corpus.h"
#include "xtrain/data/output_processors.h"
#include "xtrain/data/reader.h"

namespace xtrain {

void register_data(Registry& registry) {
  register_batchers(registry);
  register_output_processors(registry);
  register_readers(registry);
  registry.add<Corpus>();
}

}  // namespace xtrain
