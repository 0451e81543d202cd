#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/search/output_control.h"
#include "xtrain/search/result.h"

namespace xtrain {

class Registry;

// Of the weights in matrix products. int8 is faster, changes a few outputs, and needs the CPU.
enum class WeightPrecision : uint8_t { float32, int8 };

struct LoadOptions {
  // Of a run with several training tasks, the one whose model to load: a name, or a number from 0.
  std::optional<std::string> task{};
  // Changes to the saved config, such as "model.inference.search_strategy.beam_size=1".
  std::vector<std::string> settings{};
  std::string device = "cpu";  // Or cuda, or cuda:N.
  WeightPrecision precision = WeightPrecision::float32;
  // How many threads work on each call. Without it, as many as OpenMP gives the calling thread.
  std::optional<int> threads{};
};

struct PredictOptions {
  // Put before each source, as a corpus's src_tag was.
  std::optional<std::string> src_tag{};

  // For values that come in several calls: how many came before. max_num_sents counts them, and
  // samples depend on them.
  int64_t first_index = 0;

  // What errors call things, so that a front end can speak of its own flags.
  struct Names {
    std::string_view src_tag = "src_tag";
    std::string_view files = "the input";
  } names{};
  OutputControl control{};
  // For files: what each line's translation must begin with. A Text has its own.
  std::function<std::string(int64_t index)> prefix_of{};
};

// A saved model, ready to translate, tag, parse or score.
//
// It owns its weights, their precision and their device, and does not change once it is loaded.
// Copies share all that. Any thread may call it at any time: calls run side by side if the model
// and its search can, and else take turns. It leaves the process as it found it, with its signals,
// allocator and threads, and writes only warnings and notes, to standard error.
//
// A fault in the input or the model is an InputError.
class Predictor {
 public:
  static Predictor load(const Path& model_file, const LoadOptions& options = {});
  // For a model with components of a plugin.
  static Predictor load(const Path& model_file, const LoadOptions& options,
                        const Registry& registry);

  OutputKind output_kind() const;
  Abilities abilities() const;
  // The max_num_sents of its inference.
  std::optional<int64_t> sentence_limit() const;

  // A result for each value, as if it were alone. Every model takes Text. An annotator also takes
  // Sentences, and a model that reads graphs a Graph. Errors name a value as a line of "<input>",
  // from 1.
  std::vector<Result> predict(std::span<const Value> values,
                              const PredictOptions& options = {}) const;

  // Reads files of any length, or pipes, and gives `use` the results a block at a time. Whatever
  // has been read is answered before waiting for more. A source with factors has a file for each.
  void predict(std::vector<File> files, const std::function<void(std::span<const Result>)>& use,
               const PredictOptions& options = {}) const;

  // The text that `xtrain predict` writes for these results.
  std::string format(std::span<const Result> results) const;

 private:
  class Loaded;

  explicit Predictor(std::shared_ptr<const Loaded> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace xtrain
