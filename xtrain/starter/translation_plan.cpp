#include <algorithm>
#include <set>

#include <cmath>
#include "xtrain/base/strings.h"
#include "xtrain/starter/plan.h"
#include "xtrain/text/unicode.h"

namespace xtrain::starter {
namespace {

// Above this, the network has seen enough to do without the phrases.
constexpr size_t kMostPairsWithPhrases = 20'000;
constexpr int kMadeUpForEachRealPair = 4;
constexpr int kTranslationCheckpoints = 4;
// What it costs to translate a character, and to find its loss, in target tokens of training.
constexpr double kSearchCost = 1.1;
constexpr double kLossCost = 0.12;

struct TextFacts {
  explicit TextFacts(const LinePairs& pairs) {
    std::set<char32_t> seen;
    for (const auto& [source, target] : pairs) {
      for (const char32_t character : to_characters(source + target)) seen.insert(character);
      source_characters += static_cast<double>(to_characters(source).size());
      target_characters += static_cast<double>(to_characters(target).size());
    }
    alphabet = static_cast<int>(seen.size());
  }

  double source_characters = 0;
  double target_characters = 0;
  int alphabet;
};

// A piece should be seen some hundreds of times.
int64_t vocabulary_for(const TextFacts& text) {
  constexpr double kCharactersForAPiece = 450;
  constexpr int kBytesAndSymbols = 300;
  const double merges = (text.source_characters + text.target_characters) / kCharactersForAPiece;
  return round_count((1.1 * (text.alphabet + kBytesAndSymbols)) +
                     std::clamp(merges, 200.0, 8000.0));
}

struct Size {
  int dim;
  int encoder_layers;
  int decoder_layers;
};

// A larger model pays only if there is the time to train it.
Size size_for(const Situation& situation) {
  const double core_minutes = situation.seconds / 60 * situation.threads;
  if (core_minutes < 15) return {128, 2, 2};
  if (situation.data.train.size() <= kMostPairsWithPhrases) return {160, 3, 2};
  return core_minutes < 100 ? Size{192, 3, 2} : Size{256, 4, 3};
}

std::string transformer_yaml(const Situation& situation, const TextFacts& text, double dropout,
                             std::string_view path) {
  const auto [dim, encoder_layers, decoder_layers] = size_for(situation);
  // A source's tokens may be much longer or shorter than a target's, as between Chinese and
  // English.
  const double ratio =
      std::ceil(std::max(2.5, 1.5 * text.target_characters / text.source_characters));
  return fmt::format(R"(!Transformer
  src_reader: !SubwordReader
    train_files: ["{{DATA}}/train.src", "{{DATA}}/train.trg"]
    vocab_size: {}
    byte_fallback: true  # Any character can be written.
    sample_train: true  # Words are cut in new ways in each epoch.
    alpha: 0.05
  trg_reader: !Ref {}.src_reader
  dim: {}
  encoder_layers: {}
  decoder_layers: {}
  heads: {}
  ff_dim: {}
  activation: swiglu
  positions: rotary
  dropout: {}
  activation_dropout: 0
  inference: !AutoRegressiveInference
    search_strategy: !BeamSearch
      max_len_ratio: {}
      len_norm: !PolynomialNormalization {{m: {}, apply_during_search: true}}
)",
                     vocabulary_for(text), path, dim, encoder_layers, decoder_layers, dim / 32,
                     2 * dim, dropout, ratio,
                     situation.data.train.size() <= kMostPairsWithPhrases ? 1.3 : 1);
}

constexpr std::string_view kTranslationTrainer =
    R"(  batcher: !TokenBatcher {max_tokens: 1536, sort_by_length: false}
  trainer: !MuonTrainer
    alpha: 0.006
    weight_decay: 0.05
    newton_schulz_steps: 4
    schedule: !LinearSchedule {warmup: 0.05}
)";

Sketch plain_sketch(const Situation& situation, const TextFacts& text, double dropout) {
  return {"", transformer_yaml(situation, text, dropout, "model"),
          fmt::format("  src_file: \"{{DATA}}/train.src\"\n  trg_file: \"{{DATA}}/train.trg\"\n{}",
                      kTranslationTrainer)};
}

Sketch sketch_with_phrases(const Situation& situation, const TextFacts& text, double dropout,
                           int64_t made_up) {
  return {
      fmt::format(R"(    - !RecombinePhrases  # Makes up more pairs from the phrases of these.
      src_file: "{{DATA}}/train.src"
      trg_file: "{{DATA}}/train.trg"
      folder: "{{DATA}}"
      pairs: {}
)",
                  made_up),
      transformer_yaml(situation, text, dropout, "model"),
      fmt::format(R"(  corpora:
    - !Corpus {{src_file: "{{DATA}}/train.src", trg_file: "{{DATA}}/train.trg", weight: 1}}
    - !Corpus {{src_file: "{{DATA}}/phrases.src", trg_file: "{{DATA}}/phrases.trg", weight: {}, is_made_up: true}}
  sample_train_sents: {}
{})",
                  kMadeUpForEachRealPair,
                  (1 + kMadeUpForEachRealPair) * situation.data.train.size(), kTranslationTrainer)};
}

// In target tokens of training.
double cost_of_tuning_on_a_pair(const Situation& situation) {
  constexpr double kSearchesAtACheckpoint = 2.5;
  const LinePairs& dev = situation.data.dev;
  return kTranslationCheckpoints * kSearchesAtACheckpoint * kSearchCost *
         TextFacts(dev).target_characters / static_cast<double>(dev.size());
}

double cost_of_scoring(const Situation& situation, int64_t tuning_pairs) {
  return (kSearchCost * TextFacts(situation.scored()).target_characters) +
         (kLossCost * kTranslationCheckpoints * TextFacts(situation.data.dev).target_characters) +
         (cost_of_tuning_on_a_pair(situation) * static_cast<double>(tuning_pairs));
}

int64_t pairs_to_tune_on(const Situation& situation, double token_seconds) {
  constexpr double kShareOfTheTime = 0.1;
  const double affordable =
      kShareOfTheTime * situation.seconds / (token_seconds * cost_of_tuning_on_a_pair(situation));
  return std::min(round_count(std::clamp(affordable, 30.0, 500.0)), std::ssize(situation.data.dev));
}

std::string dev_tasks_yaml(int64_t tuning_pairs) {
  constexpr std::string_view kFiles = R"(src_file: "{DATA}/dev.src", ref_file: "{DATA}/dev.trg")";
  std::string tasks = fmt::format("    - !LossEvalTask {{{}}}", kFiles);
  if (tuning_pairs == 0) return tasks;
  return tasks +
         fmt::format("\n    - !GuidanceTuningTask {{{}, max_num_sents: {}}}", kFiles, tuning_pairs);
}

}  // namespace

Plan plan_translation(const Situation& situation) {
  const LinePairs& train = situation.data.train;
  const auto pairs = static_cast<double>(train.size());
  const TextFacts text(train);
  const bool has_phrases = train.size() <= kMostPairsWithPhrases;
  const auto sketch = [&](double dropout, double made_up) {
    return has_phrases ? sketch_with_phrases(situation, text, dropout, round_count(made_up))
                       : plain_sketch(situation, text, dropout);
  };
  const Pace pace =
      measure_pace(sketch(0.1, kMadeUpForEachRealPair * pairs), train, situation.registry);

  const double token_seconds = pace.seconds / pace.target_tokens;
  const int64_t tuning_pairs = has_phrases ? pairs_to_tune_on(situation, token_seconds) : 0;
  const double other_seconds = ((has_phrases ? 2 : 1) * pace.setup_seconds) +
                               (token_seconds * cost_of_scoring(situation, tuning_pairs));
  const int64_t updates = round_count(situation.updates_in_time(pace.seconds, other_seconds));
  const double sentences = static_cast<double>(updates) * pace.pairs;
  const double passes = sentences / pairs / (has_phrases ? 1 + kMadeUpForEachRealPair : 1);
  const double dropout = passes < 12 ? 0.1 : passes < 30 ? 0.15 : 0.25;

  Plan plan{sketch(dropout, std::max(kMadeUpForEachRealPair * pairs, std::min(sentences / 2, 3e5))),
            updates,
            // A little over a share, so that the last falls on the end.
            round_count(1.1 * sentences / kTranslationCheckpoints), dev_tasks_yaml(tuning_pairs),
            "chrf,sacrebleu",
            fmt::format("a Transformer of width {}{}, for {:.3g} passes over the corpus",
                        size_for(situation).dim,
                        has_phrases ? ", guided by the corpus's phrases" : "", passes),
            other_seconds + (static_cast<double>(updates) * pace.seconds), pace};
  if (has_phrases) {
    const std::string inner = transformer_yaml(situation, text, dropout, "model.translator");
    plan.sketch.model =
        "!LexicalTranslator  # Sees to it that each word of the source is translated.\n"
        "  translator: " +
        replace_all(inner, "\n  ", "\n    ");
  }
  return plan;
}

}  // namespace xtrain::starter
