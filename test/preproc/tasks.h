#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/preproc/preproc.h"

namespace xtrain::test {

inline const Registry& preproc_registry() {
  static const Registry kRegistry = registry_of({register_preprocessing});
  return kRegistry;
}

// Runs tasks in a folder of its own.
class Preproc : public testing::Test {
 protected:
  void SetUp() override { current_path(scratch.path()); }
  void TearDown() override { current_path(before_); }

  static void run(const std::string& yaml, bool overwrite = false) {
    build<PreprocTask>(yaml, preproc_registry())->run(overwrite);
  }

  static std::string refusal(const std::string& yaml) {
    return error_of([&] { run(yaml); });
  }

  const Scratch scratch;

 private:
  Path before_ = std::filesystem::current_path();
};

}  // namespace xtrain::test
