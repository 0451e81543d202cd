#include "xtrain/pretrained/hub/repository.h"

#include <future>

#include "test/support/mock_server.h"
#include "test/support/scratch.h"
#include "test/support/variables.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain::test {

using hub::Repository;
using testing::IsEmpty;

TEST(Repository, ReadsAFolder) {
  const Scratch scratch;
  const Path config = scratch.write("config.json", "{}");
  const Repository folder(scratch.path(), "main");
  EXPECT_EQ(folder.find("config.json"), config);
  EXPECT_FALSE(folder.find("vocab.txt"));
  EXPECT_THAT(error_of([&] { folder.require("vocab.txt"); }), HasSubstr("has no vocab.txt"));
  EXPECT_THAT(error_of([&] { folder.has("../x"); }), HasSubstr("cannot be one of its files"));
  EXPECT_THAT(error_of([&] { Repository(scratch.path(), "v2"); }), HasSubstr("no revision 'v2'"));
  EXPECT_THAT(error_of([&] { Repository(config, "main"); }), HasSubstr("is a file"));
}

class OnHub : public testing::Test {
 protected:
  // Of `weights`, by sha256sum.
  static constexpr const char* kSum =
      "7f4a285193573e707fcb6398222c00f044745cd2930e41d28d30da87d6ca183f";

  OnHub() {
    variables.set("HF_HOME", home.path());
    variables.set("HF_ENDPOINT", server.url() + "/");
    point("main", commit);
    server.answer(at("config.json"), {200, {{"ETag", "W/\"e1\""}}, "{}"});
    server.answer(at("absent"), {404, {{"X-Error-Code", "EntryNotFound"}}});
    server.answer(at("weights"), {302,
                                  {{"Location", storage.url() + "/stored"},
                                   {"X-Linked-ETag", fmt::format("\"{}\"", kSum)},
                                   {"X-Linked-Size", "5000000"}}});
    storage.answer("/stored", {200, {{"ETag", "other"}}, weights});
  }

  std::string at(const std::string& name) const { return "/org/m/resolve/" + commit + "/" + name; }
  void point(const std::string& revision, const std::string& to) {
    server.answer("/org/m/resolve/" + revision + "/config.json", {200, {{"X-Repo-Commit", to}}});
  }
  void refuse(int status, const std::string& code = "") {
    server.answer("/org/m/resolve/main/config.json",
                  {status, {{"X-Error-Code", code}, {"Retry-After", "0"}}});
  }
  static Repository open() { return {"org/m", "main"}; }

  const std::string commit = std::string(40, 'a');
  const std::string weights = std::string(5'000'000, 'a');
  const MockServer::Answer busy{503, {{"Retry-After", "0"}}};
  const Scratch home;
  const Path cache = home / "hub/models--org--m";
  HubVariables variables;
  MockServer server;
  MockServer storage;
};

TEST_F(OnHub, FillsTheCacheAsPythonDoes) {
  const Path path = open().require("config.json");
  EXPECT_EQ(path, cache / "snapshots" / commit / "config.json");
  EXPECT_EQ(read_symlink(path), "../../blobs/e1");
  EXPECT_EQ(read_file(path), "{}");
  EXPECT_EQ(read_file(cache / "refs/main"), commit);
  EXPECT_FALSE(open().find("absent"));
  EXPECT_TRUE(exists(cache / ".no_exist" / commit / "absent"));

  server.take_requests();
  const Repository again = open();
  EXPECT_EQ(again.find("config.json"), path);
  EXPECT_FALSE(again.has("absent"));
  EXPECT_THAT(server.take_requests(), ElementsAre("HEAD /org/m/resolve/main/config.json"));
  EXPECT_EQ(Repository("org/m", commit).find("config.json"), path);
  EXPECT_THAT(server.take_requests(), IsEmpty());
}

TEST_F(OnHub, DoesNotRememberAMirrorsBare404) {
  EXPECT_FALSE(open().has("vocab.txt"));
  EXPECT_FALSE(exists(cache / ".no_exist"));
}

TEST_F(OnHub, KeepsTheTokenFromTheStorageHost) {
  variables.set("HF_TOKEN", "secret");
  const Repository model = open();
  EXPECT_TRUE(model.has("weights"));
  EXPECT_FALSE(exists(cache / "blobs"));
  EXPECT_THAT(log_of([&] { model.find("weights"); }), HasSubstr("weights of org/m (5 MB)"));
  EXPECT_TRUE(read_file(cache / "blobs" / kSum) == weights);
  EXPECT_THAT(server.take_requests(), testing::Each(testing::EndsWith(" as secret")));
  EXPECT_THAT(storage.take_requests(), ElementsAre("GET /stored"));
}

TEST_F(OnHub, KeepsNothingOfABadDownload) {
  const auto failure = [&] {
    std::string text;
    log_of([&] { text = error_of<OutsideFailure>([] { open().find("weights"); }); });
    return text;
  };
  storage.answer("/stored", {200, {}, std::string(weights.size(), 'b')});
  EXPECT_THAT(failure(), HasSubstr("weights of org/m arrived damaged"));
  storage.answer("/stored", {200, {{"Retry-After", "0"}}, "ab"});
  EXPECT_THAT(failure(), HasSubstr("cannot download weights of org/m"));
  EXPECT_THAT(files_in(cache / "blobs"), IsEmpty());
}

TEST_F(OnHub, MakesNoPathOfWhatIsNoName) {
  server.answer(at("config.json"), {200, {{"ETag", "../../escape"}}, "{}"});
  EXPECT_THAT(error_of<Error>([] { open().find("config.json"); }), HasSubstr("no usable ETag"));
  point("main", "../../escape");
  EXPECT_THAT(error_of<Error>(open), HasSubstr("names no commit"));
  EXPECT_THAT(error_of([] { Repository("org/m", "../x"); }), HasSubstr("cannot be a branch"));
  for (const char* path : {"./m", "/no/such", "a/b/c", "~/m", "m/", "a--b", ""}) {
    EXPECT_THAT(error_of([&] { Repository(path, "main"); }), HasSubstr("there is no folder"));
  }
}

TEST_F(OnHub, FollowsRevisionsAndSubfolders) {
  point("refs%2Fpr%2F4", commit);
  server.answer(at("sub/a%20b"), {200, {{"ETag", "e2"}}, "text"});
  EXPECT_EQ(read_symlink(Repository("org/m", "refs/pr/4").require("sub/a b")), "../../../blobs/e2");
  EXPECT_EQ(read_file(cache / "refs/refs/pr/4"), commit);
}

TEST_F(OnHub, ReusesABlobInALaterCommit) {
  open().find("config.json");
  const std::string later(40, 'b');
  point("main", later);
  server.answer("/org/m/resolve/" + later + "/config.json", {200, {{"ETag", "e1"}}, "not asked"});
  EXPECT_EQ(read_file(open().require("config.json")), "{}");
  EXPECT_EQ(read_file(cache / "refs/main"), later);
}

TEST_F(OnHub, WorksOffline) {
  open().find("config.json");
  server.take_requests();
  variables.set("HF_HUB_OFFLINE", "1");
  EXPECT_TRUE(open().has("config.json"));
  EXPECT_THAT(error_of([] { open().require("weights"); }),
              HasSubstr("cached copy of org/m has no weights, and HF_HUB_OFFLINE is set"));
  EXPECT_THAT(error_of([] { Repository("org/n", "main"); }), HasSubstr("is not in the cache"));
  EXPECT_THAT(server.take_requests(), IsEmpty());
}

TEST_F(OnHub, FallsBackOnTheCache) {
  refuse(503);
  EXPECT_THAT(error_of<OutsideFailure>(open), HasSubstr("503"));
  point("main", commit);
  open().find("config.json");
  refuse(503);
  EXPECT_THAT(log_of([] { EXPECT_TRUE(open().find("config.json")); }),
              HasSubstr("Using the cached copy of org/m"));
}

TEST_F(OnHub, OutlastsAFlakyServer) {
  server.answer_first("HEAD /org/m/resolve/main/config.json", {busy, busy, busy, busy});
  server.answer_first("HEAD " + at("weights"), {busy, busy, busy, busy});
  storage.answer_first("GET /stored", {busy, {.body = weights, .cut_after = 1000}, busy});
  log_of([&] { EXPECT_TRUE(read_file(open().require("weights")) == weights); });
  EXPECT_EQ(storage.take_requests().back(), "GET /stored from 1000");
}

TEST_F(OnHub, NoticesACutInAFileThatHasNoSum) {
  server.answer_first("GET " + at("config.json"),
                      {{.body = "{}", .cut_after = 1, .states_length = false}});
  EXPECT_EQ(read_file(open().require("config.json")), "{}");
  server.answer(at("long"), {200, {{"ETag", "e3"}}, "abc"});
  server.answer_first("GET " + at("long"), {{.body = "<html>"}});
  EXPECT_THAT(error_of<OutsideFailure>([] { open().find("long"); }),
              HasSubstr("it should have 3 bytes, but has 6"));
}

TEST_F(OnHub, FollowsAMirrorThatOnlyForwards) {
  server.answer(at("vocab.txt"), {302, {{"Location", storage.url() + "/vocab"}}, "Moved"});
  storage.answer("/vocab", {200, {{"ETag", "e4"}}, "abc"});
  EXPECT_EQ(read_file(open().require("vocab.txt")), "abc");
}

TEST_F(OnHub, FallsBackOnTheCacheForAPinnedCommit) {
  server.answer(at("config.json"), {200, {{"ETag", "e1"}, {"X-Repo-Commit", commit}}, "{}"});
  server.answer(at("optional"), busy);
  EXPECT_THAT(error_of<OutsideFailure>([&] { Repository("org/m", commit).find("optional"); }),
              HasSubstr("503"));
  open().find("config.json");
  const Repository pinned("org/m", commit);
  EXPECT_THAT(log_of([&] { EXPECT_FALSE(pinned.find("optional")); }),
              HasSubstr("Using the cached copy of org/m"));
  EXPECT_TRUE(pinned.find("config.json"));
  EXPECT_FALSE(exists(cache / ".no_exist"));
}

TEST_F(OnHub, KeepsTheCaseOfAVocabularyWhoseSettingsAreOutOfReach) {
  server.answer(at("vocab.txt"), {200, {{"ETag", "e5"}}, "[UNK]\n[CLS]\n[SEP]\nДом\nдом\n"});
  open().find("vocab.txt");
  variables.set("HF_HUB_OFFLINE", "1");
  const hub::Files files = hub::fetch_tokenizer_files(open(), "bert");
  EXPECT_THAT(hub::make_tokenizer(files, "bert", hub::Side::source, "m")->encode("Дом дом"),
              ElementsAre(3, 4));
}

TEST_F(OnHub, SendsTheTokenThatPythonWould) {
  const auto request = [&] {
    open();
    return server.take_requests().at(0);
  };
  variables.set("HUGGING_FACE_HUB_TOKEN", "old");
  EXPECT_THAT(request(), testing::EndsWith(" as old"));
  variables.set("HF_TOKEN", "new");
  EXPECT_THAT(request(), testing::EndsWith(" as new"));
  variables.set("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  EXPECT_THAT(request(), testing::EndsWith("config.json"));
}

TEST_F(OnHub, PassesOnWhatTheHubSays) {
  server.answer("/org/m/resolve/main/config.json",
                {403, {{"X-Error-Message", "Access to this resource is disabled."}}});
  EXPECT_THAT(error_of(open), HasSubstr("The hub says: Access to this resource is disabled."));
}

TEST_F(OnHub, ExplainsRefusals) {
  refuse(401, "RepoNotFound");
  EXPECT_THAT(error_of(open), HasSubstr("'org/m' is neither a folder nor a model"));
  refuse(404);
  EXPECT_THAT(error_of(open), HasSubstr("'org/m' is neither a folder nor a model"));
  refuse(404, "RevisionNotFound");
  EXPECT_THAT(error_of(open), HasSubstr("org/m has no revision 'main'"));
  refuse(401, "GatedRepo");
  EXPECT_THAT(error_of(open), AllOf(HasSubstr("org/m is gated"), HasSubstr("set HF_TOKEN")));
  refuse(403);
  EXPECT_THAT(error_of(open), HasSubstr("(status 403)"));
}

// Files stand where folders are needed, since permissions would not stop root.
TEST_F(OnHub, ReadsACacheThatCannotBeWritten) {
  open().find("config.json");
  remove_all(home / "hub/.locks");
  remove_all(cache / "refs");
  home.write("hub/.locks", "");
  home.write("hub/models--org--m/.no_exist", "");
  EXPECT_TRUE(open().find("config.json"));
  EXPECT_FALSE(open().find("absent"));
  EXPECT_THAT(error_of<OutsideFailure>([] { open().find("weights"); }), HasSubstr("cannot create"));
}

TEST_F(OnHub, DownloadsOnceForManyAtOnce) {
  std::vector<std::future<std::string>> readers;
  for (int i = 0; i < 6; ++i) {
    readers.push_back(
        std::async(std::launch::async, [] { return read_file(open().require("config.json")); }));
  }
  for (auto& reader : readers) EXPECT_EQ(reader.get(), "{}");
  EXPECT_THAT(server.take_requests(), testing::Contains("GET " + at("config.json")).Times(1));
}

}  // namespace xtrain::test
