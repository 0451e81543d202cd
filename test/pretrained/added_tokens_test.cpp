#include "test/pretrained/published.h"
#include "test/support/scripts.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// A TinyModel that is about to be trained on `text`, as its source and as its target.
struct TaughtSeq2Seq {
  TaughtSeq2Seq(const std::string& kind, const std::string& text,
                const std::string& arguments = "") {
    static const Registry kRegistry = builtin_registry();
    TinyModel(kind).write(folder.path());
    Node config = parse_yaml(fmt::format("!PretrainedSeq2Seq {{{}}}", arguments));
    config.set("source", Node::scalar(folder.path().string(), true));
    const Child<Model> child = load_component<Model>(config, kRegistry);
    const Path file = folder.write("text", text);
    context.set_training_files({{child.blueprint().get(), {{file, {}, false}, {file, {}, true}}}});
    model = context.build(child);
  }

  std::string rewritten(const std::string& record) const {
    const Tokens ids = model->trg_reader().encode(record);
    return model->trg_reader().decode(TokenSpan(ids).first(ids.size() - 1));
  }

  Scratch folder;
  Context context;
  std::shared_ptr<Model> model;
};

}  // namespace

TEST(AddedCharacters, LetEachModelWriteItsTargetsInAnyScript) {
  const ManyScripts text(30);
  for (const char* kind : {"t5", "bart", "marian"}) {
    SCOPED_TRACE(kind);
    const TaughtSeq2Seq taught(kind, join_lines(text.other));
    const Reader& source = taught.model->src_reader();
    for (size_t i = 0; i < text.other.size(); ++i) {
      const std::string& line = text.other[i];
      if (line.find('<') != std::string::npos) continue;  // Special tokens stay what they are.
      ASSERT_EQ(taught.rewritten(line), line);
      ASSERT_EQ(source.encode(line), source.encode(text.composed[i]));
      for (const Token id : source.encode(line)) ASSERT_FALSE(source.is_unknown(id)) << line;
    }
  }
}

TEST(AddedCharacters, LeaveOtherTextAndSpecialTokensTheirIds) {
  const Published<PretrainedSeq2Seq> published("t5");
  const TaughtSeq2Seq taught("t5", "猫 < ²\n");
  EXPECT_GT(taught.model->trg_reader().vocab_size(), published->trg_reader().vocab_size());
  for (const char* line : {"A dog, 2 cats.", "a <extra_id_0> b"}) {
    EXPECT_EQ(taught.model->src_reader().encode(line), published->src_reader().encode(line));
  }
}

TEST(AddedCharacters, SpellTheNamesOfAGraph) {
  const std::string graph = "(n / name :op1 \"Łódź {猫}\" :mod (c / 犬-01))";
  const Scratch folder;
  const TaughtSeq2Seq taught(
      "t5", graph + "\n",
      "trg_reader: !AmrReader {train_files: " +
          write_yaml(Node::scalar(folder.write("amr", graph).string(), true)) + "}");
  EXPECT_THAT(taught.rewritten(graph), AllOf(HasSubstr("\"Łódź {猫}\""), HasSubstr("/ 犬-01")));
}

TEST(AddedCharacters, DifferFromEachOtherInEmbeddingsThatStayFrozen) {
  const TaughtSeq2Seq taught("t5", "猫犬\n", "freeze_embeddings: true");
  const ParameterGroup& group = dynamic_cast<Weighted&>(*taught.model).groups().at("embeddings");
  EXPECT_TRUE(group.frozen());
  const Tensor table = group.parameters()[0].tensor;
  EXPECT_GT(table[-1].sub(table[-2]).norm().item<double>(), 0.2 * table[5].norm().item<double>());
}

}  // namespace xtrain::test
