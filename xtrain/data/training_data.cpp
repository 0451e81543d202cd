#include "xtrain/data/training_data.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <numeric>

#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/base/threads.h"

namespace xtrain {
namespace {

std::vector<TextSource> sources_of(const TrainingData::Options& options) {
  std::vector<TextSource> sources;
  for (const Corpus::Args& corpus : options.corpora) {
    sources.push_back({corpus.src_file.path, options.src_reader, corpus.src_tag});
    sources.push_back({corpus.trg_file.path, options.trg_reader, {}});
  }
  return sources;
}

}  // namespace

std::vector<std::string> TrainingData::current_keys(const Options& options) {
  const std::vector<TextSource> sources = sources_of(options);
  std::vector<std::string> keys;
  keys.reserve(sources.size());
  // Two pipes that one program feeds must be drained together, so each file gets a thread.
  std::vector<std::future<std::string>> pending;
  pending.reserve(sources.size());
  for (const TextSource& source : sources)
    pending.push_back(std::async(std::launch::async, &TextSource::key, &source));
  for (std::future<std::string>& key : pending) keys.push_back(key.get());
  return keys;
}

TrainingData::TrainingData(Options options, const std::vector<std::string>& keys)
    : options_(std::move(options)) {
  const std::vector<TextSource> sources = sources_of(options_);
  for (size_t i = 0; i < sources.size(); i += 2) {
    expect_known_tag(sources[i].tag, *options_.src_reader);
    Side src = open_side(sources[i], keys.at(i));
    add_part(options_.corpora[i / 2], std::move(src), open_side(sources[i + 1], keys.at(i + 1)));
  }
}

TrainingData::Side TrainingData::open_side(const TextSource& source, const std::string& key) const {
  const Path path = options_.cache_folder / key;
  const auto open = [&]() -> std::optional<Side> {
    auto file = std::make_unique<MappedFile>(path);
    const auto table = TokenTable::parse(file->bytes(), source.reader->vocab_size());
    return table ? std::optional(Side{std::move(file), *table}) : std::nullopt;
  };
  if (std::filesystem::exists(path)) {
    if (std::optional<Side> side = open()) return std::move(*side);
    log::warn("{} is damaged; tokenising {} again", path.string(), source.file.string());
  }
  if (source.key() != key) {
    throw Error("{} has changed, and its tokenised copy {} is lost; start again with --overwrite",
                source.file.string(), path.string());
  }
  write_token_file(source, path);
  if (std::optional<Side> side = open()) return std::move(*side);
  throw Error("the reader of {} gave an empty sentence or an id outside its vocabulary",
              source.file.string());
}

void TrainingData::add_part(const Corpus::Args& corpus, Side src, Side trg) {
  expect_parallel(corpus.src_file.path, src.table.size(), corpus.trg_file.path, trg.table.size());
  SkippedPairs skipped(options_.limits);
  size_t lines = 0;
  for (; lines < src.table.size() && skipped.kept() != options_.max_sentences; ++lines) {
    skipped.accept(src.table.length(lines), trg.table.length(lines),
                   static_cast<int64_t>(lines) + 1);
  }
  skipped.report(corpus.src_file.path, corpus.trg_file.path);
  log::info("Training on {} of {} and {}", count_of(skipped.kept(), "pair"),
            corpus.src_file.path.string(), corpus.trg_file.path.string());
  const size_t first_index = parts_.empty() ? 0 : parts_.back().first_index + parts_.back().lines;
  if (first_index + lines > std::numeric_limits<uint32_t>::max()) {
    throw InputError("the corpora pass the limit of 2^32 sentence pairs");
  }
  parts_.push_back({std::move(src), std::move(trg), first_index, lines});
}

std::vector<size_t> TrainingData::draws_per_part() const {
  const auto weight_of = [&](size_t part) {
    return options_.corpora[part].weight.value_or(static_cast<double>(parts_[part].lines));
  };
  double total_weight = 0;
  for (size_t part = 0; part < parts_.size(); ++part) total_weight += weight_of(part);
  const auto all_lines = static_cast<int64_t>(parts_.back().first_index + parts_.back().lines);
  const auto epoch_size =
      static_cast<double>(std::min(all_lines, options_.sample_size.value_or(all_lines)));

  // Rounding the running total keeps the sum exact.
  std::vector<size_t> draws;
  double weight_so_far = 0;
  for (size_t part = 0, drawn = 0; part < parts_.size(); drawn += draws[part++]) {
    weight_so_far += weight_of(part);
    draws.push_back(std::llround(epoch_size * weight_so_far / total_weight) - drawn);
  }
  return draws;
}

std::vector<Example> TrainingData::draw(Random epoch) const {
  const std::vector<size_t> draws = draws_per_part();
  std::vector<Example> examples;
  examples.reserve(std::reduce(draws.begin(), draws.end()));
  for (size_t p = 0; p < parts_.size(); ++p) {
    // A corpus is taken whole as often as it fits, and the rest sampled without replacement.
    const Part& part = parts_[p];
    Random random = epoch.fork("sample").fork(p);
    size_t rest = draws[p] % part.lines;
    for (size_t line = 0; line < part.lines; ++line) {
      const size_t chosen = rest > 0 && random.below(part.lines - line) < rest ? 1 : 0;
      rest -= chosen;
      const Example example{static_cast<uint32_t>(part.first_index + line),
                            part.src.table.length(line), part.trg.table.length(line)};
      if (options_.limits.accept(example.src_len, example.trg_len)) {
        examples.insert(examples.end(), (draws[p] / part.lines) + chosen, example);
      }
    }
  }
  if (examples.empty())
    throw InputError("no pair of this epoch's sample is usable; raise sample_train_sents");

  if (options_.src_reader->varies() || options_.trg_reader->varies()) {
    constexpr size_t kJobs = 256;
    run_on_threads(kJobs, [&](size_t job) {
      stop_if_requested();
      for (size_t i = examples.size() * job / kJobs; i < examples.size() * (job + 1) / kJobs; ++i) {
        const auto [src, trg] = pair_at(examples[i].index, epoch);
        examples[i].src_len = src.size();
        examples[i].trg_len = trg.size();
      }
    });
  }
  return examples;
}

std::pair<Tokens, Tokens> TrainingData::pair_at(size_t index, Random epoch) const {
  const Part& part = *std::prev(std::ranges::upper_bound(parts_, index, {}, &Part::first_index));
  const TokenSpan src = part.src.table[index - part.first_index];
  const TokenSpan trg = part.trg.table[index - part.first_index];
  const auto variant = [&](const Reader& reader, TokenSpan ids, std::string_view side) {
    return reader.varies() ? reader.vary(ids, epoch.fork(side).fork(index))
                           : Tokens(ids.begin(), ids.end());
  };
  std::pair pair(variant(*options_.src_reader, src, "source"),
                 variant(*options_.trg_reader, trg, "target"));
  if (options_.limits.accept(pair.first.size(), pair.second.size())) return pair;
  return {{src.begin(), src.end()}, {trg.begin(), trg.end()}};  // A variant may be too long.
}

Batch TrainingData::make_batch(std::span<const Example> examples, const Batcher& batcher,
                               Random epoch) const {
  Batch batch;
  for (const Example& example : examples) {
    auto [src, trg] = pair_at(example.index, epoch);
    batcher.prepare_source(src);
    batch.add(src, trg, example.index);
  }
  return batch;
}

}  // namespace xtrain
