// `./dev bench decode` checks an exported model in CTranslate2 itself.
#include <cstring>
#include <map>

#include "test/models/zoo.h"
#include "test/support/program.h"

namespace xtrain::test {
namespace {

// Reads a model.bin to its last byte.
class ExportedModel {
 public:
  struct Variable {
    std::vector<uint32_t> shape;
    std::string bytes;
  };

  explicit ExportedModel(std::string_view bytes) : rest_(bytes) {
    EXPECT_EQ(number<uint32_t>(), 6);
    EXPECT_EQ(name(), "TransformerSpec");
    EXPECT_EQ(number<uint32_t>(), 7);
    for (auto count = number<uint32_t>(); count > 0; --count) {
      Variable& variable = variables[name()];
      for (auto rank = number<uint8_t>(); rank > 0; --rank)
        variable.shape.push_back(number<uint32_t>());
      number<uint8_t>();
      variable.bytes = take(number<uint32_t>());
    }
    for (auto count = number<uint32_t>(); count > 0; --count) {
      const std::string alias = name();
      aliases[alias] = name();
    }
    EXPECT_EQ(rest_, "");
  }

  std::map<std::string, Variable> variables;
  std::map<std::string, std::string> aliases;

 private:
  std::string take(size_t size) {
    return std::string(std::exchange(rest_, rest_.substr(size)).substr(0, size));
  }
  template <class Number>
  Number number() {
    Number value = 0;
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    return value;
  }
  std::string name() {
    const std::string text = take(number<uint16_t>());
    return text.substr(0, text.size() - 1);
  }

  std::string_view rest_;
};

const Strings kExport{"export", "out/toy.mod", "-o", "exported"};

}  // namespace

TEST(Export, WritesTheWeightsOnceUnderCtranslate2sNames) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model.activation=swiglu", "model.ff_dim=6"})), exits(0));
  ASSERT_THAT(xtrain(toy, kExport), exits(0));
  const std::string bytes = toy.read("exported/model.bin");
  const ExportedModel model(bytes);
  EXPECT_EQ(model.aliases.at("decoder/projection/weight"), "decoder/embeddings/weight");
  EXPECT_EQ(model.variables.at("decoder/num_heads").bytes, std::string("\2\0", 2));
  EXPECT_THAT(model.variables.at("decoder/layer_0/attention/linear_1/weight").shape,
              testing::ElementsAre(32, 16));
  const auto& gate = model.variables.at("encoder/layer_0/ffn/linear_0/weight");
  const auto& values = model.variables.at("encoder/layer_0/ffn/linear_0_noact/weight");
  EXPECT_THAT(gate.shape, testing::ElementsAre(6, 16));
  EXPECT_NE(toy.weights().find(gate.bytes + values.bytes), std::string::npos);
  EXPECT_EQ(nlohmann::json::parse(toy.read("exported/target_vocabulary.json")).dump(),
            R"(["<s>","</s>","a","b","c","d","e","A","B","C","D","E","<unk>"])");
  EXPECT_THAT(xtrain(toy, kExport), exits(2, "exported exists"));
}

TEST(Export, RefusesOtherModelsAndWritesNothing) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model=" + kZoo.at("DefaultTranslator").yaml()})), exits(0));
  EXPECT_THAT(xtrain(toy, kExport), exits(2, "only a !Transformer"));
  EXPECT_FALSE(exists(toy / "exported"));
}

}  // namespace xtrain::test
