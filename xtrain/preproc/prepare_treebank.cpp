#include "xtrain/preproc/prepare_treebank.h"

#include <algorithm>
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

std::string treebank_name(const Path& file) {
  const std::string name = replace_all(file.filename().string(), "\n", " ");
  return name.substr(0, std::min(name.find('.', 1), name.find("-ud-", 1)));
}

// Runs of sentences keep some of the running text that a segmenter is scored on.
std::vector<std::string> split_off_runs(std::vector<std::string>& records, size_t count) {
  constexpr size_t kLongestRun = 5;
  const size_t run = std::clamp<size_t>(count / 10, 1, kLongestRun);
  const size_t runs = (count + run - 1) / run;
  const size_t places = records.size() / run;
  std::vector<std::string> taken;
  for (size_t i = 0; i < count; ++i) {
    const size_t place = ((2 * (i / run)) + 1) * places / (2 * runs);
    taken.push_back(std::exchange(records[(place * run) + (i % run)], ""));
  }
  std::erase(records, "");
  return taken;
}

}  // namespace

PrepareTreebank::Splits PrepareTreebank::splits(
    const std::function<void(const std::string&)>& check) const {
  const auto read = [&](const Path& file, const std::string& comment,
                        std::vector<std::string>& records) {
    LineSource source(file);
    for (Record record; (args_.trees ? read_tree : read_block)(source, record);) {
      if (check) at_record(file, record.line, [&] { check(record.text); });
      records.push_back(comment + record.text);
    }
  };
  Splits sets;
  for (const InputFile& file : args_.train) read(file.path, "", sets.train);
  for (const InputFile& file : args_.related) {
    read(file.path, args_.trees ? "" : fmt::format("# treebank = {}\n", treebank_name(file.path)),
         sets.related);
  }
  if (std::cmp_greater(2 * int64_t{args_.dev_size}, sets.train.size())) {
    throw InputError("{} has {}, too few to split off {}", args_.train[0].path.string(),
                     count_of(sets.train.size(), "sentence"), args_.dev_size);
  }
  sets.dev = split_off_runs(sets.train, args_.dev_size);
  return sets;
}

std::vector<Path> PrepareTreebank::files_of(const Path& output) const {
  std::vector<Path> files{output / "train"};
  if (args_.dev_size > 0) files.push_back(output / "dev");
  if (!args_.related.empty()) files.push_back(output / "related");
  return files;
}

void PrepareTreebank::run(bool overwrite) const {
  std::vector<Path> files = files_of(args_.folder.path);
  std::erase_if(files, [&](const Path& file) { return !overwrite && exists(file); });
  if (files.empty()) return;
  const auto [train, dev, related] = splits();
  for (const Path& file : files) {
    const Path name = file.filename();
    save_lines(file, [&](const LineSink& write) {
      for (const std::string& record : name == "train" ? train : name == "dev" ? dev : related)
        write(record + "\n");
    });
  }
  log::info("Prepared {} training, {} dev and {} related sentences in {}", train.size(), dev.size(),
            related.size(), args_.folder.path.string());
}

}  // namespace xtrain
