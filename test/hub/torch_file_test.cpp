// PyTorch 2.14 wrote the files in saved_by_torch. Each has "model.a" = [0, 1], and "turned", the
// transpose of [[2, 3, 4], [5, 6, 7]], as views of one storage; "half" = [1, -2.5] in float16;
// "brain", a parameter of [0.5, -3] in bfloat16; "ids", of int64; and a plain number.
#include "xtrain/pretrained/hub/torch_file.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

std::string saved_by_torch(const std::string& name) {
  return read_file(XTRAIN_SOURCE_DIR "/test/hub/saved_by_torch/" + name);
}

std::string refusal_of_torch_file(const std::string& bytes) {
  const Scratch scratch;
  return error_of([&] { hub::TorchFile(scratch.write("m.bin", bytes), "m.bin"); });
}

}  // namespace

TEST(TorchFile, GivesViewsOfStoragesInEveryFormat) {
  for (const char* name : {"zip.bin", "legacy.bin", "protocol4.bin"}) {
    const Scratch scratch;
    const hub::TorchFile file(scratch.write("m.bin", saved_by_torch(name)), name);
    EXPECT_EQ(file.tensors().size(), 5) << name;
    const hub::TorchFile::Entry& turned = file.tensors().at("turned");
    EXPECT_THAT(turned.shape, ElementsAre(3, 2));
    EXPECT_THAT(turned.strides, ElementsAre(1, 3));
    EXPECT_EQ(file.bytes_of(turned), bytes_of(std::array<float, 6>{2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(file.tensors().at("brain").dtype, "BF16");
  }
}

TEST(TorchFile, RefusesCodeAndRunsNone) {
  const Scratch scratch;
  const std::string command = fmt::format("touch '{}'", (scratch / "ran").string());
  const std::string call = fmt::format(
      "\x80\x02"
      "cposix\nsystem\nU{:c}{}\x85R.",
      static_cast<char>(command.size()), command);
  const std::array members{ZipMember{"archive/data.pkl", call}};
  save_file(scratch / "zipped", [&](const File& out) { write_zip(out, members); });
  EXPECT_THAT(refusal_of_torch_file(scratch.read("zipped")),
              HasSubstr(R"(names "posix.system", which is code)"));
  EXPECT_THAT(refusal_of_torch_file(replace_all(saved_by_torch("legacy.bin"),
                                                "collections\nOrderedDict", "builtins\neval")),
              HasSubstr("builtins.eval"));
  EXPECT_THAT(refusal_of_torch_file(call), HasSubstr("a pickle, but not one of PyTorch's"));
  EXPECT_FALSE(exists(scratch / "ran"));
}

TEST(TorchFile, RefusesWhatIsCutOffOrReachesOutsideItsStorage) {
  for (const char* name : {"zip.bin", "legacy.bin"}) {
    const std::string whole = saved_by_torch(name);
    for (size_t size = 0; size < whole.size(); size += 13)
      EXPECT_THAT(refusal_of_torch_file(whole.substr(0, size)), HasSubstr("m.bin")) << size;
  }
  // The shape (3, 2) becomes (30, 2).
  EXPECT_THAT(refusal_of_torch_file(
                  replace_all(saved_by_torch("legacy.bin"), "K\x03K\x02\x86", "K\x1EK\x02\x86")),
              HasSubstr(R"(lacks some of the numbers of "turned")"));
  EXPECT_THAT(refusal_of_torch_file("\x80\x02" + std::string(2'000'000, 'N')),
              HasSubstr("limit of 1000000 steps"));
}

}  // namespace xtrain::test
