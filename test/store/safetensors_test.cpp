#include "xtrain/store/safetensors.h"

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

constexpr Format kSample{"sample", 2};
constexpr std::array<float, 6> kNumbers{1, 2, 3, 4, 5, 6.5};

std::string sample_bytes(Format format = kSample) {
  const Scratch scratch;
  save_tensors(scratch / "file", format, {{{"a.b", {{2, 3}, kNumbers}}}, {{"key", "value"}}});
  return scratch.read("file");
}

std::string fault_of(const std::string& bytes) {
  return error_of([&] { parse_tensors(bytes, kSample, "file"); });
}

}  // namespace

TEST(Safetensors, FollowsThePublishedLayout) {
  const std::string bytes = sample_bytes();
  uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof(size));
  const auto header = nlohmann::json::parse(bytes.substr(8, size));
  EXPECT_EQ(header["a.b"].dump(), R"({"data_offsets":[0,24],"dtype":"F32","shape":[2,3]})");
  EXPECT_EQ(header["__metadata__"]["key"], "value");
  EXPECT_EQ(bytes.substr(8 + size), bytes_of(kNumbers));
  EXPECT_THAT(parse_tensors(bytes, kSample, "file").tensors["a.b"].values,
              testing::ElementsAreArray(kNumbers));
}

TEST(Safetensors, FindsEveryFlippedBitAndEveryCut) {
  const std::string whole = sample_bytes();
  for (size_t byte = 0; byte < whole.size(); ++byte) {
    EXPECT_THAT(fault_of(whole.substr(0, byte)), HasSubstr("file is damaged")) << byte;
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = whole;
      flipped[byte] = static_cast<char>(flipped[byte] ^ (1 << bit));
      EXPECT_THAT(fault_of(flipped), HasSubstr("file is damaged")) << byte << " " << bit;
    }
  }
}

TEST(Safetensors, ParsesAnyDtypeAtAnyOffsetButKeepsItsOwnFilesToAlignedFloats) {
  const auto file_of = [](std::string header, std::string_view data) {
    header.resize(200, ' ');
    return std::string(bytes_of(std::array<uint64_t, 1>{header.size()})) + header +
           std::string(data);
  };
  const std::string mixed = file_of(R"({"__metadata__": {"format": "pt", "count": 2},
      "a": {"dtype": "I8", "shape": [1], "data_offsets": [0, 1]},
      "b": {"dtype": "F32", "shape": [1, 1], "data_offsets": [1, 5]}})",
                                    "abcde");
  const Safetensors file = parse_safetensors(mixed, "file");
  EXPECT_THAT(file.metadata, ElementsAre(testing::Pair("format", "pt")));
  EXPECT_EQ(file.tensors.at("a").dtype, "I8");
  EXPECT_THAT(file.tensors.at("b").shape, ElementsAre(1, 1));
  EXPECT_EQ(file.tensors.at("b").bytes, "bcde");

  EXPECT_EQ(fault_of(mixed), "file is damaged: a is not float32 or bfloat16");
  EXPECT_EQ(fault_of(file_of(R"({"b": {"dtype": "F32", "shape": [1], "data_offsets": [1, 5]}})",
                             "abcde")),
            "file is damaged: b is not aligned");
  EXPECT_EQ(fault_of(file_of(R"({"b": {"dtype": "F32"}})", "")),
            "file is damaged: it has a header that cannot be read: b needs a dtype, a shape and "
            "offsets");
  EXPECT_THAT(fault_of(file_of(std::string(100, '['), "")), HasSubstr("nested past the limit"));
}

TEST(Safetensors, OpensOlderVersionsOnly) {
  EXPECT_NO_THROW(parse_tensors(sample_bytes({"sample", 1}), kSample, "file"));
  EXPECT_THAT(fault_of(sample_bytes({"sample", 3})), HasSubstr("use a newer xtrain"));
  EXPECT_THAT(fault_of(sample_bytes({"other", 1})), HasSubstr("holds no xtrain sample"));
}

}  // namespace xtrain::test
