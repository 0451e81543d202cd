#pragma once

#include <deque>
#include <functional>
#include <map>

#include "test/support/program.h"

namespace xtrain::test {

// "!TAG {a, b}", without the arguments that are empty.
std::string tagged(const std::string& tag, const Strings& arguments);

// The parts of an experiment, as YAML. Widths are 8 and there is no dropout, unless they say so.
struct Trial {
  std::string model;
  std::string train = "null";
  Strings evaluate{};
  std::string globals = "dropout: 0";
  std::string more{};  // Other arguments of the experiment.
};

struct Weight {
  std::vector<int64_t> shape;
  std::vector<float> values;

  bool operator==(const Weight&) const = default;
};
using Weights = std::map<std::string, Weight>;

// What one experiment has left in its folder.
class Ran {
 public:
  Ran(const Scratch& folder, std::string name) : folder_(&folder), name_(std::move(name)) {}

  Path file(const std::string& ending) const { return *folder_ / (name_ + ending); }
  std::string read(const std::string& ending) const { return read_file(file(ending)); }
  Weights weights() const;
  nlohmann::json scores() const;
  double score(size_t i = 0) const { return scores().at(i).at("value"); }
  // How many tokens the !LossEvalTask of that score counted.
  int tokens(size_t i = 0) const;

  // One field of each record of an event in the JSON log.
  template <class Value = double>
  std::vector<Value> logged(const std::string& event, const std::string& field) const {
    std::vector<Value> values;
    for (const nlohmann::json& record : records(event)) values.push_back(record.at(field));
    return values;
  }

 private:
  std::vector<nlohmann::json> records(const std::string& event) const;

  const Scratch* folder_;
  std::string name_;
};

// Many small experiments in one process, since starting the program costs more than any of them.
// The folder has `vocab` (a to e and A to E, so 13 ids), four pairs in `src` and `trg`, two
// sentences in `trees` and two graphs in `graphs`.
class Trials : public Scratch {
 public:
  Trials();

  Ran add(const Trial& trial);
  // Keeps a check for after the run. A failure shows the label.
  void then(const std::string& label, std::function<void()> check);
  // Runs the experiments and then, if the program exits with that status, the checks.
  Outcome run(int status = 0);

 private:
  Strings experiments_;
  std::deque<std::pair<std::string, std::function<void()>>> checks_;
};

inline const std::string kLetters = "!PlainTextReader {vocab: !Vocab {vocab_file: vocab}}";
inline const std::string kTrees = "reader: !ConlluReader {train_files: trees}";
inline const std::string kPairs = "src_file: src, trg_file: trg";
inline const std::string kLossOfPairs = "!LossEvalTask {src_file: src, ref_file: trg}";
inline const std::string kEachReport = "train_loss_tracker: !TrainLossTracker {report_every: 1}";
// It leaves the weights as they are.
inline const std::string kStillTrainer = "trainer: !SimpleSGDTrainer {e0: 0}";

// Models from letters to letters.
std::string on_letters(const std::string& tag, const std::string& arguments = "");
std::string translator(const std::string& arguments = "");
std::string transformer(const std::string& arguments = "");
// A translator with that encoder, of any final states.
std::string encoded_by(const std::string& transducer);
// An annotator of `trees` whose encoder is a table of words, 8 wide.
std::string on_trees(const std::string& tag, const std::string& arguments = "");
std::string tagger_reading(const std::string& encoder);

// One update of plain SGD at the rate 0.1, on all of these files.
std::string one_update(const std::string& files = kPairs);
// Enough updates to learn a few sentences by heart.
std::string until_learnt(const std::string& files = kPairs);

// What one update has added to each value of a weight.
std::vector<float> change_of(const std::string& name, const Ran& before, const Ran& after);
// Each value is `factor` times that of `base`, which is not all zero.
void expect_multiple(const std::vector<float>& values, double factor,
                     const std::vector<float>& base);

}  // namespace xtrain::test
