// xtrain-fuzz TARGET CORPUS_FOLDER [libFuzzer's options]. The target's samples seed the folder.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "test/fuzz/targets.h"
#include "xtrain/base/files.h"
#include "xtrain/base/log.h"

namespace {

const xtrain::test::FuzzTarget* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto& targets = xtrain::test::fuzz_targets();
  const auto found =
      std::ranges::find(targets, *argc > 2 ? (*argv)[1] : "", &xtrain::test::FuzzTarget::name);
  if (found == targets.end()) {
    xtrain::log::info("usage: xtrain-fuzz TARGET CORPUS_FOLDER [-max_total_time=60 ...]");
    for (const auto& known : targets) xtrain::log::info("  {}", known.name);
    std::exit(2);
  }
  target = &*found;
  for (int i = 0; const std::string& sample : target->samples()) {
    xtrain::save_file(xtrain::Path((*argv)[2]) / fmt::format("sample-{}", i++), sample);
  }
  (*argv)[1] = (*argv)[0];
  ++*argv;
  --*argc;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  target->accepts({bytes, bytes + size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
