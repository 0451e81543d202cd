#include <ATen/ops/allclose.h>
#include <ATen/ops/ones.h>

#include <c10/core/GradMode.h>
#include "test/support/building.h"
#include "test/support/toy_language.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/side_by_side.h"
#include "xtrain/transducer/edit_aligner.h"
#include "xtrain/transducer/edit_decoding.h"
#include "xtrain/transducer/register.h"
#include "xtrain/transducer/symbol_reader.h"

namespace xtrain::test {
namespace {

std::shared_ptr<Reader> symbols_of(const std::string& text, const std::string& settings) {
  const Scratch folder;
  return build<Reader>(
      fmt::format("!SymbolReader {{train_files: '{}', {}}}",
                  replace_all(folder.write("words", text).string(), "'", "''"), settings),
      registry_of({register_transducer}));
}

std::string spelt(const Reader& reader, std::string_view record) {
  const Tokens ids = reader.encode(record);
  return reader.spell(TokenSpan(ids).first(ids.size() - 1));
}

std::string round_trip(const Reader& reader, std::string_view record) {
  const Tokens ids = reader.encode(record);
  return reader.decode(TokenSpan(ids).first(ids.size() - 1));
}

Tokens apply_script(const Tokens& script, const Tokens& source) {
  Tokens output;
  size_t place = 0;
  for (const Token action : script) {
    if (action == kCopy) output.push_back(source.at(place));
    if (action > kCopy) output.push_back(action);
    place += action == kCopy || action == kSkip ? 1 : 0;
  }
  EXPECT_EQ(place, source.size());
  EXPECT_EQ(script.back(), kStop);
  return output;
}

}  // namespace

TEST(SymbolReader, ReadsFeaturesAsASetAndKeepsUnknownLetters) {
  const auto reader =
      symbols_of("çay\tN;PSS2S\nev\tV.PTCP;NOM(3,PL);PSS1P\n", "byte_fallback: true");
  EXPECT_EQ(reader->encode("c\u0327ay\t\tPSS2S|N|NEW"), reader->encode("çay\tN;PSS2S"));
  EXPECT_EQ(spelt(*reader, "e\tNOM(PL)"), "NOM NOM(PL e");
  EXPECT_EQ(round_trip(*reader, "çağ 猫\tN"), "çağ 猫");
  EXPECT_THAT(error_of([&] { reader->as_source("ev"); }), HasSubstr("a tab, and its features"));
  EXPECT_THAT(error_of([&] { reader->encode("ev\tevler\tN"); }), HasSubstr("3 columns"));
  EXPECT_THAT(log_of([&] { reader->as_source("ev\tNEW"); }), HasSubstr("\"NEW\" was not in"));
}

TEST(SymbolReader, TakesSyllablesAccentsAndPhonesApartAsAsked) {
  const auto letters = symbols_of("한 é a\n", "decompose: false");
  EXPECT_EQ(spelt(*letters, "하é"), "\u1112 \u1161 é");
  EXPECT_EQ(round_trip(*letters, "하Éà"), "하éa");
  EXPECT_EQ(spelt(*symbols_of("é\n", "decompose: true"), "é"), "e \u0301");
  const auto phones = symbols_of("t͡ɕʰ e\u0303\n", "symbols: phones");
  EXPECT_EQ(phones->encode("t͡ɕʰ  ẽ").size(), 3);
  EXPECT_EQ(round_trip(*phones, "t͡ɕʰ ẽ"), "t͡ɕʰ e\u0303");
}

TEST(EditAligner, GivesScriptsThatWriteTheirTargets) {
  Random random(1);
  std::vector<SymbolPair> pairs(60);
  for (SymbolPair& pair : pairs) {
    for (Tokens* side : {&pair.source, &pair.target}) {
      for (uint64_t left = random.below(7); left > 0; --left)
        side->push_back(kCopy + 1 + static_cast<Token>(random.below(4)));
    }
  }
  for (const auto copying : {EditAligner::Copying::on, EditAligner::Copying::off}) {
    const EditAligner aligner(EditAligner::learn(pairs, copying).text(), copying);
    for (const SymbolPair& pair : pairs)
      EXPECT_EQ(apply_script(aligner.align(pair), pair.source), pair.target);
  }
}

TEST(EditAligner, LearnsWhichLetterMakesWhichSound) {
  // The letter 3 is silent, 4 sounds as 10, and 5 as 11 and 12.
  const std::map<Token, Tokens> sounds{{3, {}}, {4, {10}}, {5, {11, 12}}};
  Random random(1);
  std::vector<SymbolPair> pairs(200);
  for (auto& [letters, phones] : pairs) {
    for (uint64_t left = 1 + random.below(5); left > 0; --left) {
      letters.push_back(3 + static_cast<Token>(random.below(3)));
      phones.insert(phones.end(), sounds.at(letters.back()).begin(),
                    sounds.at(letters.back()).end());
    }
  }
  EXPECT_THAT(EditAligner::learn(pairs, EditAligner::Copying::off).align({{3, 5, 4}, {11, 12, 10}}),
              ElementsAre(kSkip, 11, 12, kSkip, 10, kSkip, kStop));
}

TEST(EditDecoding, AgreesWithTrainingAndSumsToOne) {
  ParameterGroup weights;
  Context context;
  const Registry registry = registry_of({register_initializers});
  const auto initializer =
      load_component<Initializer>(parse_yaml("!GlorotInitializer {}"), registry);
  const std::array networks{EditNetwork(Scope(weights), {6, 6, 8, 2, 0, 0, true},
                                        Initializers({{initializer}, initializer}, context))};
  weights.allocate(Random(1));
  EditSources sources;
  sources.symbols.add(Tokens{3, kEndToken});
  sources.features.add(Tokens{5, kEndToken});
  const c10::NoGradGuard no_grad;

  // Writing 4 and stopping after a skip, as training scores it and as the network's steps do.
  EditNetwork::Scripts script{{{kStop, 4}, {0, 0}}, {0, 2}, {}, {0, 3}, {4, kSkip, kStop}};
  script.choices.add(0, 0, 0);
  script.choices.add(1, 0, 0);
  script.choices.add(1, 1, 1);
  Pass pass = Pass::evaluation();
  EditNetwork::State state = networks[0].start(sources);
  const Tensor first = networks[0].step(state, {{kStop}, {0}}, {{0, 0}, {0, 1}, {0, 1}});
  const Tensor second = networks[0].step(state, {{4}, {0}}, {{0, 0}, {0, 1}, {0, 1}});
  EXPECT_NEAR(networks[0].log_probabilities(sources, script, {}, pass).item<double>(),
              first[0][4].add(second[0][kSkip]).add(second[1][kStop]).item<double>(), 1e-5);

  // The 3 is copied, or written before or after the skip. Actions that cannot be taken get nothing.
  const auto chance = [&](int choice, Token action) {
    const Tensor own = first[choice].exp();
    const Tensor impossible = choice == 0 ? own[kStop] : own[kSkip].add(own[kCopy]);
    return own[action].item<double>() / (1 - impossible.add(own[5]).item<double>());
  };
  EditDecoding decoding(networks, sources, {{3, kEndToken}, {true, true, true, true, true, false}});
  const Tensor symbols = decoding.step(Tokens{kStartToken}).exp()[0];
  EXPECT_NEAR(symbols[3].item<double>(),
              chance(0, kCopy) + chance(0, 3) + (chance(0, kSkip) * chance(1, 3)), 1e-6);
  EXPECT_NEAR(symbols.sum().item<double>(), 1, 1e-6);
}

TEST(SumSideBySide, PassesEachNetworkItsGradient) {
  std::vector<Tensor> weights;
  for (int i = 0; i < 5; ++i) weights.push_back(at::ones({}).mul(i).requires_grad_());
  const Tensor sum = ops::sum_side_by_side(5, [&](int64_t i) { return weights[i].square(); });
  EXPECT_EQ(sum.item<float>(), 30);
  sum.mul(3).backward();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(weights[i].grad().item<float>(), 6 * i);
}

}  // namespace xtrain::test
