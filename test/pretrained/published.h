#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "test/support/tiny_models.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/pretrained/pretrained_encoder.h"
#include "xtrain/pretrained/pretrained_seq2seq.h"
#include "xtrain/pretrained/pretrained_tagger.h"

namespace xtrain::test {

// The arguments that choose English and French for a TinyModel with language codes, and a comma.
inline std::string languages_of(const std::string& kind) {
  const std::map<std::string, std::string> arguments{
      {"m2m_100", "src_lang: en, trg_lang: fr, "},
      {"nllb", "src_lang: eng_Latn, trg_lang: fra_Latn, "},
      {"mbart", "src_lang: en_XX, trg_lang: fr_XX, "}};
  return arguments.contains(kind) ? arguments.at(kind) : "";
}

// A component built on a TinyModel.
template <class Concrete>
struct Published {
  explicit Published(const std::string& kind, const std::string& arguments = "")
      : Published(TinyModel(kind), languages_of(kind) + arguments) {}

  Published(const TinyModel& model, const std::string& arguments) {
    static const Registry kRegistry = builtin_registry();
    using Interface = typename decltype(Concrete::spec)::Interface;
    model.write(folder.path());
    Node config = parse_yaml(fmt::format("!{} {{{}}}", Concrete::spec.tag, arguments));
    config.set("source", Node::scalar(folder.path().string(), true));
    object = std::dynamic_pointer_cast<Concrete>(
        context.build(load_component<Interface>(config, kRegistry)));
  }

  Concrete* operator->() const { return object.get(); }

  Scratch folder;
  Context context;
  std::shared_ptr<Concrete> object;
};

}  // namespace xtrain::test
