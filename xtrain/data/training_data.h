#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/data/batch.h"
#include "xtrain/data/batcher.h"
#include "xtrain/data/corpus.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/data/token_file.h"

namespace xtrain {

struct TrainingDataOptions {
  std::vector<Corpus::Args> corpora;
  const Reader* src_reader;
  const Reader* trg_reader;
  LengthLimits limits;
  std::optional<int64_t> max_sentences;  // The most pairs to use of each corpus.
  std::optional<int64_t> sample_size;    // How many pairs each epoch draws.
  Path cache_folder;
  bool aligned = false;  // A target must be as long as its source.
};

// The training corpora of one task, tokenised once into a cache folder and memory-mapped from
// there. draw() picks an epoch's pairs, applying corpus weights, sampling and length limits, and
// make_batch() turns pairs into a Batch. Nothing changes after construction: what an epoch sees is
// a function of its random stream.
class TrainingData {
 public:
  using Options = TrainingDataOptions;

  // For each corpus: the ids of the source files and of the target file, and then the records of
  // both sides; each only if its reader has them.
  static std::vector<TextSource> sources_of(const Options& options);

  // The cache keys of the files as they are now, in the order of sources_of().
  static std::vector<std::string> current_keys(const Options& options);

  // Tokenises whatever the cache lacks, provided that the text still has that key.
  TrainingData(Options options, const std::vector<std::string>& keys);

  // The pairs of one epoch, in corpus order.
  std::vector<Example> draw(Random epoch) const;
  Batch make_batch(std::span<const Example> examples, Random epoch) const;
  // "train.de:7 and train.en:7", for one of a batch's sentence_ids.
  std::string place_of(size_t index) const;

 private:
  // What is cached of one file.
  struct Side {
    size_t size() const { return ids ? ids->size() : records.value().size(); }
    uint32_t length(size_t line) const {
      return ids ? ids->length(line) : records.value().length(line);
    }

    std::vector<std::unique_ptr<MappedFile>> files{};
    std::optional<TokenTable> ids{};
    std::optional<RecordTable> records{};
  };
  struct Part {
    Side src;
    std::vector<Side> factors;
    Side trg;
    size_t first_index;  // Indices run on through all corpora.
    size_t lines;        // Up to the last pair that max_sentences lets in.
  };

  void open_into(Side& side, const TextSource& source, const std::string& key) const;
  void add_part(const Corpus::Args& corpus, Part part);
  const Part& part_at(size_t index) const;
  std::vector<size_t> draws_per_part() const;
  std::pair<Tokens, Tokens> pair_at(size_t index, Random epoch) const;

  Options options_;
  std::vector<Part> parts_;
};

}  // namespace xtrain
