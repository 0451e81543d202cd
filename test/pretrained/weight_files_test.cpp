#include "xtrain/pretrained/weight_files.h"

#include "xtrain/nn/parameters.h"

#include "test/support/scratch.h"
#include "test/support/tiny_models.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/weight_files.h"

namespace xtrain::test {
namespace {

template <class Number>
TinyModel::Weights two_numbers(const char* type, Number first, Number second) {
  return {{2}, std::string(bytes_of(std::array{first, second})), type};
}

std::array<float, 2> read_two(const Scratch& folder, const std::string& name) {
  const WeightFiles files(hub::Repository(folder.path(), "main"), {"model."});
  const Tensor values = files.read(name, {2});
  return {values[0].item<float>(), values[1].item<float>()};
}

}  // namespace

TEST(WeightFiles, ReadShardsOfHalfPrecision) {
  const Scratch folder;
  folder.write("model.safetensors.index.json",
               R"({"weight_map": {"model.a": "1.safetensors", "b": "2.safetensors"}})");
  folder.write("1.safetensors",
               TinyModel::serialize({{"model.a", two_numbers<uint16_t>("F16", 0x3C00, 0xC100)}}));
  EXPECT_THAT(error_of([&] { read_two(folder, "a"); }),
              HasSubstr("the shard 2.safetensors is missing"));
  folder.write("2.safetensors",
               TinyModel::serialize({{"b", two_numbers<uint16_t>("BF16", 0x3F00, 0xC040)}}));
  EXPECT_THAT(read_two(folder, "a"), ElementsAre(1, -2.5));
  EXPECT_THAT(read_two(folder, "b"), ElementsAre(0.5, -3));
}

// test/hub/torch_file_test.cpp says what the file holds.
TEST(WeightFiles, ReadShardsThatPyTorchSaved) {
  const Scratch folder;
  folder.write("pytorch_model.bin.index.json", R"({"weight_map": {"model.a": "1.bin"}})");
  folder.write("1.bin", read_file(XTRAIN_SOURCE_DIR "/test/hub/saved_by_torch/legacy.bin"));
  EXPECT_THAT(read_two(folder, "a"), ElementsAre(0, 1));
  EXPECT_THAT(read_two(folder, "half"), ElementsAre(1, -2.5));
  EXPECT_THAT(read_two(folder, "brain"), ElementsAre(0.5, -3));
  const WeightFiles files(hub::Repository(folder.path(), "main"), {});
  const Tensor turned = files.read("turned", {3, 2}).contiguous();
  EXPECT_THAT(span_of(turned), ElementsAre(2, 5, 3, 6, 4, 7));
}

TEST(WeightFiles, NameWhatIsWrong) {
  const Scratch folder;
  const auto error = [&](const std::string& name) {
    return error_of([&] { read_two(folder, name); });
  };
  EXPECT_THAT(error("a"), HasSubstr("model.safetensors is missing"));
  folder.write("pytorch_model.bin", "");
  EXPECT_THAT(error("a"), HasSubstr("pytorch_model.bin cannot be read"));
  const std::string whole = TinyModel::serialize({{"ints", two_numbers<int8_t>("I8", 1, 2)},
                                                  {"long", {{3}, "123456789012"}},
                                                  {"nan", two_numbers<float>("F32", 1, NAN)},
                                                  {"short", {{2}, "1234"}}});
  folder.write("model.safetensors", whole);
  EXPECT_THAT(error("a"), HasSubstr("has no weights for a"));
  EXPECT_THAT(error("ints"), HasSubstr("holds ints as I8"));
  EXPECT_THAT(error("long"), HasSubstr("as [3], but its config.json makes it [2]"));
  EXPECT_THAT(error("nan"), HasSubstr("not finite"));
  EXPECT_THAT(error("short"), HasSubstr("does not fit its bytes"));
  for (size_t size = 0; size < whole.size(); size += 7) {
    folder.write("model.safetensors", whole.substr(0, size));
    EXPECT_THAT(error("a"), HasSubstr("model.safetensors is cut off"));
  }
  folder.write("model.safetensors", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_THAT(error("a"), HasSubstr("Git LFS pointer"));
}

TEST(WeightFiles, LimitTheirHeaders) {
  const Scratch folder;
  const auto error = [&](const std::string& header) {
    folder.write(
        "model.safetensors",
        std::string(bytes_of(std::array<uint64_t, 1>{header.size()})) + header + "12345678");
    return error_of([&] { read_two(folder, "a"); });
  };
  EXPECT_THAT(error(R"({"a": )" + std::string(100'000, '[')),
              HasSubstr("nested past the limit of 64"));
  EXPECT_THAT(error("{}" + std::string(16 << 20, ' ')), HasSubstr("limit of 16 MB"));
  for (const char* shape : {"[4000000000, 4000000000]", "[-1, -2]", "[1e300]"}) {
    EXPECT_THAT(error(fmt::format(
                    R"({{"a": {{"dtype": "F32", "data_offsets": [0, 8], "shape": {}}}}})", shape)),
                HasSubstr("a shape that does not fit its bytes"));
  }
}

TEST(WeightFiles, StayInTheirFolder) {
  const Scratch scratch;
  const Path outside =
      scratch.write("x", TinyModel::serialize({{"a", two_numbers<float>("F32", 1, 2)}}));
  for (const std::string& name : {std::string("../x"), outside.string()}) {
    scratch.write("m/model.safetensors.index.json",
                  nlohmann::json{{"weight_map", {{"a", name}}}}.dump());
    EXPECT_THAT(error_of([&] { WeightFiles(hub::Repository(scratch / "m", "main"), {}); }),
                HasSubstr("cannot be one of its files"));
  }
}

}  // namespace xtrain::test
