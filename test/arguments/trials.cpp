#include "test/arguments/trials.h"

#include <fmt/ranges.h>

#include <cstring>

#include "xtrain/base/strings.h"

namespace xtrain::test {

std::string tagged(const std::string& tag, const Strings& arguments) {
  Strings given = arguments;
  std::erase(given, "");
  return fmt::format("!{} {{{}}}", tag, fmt::join(given, ", "));
}

Weights Ran::weights() const {
  const std::string bytes = read(".mod.data/weights.safetensors");
  uint64_t header_size = 0;
  std::memcpy(&header_size, bytes.data(), sizeof(header_size));
  auto header = nlohmann::json::parse(bytes.substr(sizeof(header_size), header_size));
  header.erase("__metadata__");
  const char* data = bytes.data() + sizeof(header_size) + header_size;
  Weights all;
  for (const auto& [name, entry] : header.items()) {
    const auto [begin, end] = entry["data_offsets"].get<std::pair<size_t, size_t>>();
    Weight& weight = all[name];
    entry["shape"].get_to(weight.shape);
    weight.values.resize((end - begin) / sizeof(float));
    std::copy(data + begin, data + end, reinterpret_cast<char*>(weight.values.data()));
  }
  return all;
}

nlohmann::json Ran::scores() const {
  return nlohmann::json::parse(read(".mod.data/results.json")).at("scores");
}

int Ran::tokens(size_t i) const {
  const std::string text = scores().at(i).at("text");
  return std::stoi(text.substr(text.find('(') + 1));
}

std::vector<nlohmann::json> Ran::records(const std::string& event) const {
  std::vector<nlohmann::json> found;
  const std::string text = read(".log.jsonl");
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty()) continue;
    const auto record = nlohmann::json::parse(line);
    if (record.at("event").get<std::string>() == event) found.push_back(record);
  }
  return found;
}

Trials::Trials() {
  write("vocab", "a\nb\nc\nd\ne\nA\nB\nC\nD\nE\n");
  write("src", "a b\nc d e\nb\ne d c a\n");
  write("trg", "A B\nC D E\nB\nE D C A\n");
  write("trees", replace_all(R"(1 The the DET _ _ 2 det _ _
2 dog dog NOUN _ _ 3 nsubj _ _
3 barks bark VERB _ _ 0 root _ _

1 Feed feed VERB _ _ 0 root _ _
2 the the DET _ _ 3 det _ _
3 dog dog NOUN _ _ 1 obj _ _

)",
                             " ", "\t"));
  write("graphs", R"(# ::snt The dog barks
(b / bark-01 :ARG0 (d / dog :wiki -))

# ::snt Feed the dog
(f / feed-01 :ARG2 (d / dog))
)");
}

Ran Trials::add(const Trial& trial) {
  const std::string name = fmt::format("e{}", experiments_.size());
  const std::string globals = tagged(
      "ExpGlobal",
      {"model_file: '{EXP}.mod', log_file: '{EXP}.log', default_layer_dim: 8", trial.globals});
  experiments_.push_back(tagged(
      "Experiment",
      {"name: " + name, "exp_global: " + globals, "model: " + trial.model, "train: " + trial.train,
       fmt::format("evaluate: [{}]", fmt::join(trial.evaluate, ", ")), trial.more}));
  return {*this, name};
}

void Trials::then(const std::string& label, std::function<void()> check) {
  checks_.emplace_back(label, std::move(check));
}

Outcome Trials::run(int status) {
  write("trials.yaml", fmt::format("[\n{}\n]\n", fmt::join(experiments_, ",\n")));
  const Outcome outcome = xtrain(*this, {"trials.yaml", "--threads", "1"});
  if (outcome.status != status) {
    throw Error("xtrain exited with status {}:\n{}{}", outcome.status, outcome.err, outcome.out);
  }
  for (const auto& [label, check] : checks_) {
    SCOPED_TRACE(label);
    EXPECT_NO_THROW(check());
  }
  return outcome;
}

std::string on_letters(const std::string& tag, const std::string& arguments) {
  return tagged(tag, {"src_reader: " + kLetters, "trg_reader: !Ref model.src_reader", arguments});
}

std::string translator(const std::string& arguments) {
  return on_letters("DefaultTranslator", arguments);
}

std::string transformer(const std::string& arguments) {
  return on_letters("Transformer", "layers: 1, heads: 2, " + arguments);
}

std::string encoded_by(const std::string& transducer) {
  return translator("decoder: !AutoRegressiveDecoder {bridge: !NoBridge {}}, encoder: " +
                    transducer);
}

std::string on_trees(const std::string& tag, const std::string& arguments) {
  return tagged(
      tag,
      {kTrees, "encoder: !ColumnEmbedder {emb_dim: 8, min_count: 1, word_dropout: 0}", arguments});
}

std::string tagger_reading(const std::string& encoder) {
  return tagged("Tagger", {kTrees, "hidden_dim: 4", "encoder: " + encoder});
}

std::string one_update(const std::string& files) {
  return tagged("SimpleTrainingRegimen",
                {files, "run_for_steps: 1, trainer: !SimpleSGDTrainer {rescale_grads: 0}"});
}

std::string until_learnt(const std::string& files) {
  return tagged("SimpleTrainingRegimen", {files, "run_for_steps: 80, dev_every_epochs: 80",
                                          "trainer: !AdamTrainer {alpha: 0.03}"});
}

std::vector<float> change_of(const std::string& name, const Ran& before, const Ran& after) {
  std::vector<float> change = after.weights().at(name).values;
  std::ranges::transform(change, before.weights().at(name).values, change.begin(), std::minus());
  return change;
}

void expect_multiple(const std::vector<float>& values, double factor,
                     const std::vector<float>& base) {
  std::vector<float> expected;
  float largest = 0;
  for (const float value : base) {
    expected.push_back(static_cast<float>(factor * value));
    largest = std::max(largest, std::abs(expected.back()));
  }
  EXPECT_GT(largest, 0);
  EXPECT_THAT(values, testing::Pointwise(testing::FloatNear(largest / 500), expected));
}

}  // namespace xtrain::test
