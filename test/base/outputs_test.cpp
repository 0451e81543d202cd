#include "xtrain/base/outputs.h"

#include <sys/stat.h>

#include "test/support/scratch.h"
#include "xtrain/base/output_note.h"

namespace xtrain::test {
namespace {

void put(const Path& path, std::string_view text, OutputScope::Writer writer = {}) {
  const OutputScope scope(std::move(writer));
  replace_output(path, [&](const File& file) { file.write(text); });
}

std::string refusal(const Path& path, const OutputScope::Writer& writer = {}) {
  return error_of([&] { put(path, "new", writer); });
}

}  // namespace

TEST(Outputs, ReplaceWhatXtrainWroteAndWhatIsEmpty) {
  const Scratch folder;
  put(folder.write("out", ""), "first");
  put(folder / "out", "second");
  EXPECT_EQ(folder.read("out"), "second");
}

TEST(Outputs, KeepTheUsersFileUnlessAsked) {
  const Scratch folder;
  const Path thesis = folder.write("thesis", "mine");
  EXPECT_THAT(refusal(thesis),
              AllOf(HasSubstr("xtrain did not write it"), HasSubstr("--overwrite")));
  EXPECT_EQ(folder.read("thesis"), "mine");
  put(thesis, "new", {.overwrite = true});
  EXPECT_EQ(folder.read("thesis"), "new");
}

TEST(Outputs, KeepAnOutputThatWasEdited) {
  const Scratch folder;
  put(folder / "out", "draft");
  EXPECT_THAT(refusal(folder.write("out", "final")), HasSubstr("has been changed"));
  EXPECT_EQ(folder.read("out"), "final");
}

TEST(Outputs, NeverReplaceAnInputUnderAnyName) {
  const Scratch folder;
  put(folder / "data/in", "text");
  create_symlink(folder / "data/in", folder / "link");
  create_hard_link(folder / "data/in", folder / "twin");
  for (const char* name : {"data/in", "data/../data/in", "link", "twin"}) {
    EXPECT_THAT(refusal(folder / name, {{folder / "data/in"}, true}), HasSubstr("the input"))
        << name;
  }
  EXPECT_THAT(refusal(folder / "link", {{folder / "data"}, true}), HasSubstr("the input"));
  EXPECT_EQ(folder.read("data/in"), "text");
}

TEST(Outputs, BelongToTheirRunWhereverTheFolderGoes) {
  const Scratch folder;
  put(folder / "old/hyp", "a's", {.run = folder.write("old/a.mod", "model")});
  rename(folder / "old", folder / "new");
  EXPECT_THAT(refusal(folder / "new/hyp", {.run = folder / "new/b.mod"}), HasSubstr("a.mod"));
  EXPECT_THAT(refusal(folder / "new/hyp"), HasSubstr("belongs to the run"));
  put(folder / "new/hyp", "again", {.run = folder / "new/a.mod"});
  EXPECT_EQ(folder.read("new/hyp"), "again");
}

TEST(Outputs, KeepTheirPermissionsAndTheirNeighbours) {
  const Scratch folder;
  folder.write("out.part", "a corpus");
  put(folder / "out", "first");
  chmod((folder / "out").c_str(), 0600);
  put(folder / "out", "second");
  EXPECT_EQ(static_cast<int>(status(folder / "out").permissions()), 0600);
  EXPECT_EQ(folder.read("out.part"), "a corpus");
}

TEST(Outputs, StayReplaceableAfterAWriteThatFailed) {
  const Scratch folder;
  put(folder / "out", "first");
  EXPECT_THROW(replace_output(folder / "out", [](const File&) { throw Error("stop"); }), Error);
  EXPECT_EQ(folder.read("out"), "first");
  put(folder / "out", "second");
  EXPECT_EQ(folder.read("out"), "second");
}

TEST(OutputNote, OfVersionOneIsRead) {
  const Scratch folder;
  // The XXH3 of no bytes.
  folder.write(
      "out/.xtrain/hyp.note",
      R"({"checksums":["2d06800538d394c2"],"format_version":1,"recipe":"","run":"../a.mod"})");
  const OutputNote note = OutputNote::read(folder / "out/hyp").value();
  EXPECT_EQ(note.run, real_path(folder / "a.mod"));
  EXPECT_TRUE(note.describes(folder.write("out/hyp", "")));
  EXPECT_FALSE(note.describes(folder.write("out/hyp", "x")));
}

}  // namespace xtrain::test
