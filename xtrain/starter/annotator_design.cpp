#include "xtrain/starter/annotator_design.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include "xtrain/starter/plan.h"
#include "xtrain/starter/yaml_names.h"

namespace xtrain::starter {
namespace {

struct EncoderSize {
  int layers;
  int width;
  double least_share;  // Of the most passes: with time for fewer, the next size is better.
};
constexpr std::array<EncoderSize, 5> kEncoderSizes{
    {{3, 400, 0.95}, {2, 400, 0.35}, {2, 300, 0.12}, {1, 192, 0}, {2, 192, 0}}};
constexpr size_t kSmallestSize = 3;
constexpr size_t kFastSize = 4;

constexpr std::string_view kFastEmbedders = R"(      - !ColumnEmbedder {emb_dim: 64}
      - !NgramEmbedder {emb_dim: 64, longest: 4, max_ngrams: 20000}
)";

bool is_mostly_unspaced(const AnnotationSurvey& survey) {
  return 2 * survey.unspaced_characters > survey.characters;
}

}  // namespace

AnnotatorDesign::AnnotatorDesign(Task task, const AnnotationFormat& format,
                                 const AnnotationSurvey& survey, std::optional<std::string> lexicon,
                                 std::optional<StartingPoint> start, bool is_fast)
    : task_(task),
      format_(format),
      survey_(survey),
      lexicon_(std::move(lexicon)),
      start_(std::move(start)),
      is_fast_(is_fast),
      passes_(most_passes()) {
  if (start_ && !has_steps())
    throw InputError(
        "--from: the files only show how text is divided, and a segmenter has no pretrained "
        "encoder");
  constexpr int64_t kWordsForThreeLayers = 150'000;
  size_ = is_fast                               ? kFastSize
          : task == Task::ner                   ? kSmallestSize
          : survey.words < kWordsForThreeLayers ? 1
                                                : 0;
}

bool AnnotatorDesign::shrink_for(double passes) {
  if (start_ || !has_steps() || passes >= kEncoderSizes.at(size_).least_share * most_passes())
    return false;
  ++size_;
  return true;
}

double AnnotatorDesign::most_passes() const {
  const double passes =
      std::clamp(16'000 / std::sqrt(static_cast<double>(survey_.words)), 20.0, 200.0);
  if (start_) return passes * (task_ == Task::ner ? 0.15 : 0.4);
  return passes * (task_ == Task::constituency ? 1.5 : has_steps() && !is_fast_ ? 1 : 0.5);
}

// Entities are mostly new words, so a tagger of them must lean least on those that it knows.
double AnnotatorDesign::dropout() const {
  if (start_) return 0.1;
  if (task_ == Task::ner && passes_ >= 10) return 0.5;
  if (is_fast_) return passes_ < 20 ? 0.15 : 0.25;
  return passes_ < 10 ? 0.15 : passes_ < 25 ? 0.25 : 0.35;
}

int64_t AnnotatorDesign::words_in_batch() const {
  if (start_) return 300;  // Few passes must give enough updates.
  return round_count(std::clamp(3 * std::sqrt(static_cast<double>(survey_.words)), 200.0, 1500.0));
}

std::string AnnotatorDesign::batcher() const {
  return fmt::format("!TokenBatcher {{max_tokens: {}, sort_by_length: false}}", words_in_batch());
}

bool AnnotatorDesign::is_hard_to_segment() const {
  return is_mostly_unspaced(survey_) ||
         20 * (survey_.multiword_tokens + survey_.words_with_spaces) > survey_.words;
}

// Where spaces divide nearly all words, the segmenter needs to see the text less often.
std::string AnnotatorDesign::batcher_of_passages() const {
  const double share = is_hard_to_segment() || !has_steps() || is_fast_ ? 0.5 : 0.25;
  const double passages = share * static_cast<double>(words_in_batch() * survey_.passages) /
                          static_cast<double>(survey_.words);
  return fmt::format("!SentShuffleBatcher {{batch_size: {}}}", std::max(2L, std::lround(passages)));
}

std::vector<AnnotatorDesign::Step> AnnotatorDesign::treebank_steps() const {
  std::vector<Step> steps;
  std::vector<std::string> tags{"upos", "xpos", "feats"};
  if (is_fast_) tags.emplace_back("lemma");  // As an edit of the form.
  std::erase_if(tags, [&](const std::string& column) { return !survey_.has(column); });
  if (!tags.empty()) {
    steps.emplace_back(fmt::format("!Tagger {{columns: [{}]{}}}", fmt::join(tags, ", "),
                                   is_fast_               ? ", hidden_dim: 96"
                                   : survey_.has("feats") ? ", features: feats"
                                                          : ""),
                       0.5, fmt::format("a tagger ({})", fmt::join(tags, ", ")));
  }
  if (survey_.has("lemma") && !is_fast_) {
    steps.emplace_back(
        lexicon_ ? "!Lemmatizer {lexicon: !Ref model.segmenter.lexicon}" : "!Lemmatizer {}", 0.5,
        "a lemmatizer");
  }
  if (survey_.words_with_heads > 0) {
    steps.emplace_back(
        fmt::format("!BiaffineParser {{arc_dim: {}, label_dim: {}, distances: true}}",
                    is_fast_ ? 96 : 160, is_fast_ ? 32 : 48),
        1, "a parser");
  }
  if (survey_.has_enhancements && !is_fast_)
    steps.emplace_back("!EnhancedParser {}", 0.5, "enhanced dependencies");
  if (survey_.has("parse")) steps.emplace_back("!ConstituencyParser {}", 1, "a span parser");
  return steps;
}

std::vector<AnnotatorDesign::Step> AnnotatorDesign::entity_steps() const {
  std::vector<std::string> columns;
  for (const std::string& column : format_.entities) columns.push_back(yaml_string(column));
  if (tags_as_published())
    return {{published("PretrainedTagger", "      ") + "      column: " + columns[0], 1,
             "a tagger of entities"}};
  if (!survey_.has_stacked_labels) {
    return {{fmt::format("!Tagger {{columns: [{0}], crf: [{0}], hidden_dim: 128}}",
                         fmt::join(columns, ", ")),
             1, "a CRF for entities"}};
  }
  std::vector<Step> steps;
  for (const std::string& column : columns)
    steps.emplace_back(fmt::format("!SpanTagger {{column: {}}}", column), 1,
                       "a tagger of nested spans");
  return steps;
}

std::vector<AnnotatorDesign::Step> AnnotatorDesign::steps() const {
  return task_ == Task::ner ? entity_steps() : treebank_steps();
}

bool AnnotatorDesign::can_be_calibrated_on(const AnnotationSurvey& dev) const {
  if (task_ == Task::ner) return !survey_.has_stacked_labels && dev.has(format_.entities[0]);
  if (task_ == Task::constituency) return false;
  if (survey_.words_with_heads > 0) return dev.words_with_heads > 0 && dev.has("deprel");
  return survey_.has("upos") && dev.has("upos");
}

bool AnnotatorDesign::tags_as_published() const {
  return start_ && task_ == Task::ner && !survey_.has_stacked_labels &&
         format_.entities.size() == 1;
}

double AnnotatorDesign::rate() const {
  return !start_ ? 0.006 : start_->uses_lora() ? start_->rate() : 0.003;
}

std::string AnnotatorDesign::published(std::string_view tag, std::string_view indent) const {
  const StartingPoint& start = start_.value();
  std::string text = fmt::format("!{}\n{}", tag, start.arguments(indent));
  if (!start.uses_lora())
    text += fmt::format("{}rate_factor: {:.2g}\n", indent, start.rate() / rate());
  return text;
}

std::string AnnotatorDesign::encoder() const {
  if (start_) return published("PretrainedEncoder", "    ");
  int width = is_fast_ ? 64 + 64 : 100 + 100 + 100;
  std::string more;
  if (lexicon_) {
    more += fmt::format("      - !LexiconEmbedder {{lexicon: {}}}\n",
                        has_segmenter() ? "!Ref model.segmenter.lexicon"
                                        : fmt::format("!Lexicon {{filename: {}}}", *lexicon_));
    width += 64;
  }
  if (survey_.names_treebanks) {
    more += "      - !TreebankEmbedder {}\n";
    width += 16;
  }
  const bool finds_entities = task_ == Task::ner;
  if (finds_entities) more += "    embedder_dropout: 0.25\n";
  const auto [layers, hidden, least_share] = kEncoderSizes.at(size_);
  const std::string of_words =
      is_fast_ ? std::string(kFastEmbedders)
               : fmt::format(R"(      - !ColumnEmbedder {{emb_dim: 100{}}}
      - !CharacterEmbedder {{emb_dim: 100}}
      - !NgramEmbedder {{emb_dim: 100{}}}
)",
                             finds_entities ? ", word_dropout: 0.3" : "",
                             finds_entities ? ", longest: 7, dropout: 0.4" : "");
  return fmt::format(R"(!WordEncoder
    embedders:
{}{}    dim: {}
    transducer: !BiLSTMSeqTransducer {{layers: {}, hidden_dim: {}}}
)",
                     of_words, more, width, layers, hidden);
}

std::string AnnotatorDesign::segmenter(std::string_view indent) const {
  const bool is_small = is_fast_ && !is_hard_to_segment();
  std::string text = fmt::format(
      "!Segmenter  # Divides raw text into sentences, tokens and words.\n"
      "{0}emb_dim: {1}\n{0}dropout: 0.15\n"
      "{0}transducer: !BiLSTMSeqTransducer {{layers: {2}, hidden_dim: {3}, var_dropout: {4}}}\n",
      indent, is_small ? 24 : 48, is_fast_ ? 1 : 2, is_small ? 64 : 128, is_small ? 0.1 : 0.2);
  if (lexicon_) text += fmt::format("{}lexicon: !Lexicon {{filename: {}}}\n", indent, *lexicon_);
  return text;
}

std::string_view AnnotatorDesign::globals() const {
  return start_ || is_fast_ ? kGlobalsOf16Bits : "";
}

std::string AnnotatorDesign::model(std::string_view train_files) const {
  const std::string reader = fmt::format("  reader: {}\n", format_.reader(train_files));
  if (!has_steps()) return segmenter("  ") + reader;
  std::string text = "!Pipeline\n" + reader;
  if (has_segmenter()) text += "  segmenter: " + segmenter("    ");
  if (!tags_as_published()) text += "  encoder: " + encoder();
  text += "  steps:\n";
  std::vector<double> weights;
  for (const Step& step : steps()) {
    text += fmt::format("    - {}\n", step.yaml);
    weights.push_back(step.weight);
  }
  return text + fmt::format("  loss_weight: [{}]\n", fmt::join(weights, ", "));
}

// Decay keeps the vectors of rare features small, which matters most in a small corpus.
std::string AnnotatorDesign::trainer() const {
  if (is_fast_) {
    return R"(!MuonTrainer
    alpha: 0.008
    newton_schulz_steps: 4
    weight_decay: 0.03
    schedule: !LinearSchedule {warmup: 0.05}
)";
  }
  const double worth = (task_ == Task::ner  ? 20'000
                        : task_ == Task::ud ? 4'000
                                            : 12'000) /
                       static_cast<double>(survey_.words);
  return fmt::format(R"(!AdamTrainer
    alpha: {}
    beta_2: 0.95
    weight_decay: {:.2g}
    decoupled_weight_decay: true
    rescale_grads: 1
    schedule: !LinearSchedule {{warmup: 0.05}}
)",
                     rate(), start_ ? 0.01 : std::clamp(worth, 0.03, 0.3));
}

std::string AnnotatorDesign::entity_metric() const {
  if (format_.kind == AnnotationFormat::Kind::conllu)
    return fmt::format("!SpanF1Evaluator {{attribute: {}, by_type: true}}",
                       yaml_string(format_.entities[0]));
  std::vector<int64_t> numbers;
  for (const std::string& column : format_.entities)
    numbers.push_back(std::ranges::find(*format_.columns, column) - format_.columns->begin() + 1);
  return fmt::format("!SpanF1Evaluator {{column: [{}], by_type: true}}", fmt::join(numbers, ", "));
}

std::vector<std::string> AnnotatorDesign::metrics(const AnnotationSurvey& scored) const {
  if (task_ == Task::ner) return {entity_metric()};
  if (task_ == Task::constituency) return {"brackets"};
  std::vector<std::string> names;
  const auto both_have = [&](const char* column) {
    return survey_.has(column) && scored.has(column);
  };
  if (survey_.words_with_heads > 0 && scored.words_with_heads > 0) {
    if (both_have("deprel")) names.emplace_back("las");
    names.emplace_back("uas");
    if (survey_.has_enhancements && !is_fast_ && scored.has_enhancements)
      names.emplace_back("elas");
  }
  for (const char* column : {"upos", "xpos", "feats"}) {
    if (both_have(column)) names.emplace_back(column);
  }
  if (both_have("lemma")) names.emplace_back("lemmas");
  names.insert(names.end(), {"words", "tokens", "sentences"});
  return names;
}

std::string AnnotatorDesign::summary() const {
  std::vector<std::string> parts;
  if (has_segmenter())
    parts.emplace_back(survey_.multiword_tokens > 0 ? "a segmenter that splits multiword tokens"
                                                    : "a segmenter");
  for (const Step& step : steps()) parts.push_back(step.summary);
  if (start_) return fmt::format("{}, on {}", fmt::join(parts, ", "), start_->summary());
  const auto [layers, hidden, least_share] = kEncoderSizes.at(size_);
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     has_steps() ? fmt::format(", on a BiLSTM of {}×{}", layers, hidden) : "");
}

}  // namespace xtrain::starter
