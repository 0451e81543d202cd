#include "xtrain/base/http.h"

#include <fcntl.h>

#include "test/support/mock_server.h"
#include "test/support/scratch.h"
#include "test/support/variables.h"

namespace xtrain::test {

class FlakyServer : public testing::Test {
 protected:
  FlakyServer() { server.answer("/f", whole); }

  // The file, or why it did not arrive.
  std::string fetch(std::deque<MockServer::Answer> faults) {
    server.take_requests();
    server.answer_first("GET /f", std::move(faults));
    const http::Response response = http::get({.url = server.url() + "/f", .tries = 3, .pause = 0},
                                              File::open_for_writing(scratch / "f", O_TRUNC));
    return response.failure.empty() ? scratch.read("f") : response.failure;
  }

  MockServer::Answer cut(size_t after) const {
    MockServer::Answer answer = whole;
    answer.cut_after = after;
    return answer;
  }

  const MockServer::Answer whole{200, {{"ETag", "\"1\""}}, "abcdef"};
  const Variables variables;
  const Scratch scratch;
  MockServer server;
};

TEST_F(FlakyServer, IsAskedAgainOnlyIfThatMayHelp) {
  for (const int status : {408, 429, 500, 503}) EXPECT_EQ(fetch({{status}, {status}}), "abcdef");
  EXPECT_THAT(fetch({{502}, {502}, {502}}), HasSubstr("502"));
  EXPECT_THAT(fetch({{404}}), HasSubstr("404"));
  EXPECT_THAT(server.take_requests(), ElementsAre("GET /f"));
}

TEST_F(FlakyServer, IsAskedForTheRestAsLongAsMoreArrives) {
  EXPECT_EQ(fetch({cut(1), cut(2), {503}, cut(0), cut(1)}), "abcdef");
  EXPECT_THAT(server.take_requests(),
              ElementsAre("GET /f", "GET /f from 1", "GET /f from 3", "GET /f from 3",
                          "GET /f from 3", "GET /f from 4"));
}

TEST_F(FlakyServer, MayIgnoreOrMistakeARange) {
  EXPECT_EQ(fetch({cut(2), {.body = "abcdef", .takes_ranges = false}}), "abcdef");
  EXPECT_EQ(fetch({cut(2), {206, {{"Content-Range", "bytes 1-5/6"}}, "bcdef"}}), "abcdef");
  EXPECT_EQ(fetch({cut(2), {206, {{"Content-Range", "bytes 2-3/6"}}, "cd"}}), "abcdef");
  EXPECT_EQ(fetch({cut(2), {416}}), "abcdef");
}

TEST_F(FlakyServer, MayChangeTheFileBetweenTries) {
  EXPECT_EQ(fetch({cut(4), {200, {{"ETag", "\"2\""}}, "uvwxyz"}}), "uvwxyz");
}

TEST_F(FlakyServer, IsGivenUpIfItAlwaysStopsAtOnePlace) {
  server.answer("/f", {.body = "abcdef", .cut_after = 2, .takes_ranges = false});
  EXPECT_NE(fetch({}), "ab");
  EXPECT_EQ(server.take_requests().size(), 4);
}

}  // namespace xtrain::test
