#include "xtrain/pretrained/pretrained_tagger.h"

#include <nlohmann/json.hpp>

#include "xtrain/annotators/label_choice.h"
#include "xtrain/nn/device.h"
#include "xtrain/pretrained/weight_files.h"

namespace xtrain {

void PretrainedTagger::Args::check(Problems& problems) const {
  check_label_column("column", column, problems);
  if (column == "lemma")
    problems.error("column", "for lemmas, use a !Lemmatizer on a !PretrainedEncoder");
  check_freezing(tuning, false, rate_factor, problems);
}

PretrainedTagger::PretrainedTagger(const Args& args, Context& context)
    : Annotator(args.annotator, context),
      WordBackbone(args.source, SubwordPooling::first, args.window, context),
      published_labels_(
          hub::read_tagger_labels(source().files().at("config.json"), source().name())),
      column_(args.column, reader(), folding(), context, published_labels_) {
  if (column_.has_stand_in()) {
    throw InputError(
        "{} has nothing to learn: in its reader's train_files, every word has _ for {}",
        context.path(), args.column);
  }
  if (!args.constrained) column_.ignore_scheme();
  declare_head();
  assemble({.tuning = args.tuning, .rate_factor = args.rate_factor}, context,
           [&](const WeightFiles& files) { load_head(files); });
  calibration_.emplace(*this, context);
}

// The head's parameters have their published names.
void PretrainedTagger::declare_head() {
  const int64_t dim = architecture().dim;
  const hub::WeightNames& names = architecture().family->weights;
  if (!names.head_map.empty()) {
    head_map_.emplace(Scope(parameters(), names.head_map), dim, dim, 1, nn::Bias::without);
    head_norm_.emplace(Scope(parameters(), names.head_norm), dim,
                       kernels::Norm{.epsilon = static_cast<float>(architecture().norm_epsilon)},
                       nn::Bias::without);
  }
  weight_ = parameters().declare("classifier.weight", {column_.labels().size(), dim},
                                 {.spread = 1 / static_cast<double>(dim)});
  bias_ = parameters().declare("classifier.bias", {column_.labels().size()}, {});
}

// Labels that only the training files have come last, and keep their initial rows. A masked
// language model may have the part of the head that comes before the classifier.
void PretrainedTagger::load_head(const WeightFiles& files) {
  for (const Parameter& parameter : parameters().parameters()) {
    const bool is_classifier = parameter.name.starts_with("classifier.");
    if (published_labels_.empty() && (is_classifier || !files.has(parameter.name))) continue;
    const Tensor rows = is_classifier ? parameter.tensor.narrow(0, 0, std::ssize(published_labels_))
                                      : parameter.tensor;
    rows.copy_(files.read(parameter.name, rows.sizes().vec()));
  }
}

Tensor PretrainedTagger::classifier_inputs(SentenceBatch& batch) const {
  Tensor x = batch.without_roots(word_states(batch));
  if (head_map_ && head_norm_)
    x = (*head_norm_)(ops::activate((*head_map_)(x), {}, Activation::gelu, {}));
  return ops::drop(x, batch.pass().dropout(rate(architecture().dropout), batch.words()));
}

Tensor PretrainedTagger::log_likelihoods(SentenceBatch& batch) const {
  Tokens gold;
  for (const Sentence& sentence : batch.sentences())
    column_.add_gold(sentence, batch.pass().is_training(), gold);
  return ops::sum_by_sentence(ops::target_log_probs(classifier_inputs(batch), weight_, bias_, gold),
                              batch.words());
}

void PretrainedTagger::annotate(SentenceBatch& batch) const {
  write_best_labels(column_, to_host(ops::linear(classifier_inputs(batch), weight_, bias_)), {},
                    this, batch);
}

Publication PretrainedTagger::publication() {
  Publication all = WordBackbone::publication();
  std::erase_if(all.head,
                [](const auto& entry) { return entry.first.starts_with("calibration."); });
  all.edit("config.json", [&](nlohmann::json& config) {
    for (const char* key : {"id2label", "label2id", "num_labels", "_num_labels"}) config.erase(key);
    for (Token id = 0; const std::string& label : column_.labels().labels()) {
      config["id2label"][std::to_string(id)] = label;
      config["label2id"][label] = id++;
    }
  });
  if (column_.scheme() != SpanScheme::free) {
    all.remarks.emplace_back(
        "Other programs take each word's likeliest label, as xtrain does with `constrained: "
        "false`");
  }
  return all;
}

}  // namespace xtrain
