#include "xtrain/models/ctranslate2_export.h"

#include "xtrain/data/subword_reader.h"
#include "xtrain/kernels/layer_norm.h"
#include "xtrain/models/ctranslate2_file.h"
#include "xtrain/models/ctranslate2_variables.h"
#include "xtrain/nn/ops.h"
#include "xtrain/store/score_json.h"

namespace xtrain {
namespace {

constexpr int64_t kExportedPositions = 1024;

NamedWeights variables_of(Transformer& model) {
  const Transformer::Args& args = model.args();
  Ctranslate2Variables variables(
      merged_weights(model, nn::lora_scale(args.lora_rank, args.lora_alpha)));
  const NamedWeights& own = variables.own();
  const auto or_tied = [&](const char* name) {
    return own.at(own.contains(name) ? name : "trg_embedding");
  };
  variables.set("encoder/embeddings_0/weight", or_tied("src_embedding"));
  variables.set("decoder/embeddings/weight", own.at("trg_embedding"));
  variables.set("decoder/projection/weight", or_tied("output.weight"));
  variables.set("decoder/projection/bias", own.at("output.bias"));
  const Tensor positions =
      ops::sinusoids(kExportedPositions, args.dim).narrow(0, 0, kExportedPositions);
  for (const std::string stack : {"encoder", "decoder"}) {
    if (args.positions == Positions::sinusoidal)
      variables.set(stack + "/position_encodings/encodings", positions);
    variables.add_stack(args.stack_options(stack == "decoder"), true, stack + ".norm");
  }
  return variables.all();
}

void export_reader(const Reader& reader, const Path& folder, const std::string& side) {
  std::vector<std::string> tokens{"<s>", "</s>"};
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id) {
    tokens.push_back(reader.is_unknown(id) ? "<unk>" : reader.spell({&id, 1}));
  }
  save_file(folder / (side + "_vocabulary.json"), json_text(tokens, 0));
  if (const auto* subwords = dynamic_cast<const SubwordReader*>(&reader)) {
    save_file(folder / (side + ".spm"), subwords->model().bytes());
  }
}

}  // namespace

void export_to_ctranslate2(Transformer& model, const Path& folder) {
  if (!model.src_reader().factor_readers().empty()) {
    throw InputError("a model with source factors cannot be exported to CTranslate2");
  }
  export_reader(model.src_reader(), folder, "source");
  export_reader(model.trg_reader(), folder, "target");
  save_file(folder / "config.json", json_text({{"add_source_bos", false},
                                               {"add_source_eos", true},
                                               {"bos_token", "<s>"},
                                               {"eos_token", "</s>"},
                                               {"unk_token", "<unk>"},
                                               {"decoder_start_token", "<s>"},
                                               {"layer_norm_epsilon", kernels::kLayerNormEpsilon}},
                                              2));
  save_ctranslate2_file(folder / "model.bin", variables_of(model));
}

}  // namespace xtrain
