#include "xtrain/preproc/prepare_corpus.h"

#include <cmath>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

LinePairs read_held_out(std::span<const InputFile> files) {
  if (files.empty()) return {};
  LinePairs pairs = read_pairs(files[0].path, files[1].path);
  const Removed removed = clean_pairs(pairs, {false, false, std::nullopt, false});
  if (pairs.empty()) throw InputError("{} has no pair with both sides", files[0].path.string());
  if (removed.empty > 0) {
    log::warn("{}: {} with an empty side cannot be scored", files[0].path.string(),
              count_of(removed.empty, "pair"));
  }
  return pairs;
}

size_t pairs_wanted(double size, size_t all) {
  return static_cast<size_t>(std::ceil(size < 1 ? size * static_cast<double>(all) : size));
}

}  // namespace

void PrepareCorpus::Args::check(Problems& problems) const {
  for (const auto& [name, files] :
       {std::pair("train", &train), std::pair("dev", &dev), std::pair("test", &test)}) {
    if (files->empty() || files->size() == 2) continue;
    problems.error(name, fmt::format("{} takes the sources and the targets, as in [a.fr, a.bm] or "
                                     "[a.tsv#1, a.tsv#2]",
                                     name));
  }
  if (!dev.empty() && dev_size > 0) problems.error("dev_size", "give either dev or dev_size");
  if (std::ranges::count(std::array{!test.empty(), test_size > 0, folds.has_value()}, true) > 1)
    problems.error(folds ? "folds" : "test_size", "give only one of test, test_size and folds");
  if (folds.has_value() != fold.has_value()) {
    problems.error(folds ? "folds" : "fold", "'folds' and 'fold' go together");
  } else if (fold > folds) {
    problems.error("fold", "fold must be at most folds");
  }
}

PrepareCorpus::Splits PrepareCorpus::splits() const {
  Splits sets{read_pairs(args_.train[0].path, args_.train[1].path),
              read_held_out(args_.dev),
              read_held_out(args_.test),
              {}};
  LinePairs held_out = sets.dev;
  held_out.insert(held_out.end(), sets.test.begin(), sets.test.end());
  sets.removed = clean_pairs(sets.train, args_.cleaning, held_out);
  const size_t all = sets.train.size();
  const Random random = Random(args_.split_seed).fork("corpus");
  if (args_.folds && args_.fold)
    sets.test = split_off_fold(sets.train, *args_.fold, *args_.folds, random.fork("test"));
  if (args_.test_size > 0)
    sets.test = split_off(sets.train, pairs_wanted(args_.test_size, all), random.fork("test"));
  if (args_.dev_size > 0)
    sets.dev = split_off(sets.train, pairs_wanted(args_.dev_size, all), random.fork("dev"));
  if (sets.train.empty() || (makes_dev() && sets.dev.empty()) ||
      (makes_test() && sets.test.empty())) {
    throw InputError("{} has {} left after cleaning, too few for its sets. Removed: {}",
                     args_.train[0].path.string(), count_of(all, "pair"), sets.removed.describe());
  }
  return sets;
}

std::vector<Path> PrepareCorpus::files_of(const Path& output) const {
  std::vector<Path> files{output / "train.src", output / "train.trg"};
  if (makes_dev()) files.insert(files.end(), {output / "dev.src", output / "dev.trg"});
  if (makes_test()) files.insert(files.end(), {output / "test.src", output / "test.trg"});
  return files;
}

void PrepareCorpus::run(bool overwrite) const {
  const Path& folder = args_.folder.path;
  const auto is_made = [](const Path& file) { return exists(file); };
  if (!overwrite && std::ranges::all_of(files_of(folder), is_made)) return;
  const auto [train, dev, test, removed] = splits();
  save_pairs(folder / "train", train, overwrite);
  if (makes_dev()) save_pairs(folder / "dev", dev, overwrite);
  if (makes_test()) save_pairs(folder / "test", test, overwrite);
  log::info("Prepared {} training, {} dev and {} test pairs in {}. Removed from training: {}",
            train.size(), dev.size(), test.size(), folder.string(), removed.describe());
}

void save_pairs(const Path& stem, std::span<const LinePair> pairs, bool overwrite) {
  for (const auto& [ending, side] :
       {std::pair(".src", &LinePair::source), std::pair(".trg", &LinePair::target)}) {
    const Path file = with_suffix(stem, ending);
    if (!overwrite && exists(file)) continue;
    save_lines(file, [&](const LineSink& write) {
      for (const LinePair& pair : pairs) write(pair.*side);
    });
  }
}

}  // namespace xtrain
