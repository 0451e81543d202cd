#include "xtrain/pretrained/graph_reader.h"
#include "test/pretrained/published.h"
#include "xtrain/amr/amr_constraint.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/penman.h"

namespace xtrain::test {
namespace {

const std::string kOddGraph =
    R"((w / want-01 :ARG0 (p / person :name (n / name :op1 "New York" :op2 "\"(")) :polarity - :ARG1 (g / go-77 :ARG0 p :quant 3.5)))";

Published<PretrainedSeq2Seq> graph_writer(const std::string& kind) {
  const Scratch folder;
  const Path file = folder.write("train.amr", kOddGraph + "\n");
  return Published<PretrainedSeq2Seq>(kind,
                                      fmt::format("trg_reader: !AmrReader {{train_files: '{}'}}",
                                                  replace_all(file.string(), "'", "''")));
}

}  // namespace

TEST(PretrainedGraphReader, SpellsAGraphThatTheConstraintAllowsAndReadsItBack) {
  for (const char* kind : {"t5", "bart", "marian"}) {
    const auto model = graph_writer(kind);
    const Reader& reader = model->trg_reader();
    const Tokens ids = reader.encode(kOddGraph);
    const auto state =
        std::move(AmrConstraint().start(reader, std::vector<std::vector<std::string>>(1))[0]);
    for (size_t room = ids.size(); const Token id : ids) {
      ASSERT_TRUE(state->allows(id, room--)) << kind << reader.spell({&id, 1});
      state->advance(id);
    }
    EXPECT_EQ(
        reader.decode(TokenSpan(ids).first(ids.size() - 1)),
        R"((w / want-01 :ARG0 (p / person :name (n / name :op1 "New York" :op2 "\"(")) :ARG1 (g / go-77 :ARG0 p :quant 3.5) :polarity -))");
  }
}

TEST(PretrainedGraphReader, KeepsTheStructureAroundCharactersThatItLacks) {
  const auto model = graph_writer("t5");
  const Tokens ids = model->trg_reader().encode(R"((n / 猫 :op1 "Łza"))");
  EXPECT_EQ(model->trg_reader().decode(TokenSpan(ids).first(ids.size() - 1)),
            R"((x / ? :op1 "?za"))");
}

TEST(PretrainedGraphReader, MakesAGraphOfAnyWalkThatTheConstraintAllows) {
  for (const char* kind : {"t5", "bart"}) {
    const auto model = graph_writer(kind);
    const auto& reader = dynamic_cast<const PretrainedGraphReader&>(model->trg_reader());
    const auto start =
        std::move(AmrConstraint().start(reader, std::vector<std::vector<std::string>>(1))[0]);
    Random random(1);
    for (size_t walk = 0; walk < 150; ++walk) {
      const auto state = start->copy();
      Tokens ids;
      for (size_t room = 5 + (walk % 40); ids.empty() || ids.back() != kEndToken; --room) {
        std::map<GraphReader::Piece, Tokens> allowed;
        for (Token id = 0; id < reader.vocab_size(); ++id) {
          if (state->allows(id, room)) allowed[reader.kind_of(id)].push_back(id);
        }
        ASSERT_FALSE(allowed.empty()) << reader.spell(ids);
        const Tokens& choices =
            std::next(allowed.begin(), static_cast<int64_t>(random.below(allowed.size())))->second;
        ids.push_back(choices[random.below(choices.size())]);
        state->advance(ids.back());
      }
      ids.pop_back();
      EXPECT_NO_THROW(parse_penman(graph_line(reader.graph_tokens(ids, {})))) << reader.spell(ids);
    }
  }
}

}  // namespace xtrain::test
