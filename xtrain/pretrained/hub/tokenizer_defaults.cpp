#include "xtrain/pretrained/hub/tokenizer_defaults.h"

#include "xtrain/base/error.h"

namespace xtrain::hub {

TokenizerDefaults tokenizer_defaults(std::string_view model_type, const std::string& source) {
  if (model_type == "bert") {
    return {"WordPiece", {"vocab.txt"}, "[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"};
  }
  if (model_type == "roberta" || model_type == "bart") {
    return {"BPE", {"vocab.json", "merges.txt"}, "<unk>", "<s>", "</s>", "<pad>", "<mask>"};
  }
  if (model_type == "xlm-roberta") {
    return {"Unigram", {"sentencepiece.bpe.model"}, "<unk>", "<s>", "</s>", "<pad>", "<mask>"};
  }
  if (model_type == "t5") return {"Unigram", {"spiece.model"}, "<unk>", "", "</s>", "<pad>", ""};
  if (model_type == "marian") {
    return {"", {"vocab.json", "source.spm", "target.spm"}, "<unk>", "", "</s>", "<pad>", ""};
  }
  throw InputError("{}: there is no tokenizer for the model type '{}'", source, model_type);
}

}  // namespace xtrain::hub
