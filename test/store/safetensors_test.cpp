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

TEST(Safetensors, OpensOlderVersionsOnly) {
  EXPECT_NO_THROW(parse_tensors(sample_bytes({"sample", 1}), kSample, "file"));
  EXPECT_THAT(fault_of(sample_bytes({"sample", 3})), HasSubstr("use a newer xtrain"));
  EXPECT_THAT(fault_of(sample_bytes({"other", 1})), HasSubstr("holds no xtrain sample"));
}

}  // namespace xtrain::test
