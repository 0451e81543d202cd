#include "xtrain/experiment/pack_model.h"

#include "xtrain/base/checksum.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/pack.h"
#include "xtrain/base/unnamed_file.h"
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/experiment/loaded_models.h"
#include "xtrain/experiment/model_card.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/experiment/model_tags.h"
#include "xtrain/experiment/packed_config.h"
#include "xtrain/experiment/private_text.h"
#include "xtrain/store/results_text.h"

namespace xtrain {
namespace {

// The weights and the kept files, as they go into a pack.
class PackedWeights {
 public:
  explicit PackedWeights(const ModelFiles& files) {
    const TensorFile weights(files.weights(), kWeightsFormat);
    verify_kept_files(weights, files.data());
    TensorTable table = weights.table();
    for (const auto& [name, tensor] : table.tensors) parameters_ += tensor.size();
    for (const std::string& name : kept_file_names(weights)) {
      kept_[name] = without_tool_notes(name, read_file(files.data() / name));
      table.metadata["file:" + name] = Checksum().add(kept_[name]).hex();
    }
    if (table.metadata == weights.table().metadata) {
      bytes_.emplace(files.weights());
      return;
    }
    // The weights record the checksums of the kept files, so they change with them.
    const File copy = unnamed_file("a temporary copy of the weights");
    save_weights(path_of_descriptor(copy), std::move(table));
    bytes_.emplace(path_of_descriptor(copy));
  }

  std::string_view bytes() const { return bytes_.value().bytes(); }
  const KeptFiles& kept() const { return kept_; }
  size_t parameters() const { return parameters_; }

 private:
  std::optional<MappedFile> bytes_;
  KeptFiles kept_;
  size_t parameters_ = 0;
};

std::optional<Results> results_for_pack(const ModelFiles& files) {
  if (!is_present(files.results())) return std::nullopt;
  Results results = parse_results(read_file(files.results()), files.results());
  results.name = without_places(results.name);
  for (Score& score : results.scores) {
    for (std::string* text : {&score.metric, &score.text, &score.desc}) {
      *text = without_places(*text);
    }
  }
  return results;
}

// It lists only files that the packed config names, and has no checksum of the original config.
std::optional<InputRecord> record_for_pack(const Path& model_file, const Node& config) {
  std::optional<InputRecord> record = InputRecord::read(model_file);
  if (!record) return std::nullopt;
  std::erase_if(record->files, [&](const InputRecord::Entry& entry) {
    return config.find_path(entry.argument) == nullptr;
  });
  return InputRecord{.files = std::move(record->files)};
}

}  // namespace

std::string pack_model(const Path& model_file, const Path& output, const Registry& registry,
                       const PackOptions& options) {
  if (output.extension() == ".gz") {
    throw InputError("{}: a pack is a zip file, so its name cannot end in .gz", output.string());
  }
  const ModelFiles files{model_file};
  const OutputScope scope(
      {{files.config, files.data(), files.state(), files.checkpoints()}, options.overwrite});
  expect_replaceable(output);

  Diagnostics diagnostics;
  const Node saved = read_saved_config(model_file, {}, registry, diagnostics);
  diagnostics.settle();
  expect_weights(files);
  expect_no_stray_links(model_file);
  CardFacts facts{.config = config_for_pack(saved, registry)};
  const PackedWeights weights(files);
  if (const Node* name = facts.config.find("name")) facts.name = name->text;
  facts.record = record_for_pack(model_file, facts.config);
  facts.results = results_for_pack(files);
  facts.parameters = weights.parameters();
  for (const OfferedModel& model : offered_models(saved)) {
    facts.source_tags.merge(stored_source_tags(files, saved, model.path).tags);
  }
  facts.note =
      options.note.value_or(is_pack(model_file) ? read_pack_manifest(model_file).note : "");

  std::string card = model_card(facts, registry);
  KeptFiles texts{{std::string(kPackedConfig), model_file_text(facts.config)}};
  if (facts.results) texts[files.results().filename()] = results_text(*facts.results);
  if (facts.record) texts[InputRecord::path_for(model_file).filename()] = facts.record->text();
  std::vector<ZipMember> members{{std::string(kPackedCard), card}};
  for (const auto& [name, text] : texts) members.push_back({name, text});
  for (const auto& [name, bytes] : weights.kept()) members.push_back({name, bytes});
  members.push_back({files.weights().filename(), weights.bytes()});
  replace_output(output, [&](const File& file) {
    write_pack(file, {facts.name, XTRAIN_VERSION, facts.note}, members);
  });
  return card;
}

}  // namespace xtrain
