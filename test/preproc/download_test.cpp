#include "xtrain/preproc/download.h"

#include "test/support/mock_server.h"
#include "test/support/scratch.h"
#include "test/support/variables.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {

TEST(Download, KeepsOnlyWhatHasTheRightSum) {
  // The SHA-256 of "abc", from FIPS 180-2.
  const std::string sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  const Scratch scratch;
  scratch.write("server/plain", "abc");
  scratch.write("server/packed.gz", gzip("abc"));
  scratch.write("server/wrong", "abd");
  const auto fetch = [&](const std::string& name) {
    const std::string url = "file://" + replace_all((scratch / "server").string(), " ", "%20");
    Download({url, {{name, sum}}, {scratch / "data"}}).run(false);
  };
  fetch("plain");
  fetch("packed.gz");
  EXPECT_THAT(error_of<Error>([&] { fetch("wrong"); }), HasSubstr("SHA-256 should be"));
  EXPECT_THAT(error_of<Error>([&] { fetch("absent"); }), HasSubstr("-D DATA=folder"));
  EXPECT_THAT(files_in(scratch / "data"),
              ElementsAre(scratch / "data/packed.gz", scratch / "data/plain"));
}

TEST(Download, OutlastsAFlakyServer) {
  const Variables variables;
  const Scratch scratch;
  MockServer server;
  server.answer("/a", {.body = "abc"});
  server.answer_first("GET /a", {{.body = "abc", .cut_after = 2, .states_length = false},
                                 {429, {{"Retry-After", "0"}}},
                                 {.body = "abc", .cut_after = 1}});
  const std::string sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  log_of([&] { Download({server.url(), {{"a", sum}}, {scratch.path()}}).run(false); });
  EXPECT_EQ(scratch.read("a"), "abc");
  EXPECT_THAT(server.take_requests(), ElementsAre("GET /a", "GET /a", "GET /a", "GET /a from 1"));
}

TEST(Download, FetchesOnlyWhatARecipeUses) {
  const Scratch scratch;
  Download::Args args{
      "file:///no/such/folder", {{"a", std::string(64, '0')}}, {scratch.path()}, {"elsewhere/a"}};
  EXPECT_EQ(log_of([&] { Download(args).run(false); }), "");
  args.only_for.push_back(scratch / "./a");
  log_of([&] {
    EXPECT_THAT(error_of<Error>([&] { Download(args).run(false); }), HasSubstr("cannot download"));
  });
}

}  // namespace xtrain::test
