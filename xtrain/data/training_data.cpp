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

void warn_of_unknown(const Reader& reader, const std::optional<TokenTable>& table, size_t lines,
                     const Path& file) {
  if (!table || !reader.warns_of_unknown()) return;
  size_t count = 0;
  size_t first = 0;
  for (size_t line = 0; line < lines; ++line) {
    const bool has_unknown =
        std::ranges::any_of((*table)[line], [&](Token id) { return reader.is_unknown(id); });
    if (has_unknown && count++ == 0) first = line + 1;
  }
  if (count == 0) return;
  log::warn(
      "{}: the model's tokenizer cannot spell all of {}, first {} {}; it learns an unknown token "
      "there",
      file.string(), count_of(count, reader.format().record_name()), reader.format().record_name(),
      first);
}

}  // namespace

std::vector<TextSource> TrainingData::sources_of(const Options& options) {
  std::vector<TextSource> sources;
  size_t slot = 0;
  expect_file_count(*options.trg_reader, 1, "trg_file");
  for (const Corpus::Args& corpus : options.corpora) {
    expect_file_count(*options.src_reader, corpus.src_file.size(), "src_file");
    std::vector<TextSource> own{{corpus.src_file[0].path, options.src_reader, corpus.src_tag}};
    for (const auto& reader : options.src_reader->factor_readers()) {
      own.push_back({corpus.src_file[own.size()].path, reader.get(), corpus.src_tag});
    }
    own.push_back({corpus.trg_file.path, options.trg_reader, {}});
    for (TextSource side : {own.front(), own.back()}) {
      side.content = TextSource::Content::records;
      if (side.reader->parts().keeps_records) own.push_back(side);
    }
    for (TextSource& source : own) {
      source.slot = slot++;
      if (source.content == TextSource::Content::records || source.reader->parts().has_ids)
        sources.push_back(source);
    }
  }
  return sources;
}

std::vector<std::string> TrainingData::current_keys(const Options& options) {
  const std::vector<TextSource> sources = sources_of(options);
  std::vector<std::string> keys;
  keys.reserve(sources.size());
  // Two pipes that one program feeds must be drained together, so each file gets a thread.
  std::vector<std::future<std::string>> pending;
  pending.reserve(sources.size());
  for (const TextSource& source : sources) {
    pending.push_back(std::async(std::launch::async, &TextSource::key, &source));
  }
  for (std::future<std::string>& key : pending) keys.push_back(key.get());
  return keys;
}

TrainingData::TrainingData(Options options, const std::vector<std::string>& keys)
    : options_(std::move(options)) {
  const std::vector<TextSource> sources = sources_of(options_);
  size_t opened = 0;
  const auto open_next = [&](Side& side) {
    open_into(side, sources[opened], keys.at(opened));
    ++opened;
  };
  const Reader::Parts& src = options_.src_reader->parts();
  const Reader::Parts& trg = options_.trg_reader->parts();
  for (const Corpus::Args& corpus : options_.corpora) {
    expect_known_tag(corpus.src_tag, *options_.src_reader);
    Part part{};
    if (src.has_ids) open_next(part.src);
    while (part.factors.size() + 1 < corpus.src_file.size()) open_next(part.factors.emplace_back());
    if (trg.has_ids) open_next(part.trg);
    if (src.keeps_records) open_next(part.src);
    if (trg.keeps_records) open_next(part.trg);
    add_part(corpus, std::move(part));
  }
}

void TrainingData::open_into(Side& side, const TextSource& source, const std::string& key) const {
  const Path path = options_.cache_folder / key;
  const bool is_of_records = source.content == TextSource::Content::records;
  const auto open = [&] {
    const std::string_view bytes =
        side.files.emplace_back(std::make_unique<MappedFile>(path))->bytes();
    return is_of_records
               ? (side.records = RecordTable::parse(bytes)).has_value()
               : (side.ids = TokenTable::parse(bytes, source.reader->vocab_size())).has_value();
  };
  if (std::filesystem::exists(path)) {
    if (is_of_records) migrate_record_file(source, path);
    if (open()) return;
    log::warn("{} is damaged; tokenising {} again", path.string(), source.file.string());
  }
  if (source.key() != key) {
    throw Error("{} has changed, and its tokenised copy {} is lost; start again with --overwrite",
                source.file.string(), path.string());
  }
  write_token_file(source, path);
  if (open()) return;
  throw Error("the reader of {} gave an empty sentence or an id outside its vocabulary",
              source.file.string());
}

void TrainingData::add_part(const Corpus::Args& corpus, Part part) {
  const Path& src_file = corpus.src_file[0].path;
  const Path& trg_file = corpus.trg_file.path;
  const Side& src = part.src;
  std::vector<std::pair<Path, const Side*>> aligned;
  for (const Side& factor : part.factors) {
    aligned.emplace_back(corpus.src_file[aligned.size() + 1].path, &factor);
  }
  if (options_.aligned) aligned.emplace_back(trg_file, &part.trg);
  expect_parallel(src_file, src.size(), trg_file, part.trg.size());
  for (const auto& [file, side] : aligned) {
    expect_parallel(src_file, src.size(), file, side->size());
  }

  SkippedPairs skipped(options_.limits, options_.trg_reader->format().record_name());
  for (size_t& line = part.lines; line < src.size() && skipped.kept() != options_.max_sentences;
       ++line) {
    const auto number = static_cast<int64_t>(line) + 1;
    if (!skipped.accept(src.length(line), part.trg.length(line), number)) continue;
    for (const auto& [file, side] : aligned) {
      expect_aligned(src_file, src.length(line), file, side->length(line), number);
    }
  }
  skipped.report(src_file, trg_file);
  warn_of_unknown(*options_.src_reader, src.ids, part.lines, src_file);
  warn_of_unknown(*options_.trg_reader, part.trg.ids, part.lines, trg_file);
  log::info("Training on {} of {}", count_of(skipped.kept(), skipped.example_name()),
            name_both(src_file, trg_file));

  part.first_index = parts_.empty() ? 0 : parts_.back().first_index + parts_.back().lines;
  if (part.first_index + part.lines > std::numeric_limits<uint32_t>::max()) {
    throw InputError("the corpora pass the limit of 2^32 sentence pairs");
  }
  parts_.push_back(std::move(part));
}

const TrainingData::Part& TrainingData::part_at(size_t index) const {
  return *std::prev(std::ranges::upper_bound(parts_, index, {}, &Part::first_index));
}

std::string TrainingData::place_of(size_t index) const {
  const Part& part = part_at(index);
  const Corpus::Args& corpus = options_.corpora[&part - parts_.data()];
  const auto place = [&](const InputFile& file, const Reader& reader) {
    const size_t number = index - part.first_index + 1;
    return reader.format().record_name() == "line"
               ? fmt::format("{}:{}", file.path.string(), number)
               : fmt::format("{}, {} {}", file.path.string(), reader.format().record_name(),
                             number);
  };
  return name_both(place(corpus.src_file[0], *options_.src_reader),
                   place(corpus.trg_file, *options_.trg_reader));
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
      const Example example{static_cast<uint32_t>(part.first_index + line), part.src.length(line),
                            part.trg.length(line)};
      if (options_.limits.accept(example.src_len, example.trg_len)) {
        examples.insert(examples.end(), (draws[p] / part.lines) + chosen, example);
      }
    }
  }
  if (examples.empty()) {
    throw InputError("no pair of this epoch's sample is usable; raise sample_train_sents");
  }

  if (options_.src_reader->parts().token_augmenter ||
      options_.trg_reader->parts().token_augmenter) {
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
  const Part& part = part_at(index);
  const TokenSpan src = part.src.ids.value()[index - part.first_index];
  const TokenSpan trg = part.trg.ids.value()[index - part.first_index];
  const auto variant = [&](const Reader& reader, TokenSpan ids, std::string_view side) {
    const auto& augmenter = reader.parts().token_augmenter;
    return augmenter ? augmenter->vary(ids, epoch.fork(side).fork(index))
                     : Tokens(ids.begin(), ids.end());
  };
  std::pair pair(variant(*options_.src_reader, src, "source"),
                 variant(*options_.trg_reader, trg, "target"));
  if (options_.limits.accept(pair.first.size(), pair.second.size())) return pair;
  // The variant is too long; use the original.
  return {{src.begin(), src.end()}, {trg.begin(), trg.end()}};
}

Batch TrainingData::make_batch(std::span<const Example> examples, Random epoch) const {
  Batch batch;
  for (const Example& example : examples) {
    const Part& part = part_at(example.index);
    const size_t line = example.index - part.first_index;
    if (part.src.ids && part.trg.ids) {
      const auto [src, trg] = pair_at(example.index, epoch);
      std::vector<Tokens> factors;
      for (const Side& side : part.factors) {
        const TokenSpan ids = side.ids.value()[line];
        factors.emplace_back(ids.begin(), ids.end());
      }
      batch.src.add(src, factors);
      batch.trg.add(trg);
    } else {
      batch.src.add_without_ids(part.src.length(line));
      batch.trg.add_without_ids(part.trg.length(line));
    }
    if (part.src.records) batch.src.records.emplace_back((*part.src.records)[line]);
    if (part.trg.records) batch.trg.records.emplace_back((*part.trg.records)[line]);
    batch.sentence_ids.push_back(example.index);
  }
  return batch;
}

}  // namespace xtrain
