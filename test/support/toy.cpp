#include "test/support/toy.h"

#include "xtrain/base/random.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {

Toy::Toy() {
  write("toy.yaml", R"(!Experiment
name: toy
exp_global: !ExpGlobal
  model_file: "{EXP_DIR}/out/{EXP}.mod"
  log_file: "{EXP_DIR}/out/{EXP}.log"
  default_layer_dim: 16
  dropout: 0.1
  loss_comb_method: token
model: !Transformer
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/vocab"}}
  trg_reader: !Ref model.src_reader
  layers: 1
  heads: 2
  inference: !AutoRegressiveInference
    search_strategy: !BeamSearch {beam_size: 2, max_len: 8}
    batcher: !InOrderBatcher {batch_size: 8}
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/train.src"
  trg_file: "{EXP_DIR}/train.trg"
  batcher: !SentShuffleBatcher {batch_size: 8}
  trainer: !AdamTrainer {alpha: 0.01}
  run_for_epochs: 2
  dev_tasks:
    - !LossEvalTask {src_file: "{EXP_DIR}/dev.src", ref_file: "{EXP_DIR}/dev.trg"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: wer
    src_file: "{EXP_DIR}/dev.src"
    ref_file: "{EXP_DIR}/dev.trg"
    hyp_file: "{EXP_DIR}/out/{EXP}.hyp"
)");
  write("vocab", "a\nb\nc\nd\ne\nA\nB\nC\nD\nE\n");
  write_corpus("train", kTrainPairs, 1);
  write_corpus("dev", kDevPairs, 2);
}

void Toy::write_corpus(const std::string& stem, int pairs, uint64_t seed) const {
  Random random(seed);
  std::string sources;
  std::string targets;
  for (int pair = 0; pair < pairs; ++pair) {
    std::string letters(2 + random.below(4), ' ');
    for (char& letter : letters) letter = static_cast<char>('a' + random.below(5));
    for (size_t i = 0; i < letters.size(); ++i) {
      const char end = i + 1 < letters.size() ? ' ' : '\n';
      sources += {letters[i], end};
      targets += {static_cast<char>(std::toupper(letters[letters.size() - 1 - i])), end};
    }
  }
  write(stem + ".src", sources);
  write(stem + ".trg", targets);
}

nlohmann::json Toy::results() const {
  return nlohmann::json::parse(read("out/toy.mod.data/results.json"));
}

std::vector<nlohmann::json> Toy::records(std::string_view event) const {
  std::vector<nlohmann::json> records;
  for (const std::string& line : read_lines(path() / "out/toy.log.jsonl")) {
    nlohmann::json record = nlohmann::json::parse(line);
    for (const char* timed : {"elapsed", "seconds", "trg_tokens_per_s"}) record.erase(timed);
    if (event.empty() || record["event"].get<std::string>() == event) records.push_back(record);
  }
  return records;
}

std::vector<Path> Toy::states() const {
  std::vector<Path> files = files_in(path() / "out/toy.mod.state");
  std::erase_if(files, [](const Path& file) { return file.extension() != ".safetensors"; });
  return files;
}

Strings set(const Strings& settings) {
  Strings options;
  for (const std::string& setting : settings) options.insert(options.end(), {"--set", setting});
  return options;
}

}  // namespace xtrain::test
