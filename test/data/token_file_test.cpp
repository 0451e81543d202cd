#include "xtrain/data/token_file.h"

#include "test/support/scratch.h"
#include "xtrain/base/checksum.h"

namespace xtrain::test {
namespace {

// Its records are blocks of lines, and as long as their bytes.
struct BlockReader final : Reader {
  BlockReader() {
    own_parts() = {
        .format = std::make_shared<BlockFormat>(), .has_ids = false, .keeps_records = true};
  }
  size_t count_tokens(std::string_view record) const override { return record.size(); }
  Token vocab_size() const override { return 0; }
  Tokens encode(std::string_view /*record*/) const override { return {}; }
  std::string spell(TokenSpan /*ids*/) const override { return ""; }
  std::string decode(TokenSpan /*ids*/) const override { return ""; }
  bool is_unknown(Token /*id*/) const override { return true; }
  std::string fingerprint() const override { return "blocks"; }
};

// A file as docs/formats.md lays it out.
std::string sealed(std::string body, const std::vector<uint64_t>& offsets, uint64_t version) {
  body.resize((body.size() + 7) / 8 * 8);
  body += bytes_of(offsets);
  const std::vector<uint64_t> footer{version, offsets.size() - 1, offsets.back(),
                                     Checksum().add(body).value()};
  return body.append("xtrainID").append(bytes_of(footer));
}

const std::string kTwoRecords = sealed(std::string("\4\0\0\0a\n\xc3\xa9"
                                                   "\1\0\0\0z",
                                                   13),
                                       {0, 8, 13}, 2);

}  // namespace

TEST(RecordFiles, HoldEachRecordAsBytesAfterItsLength) {
  const Scratch folder;
  const BlockReader reader;
  write_token_file({folder.write("text", "a\né\n\nz\n"), &reader, {}, TextSource::Content::records},
                   folder / "file");
  EXPECT_EQ(folder.read("file"), kTwoRecords);
  const RecordTable table = RecordTable::parse(kTwoRecords).value();
  EXPECT_EQ(table.size(), 2);
  EXPECT_EQ(table[0], "a\né");
  EXPECT_EQ(table.length(0), 4);
  EXPECT_EQ(table[1], "z");
}

TEST(RecordFiles, OfVersionOneAreRewrittenWithoutTheirText) {
  const Scratch folder;
  const BlockReader reader;
  const Tokens ids{2 + 0xc30a61, 2 + 0xa9, kEndToken, 2 + 'z', kEndToken};
  const Path file = folder.write("file", sealed(std::string(bytes_of(ids)), {0, 3, 5}, 1));
  for (int time = 0; time < 2; ++time) {
    migrate_record_file({folder / "deleted", &reader, {}, TextSource::Content::records}, file);
    EXPECT_EQ(folder.read("file"), kTwoRecords);
  }
}

TEST(RecordFiles, ThatAreDamagedAreNotRead) {
  for (size_t byte = 0; byte < kTwoRecords.size(); ++byte) {
    std::string damaged = kTwoRecords;
    damaged[byte] ^= 1;
    EXPECT_FALSE(RecordTable::parse(damaged)) << byte;
  }
}

}  // namespace xtrain::test
