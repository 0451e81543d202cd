#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/data/components.h"
#include "xtrain/data/reader.h"

namespace xtrain::test {

inline std::string written(const Reader& reader, const Tokens& ids) {
  return reader.decode(TokenSpan(ids).first(ids.size() - 1));
}

// As the target reader of a run that is about to be trained on `file`.
inline std::shared_ptr<Reader> taught_reader(const std::string& yaml, const Path& file,
                                             void (*add_readers)(Registry&) = register_data) {
  const Registry registry = registry_of({add_readers});
  const Child<Reader> child = load_component<Reader>(parse_yaml(yaml), registry);
  Context context;
  context.set_training_files({{child.blueprint().get(), {{file, child.blueprint(), true}}}});
  std::shared_ptr<Reader> reader;
  log_of([&] { reader = context.build(child); });
  return reader;
}

}  // namespace xtrain::test
