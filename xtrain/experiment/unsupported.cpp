#include "xtrain/experiment/unsupported.h"

#include "xtrain/config/registry.h"

namespace xtrain {

void register_unsupported_tags(Registry& registry) {
  const auto add = [&](std::initializer_list<const char*> tags, const char* reason) {
    for (const char* tag : tags) registry.add_unsupported(tag, reason);
  };
  add({"H5Reader", "NpzReader", "NoopEmbedder", "PreprocExtract", "MelFiltExtractor"},
      "xtrain does not read speech");
  add({"CharFromWordTextReader", "SegmentingSeqTransducer", "SumComposer", "SeqTransducerComposer",
       "LookupComposer", "CharNGramComposer", "SumMultipleComposer"},
      "xtrain does not compose words from characters in this way; try a !SubwordReader");
  add({"LexiconSoftmax"}, "xtrain has no lexicon scorer; use !Softmax");
  add({"AutobatchTrainingRegimen"}, "it is for DyNet; use !SimpleTrainingRegimen with a batcher");
  add({"TransformerTranslator"}, "use !Transformer");
  add({"ExternalTokenizer"}, "run the tokenizer before xtrain, or use a !SubwordReader");
  add({"ReinforceLoss", "MctsSearch", "CascadeGenerator", "SimultaneousTranslator",
       "DotProductRetriever", "LatticeReader", "LatticeLSTMTransducer", "BiLatticeLSTMTransducer"},
      "xtrain has no counterpart of it");
}

void refuse_xnmt_model(const Node& config) {
  if (config.key == "xnmt_subcol_name" || config.tag == "SavedFormatString" ||
      config.tag == "ResourceFile") {
    throw InputError(
        "{}:{}: this model was saved by xnmt, whose weights are not supported; train it again from "
        "its experiment file",
        config.mark.source->name, config.mark.line);
  }
  for (const Node& child : config.children) refuse_xnmt_model(child);
}

}  // namespace xtrain
