#include "xtrain/pretrained/hub/environment.h"

#include "test/support/scratch.h"
#include "test/support/variables.h"

namespace xtrain::test {

TEST(HubEnvironment, TakesTheMostSpecificCache) {
  const Scratch scratch;
  HubVariables variables;
  const auto cache_after = [&](const char* name, const std::string& value) {
    variables.set(name, value);
    return hub::Environment::read().cache;
  };
  EXPECT_EQ(cache_after("HOME", scratch.path()), scratch / ".cache/huggingface/hub");
  EXPECT_EQ(cache_after("XDG_CACHE_HOME", "~/a"), scratch / "a/huggingface/hub");
  EXPECT_EQ(cache_after("HF_HOME", "~/b"), scratch / "b/hub");
  EXPECT_EQ(cache_after("HUGGINGFACE_HUB_CACHE", "c"), "c");
  EXPECT_EQ(cache_after("HF_HUB_CACHE", "d"), "d");
}

TEST(HubEnvironment, FindsTheToken) {
  const Scratch scratch;
  HubVariables variables;
  variables.set("HF_HOME", scratch.path());
  EXPECT_EQ(hub::Environment::read().token, "");
  scratch.write("token", "first\n");
  EXPECT_EQ(hub::Environment::read().token, "first");
  variables.set("HF_TOKEN_PATH", scratch.write("other", "second"));
  EXPECT_EQ(hub::Environment::read().token, "second");
  variables.set("HF_TOKEN", "third");
  EXPECT_EQ(hub::Environment::read().token, "third");
  variables.set("HF_TOKEN", "two\nlines");
  EXPECT_THAT(error_of(hub::Environment::read),
              AllOf(HasSubstr("HF_TOKEN"), Not(HasSubstr("two"))));
}

TEST(HubEnvironment, ReadsSwitchesAndTimeouts) {
  const Scratch scratch;
  HubVariables variables;
  variables.set("HF_HOME", scratch.path());
  variables.set("HF_HUB_OFFLINE", "0");
  variables.set("TRANSFORMERS_OFFLINE", "True");
  variables.set("HF_HUB_ETAG_TIMEOUT", "150000000000");
  variables.set("HF_HUB_DOWNLOAD_TIMEOUT", "0.5");
  const hub::Environment environment = hub::Environment::read();
  EXPECT_EQ(environment.offline_by, "TRANSFORMERS_OFFLINE");
  EXPECT_EQ(environment.lookup_seconds, 3600);
  EXPECT_EQ(environment.download_seconds, 1);
  variables.set("HF_HUB_ETAG_TIMEOUT", "long");
  EXPECT_THAT(error_of(hub::Environment::read), HasSubstr("HF_HUB_ETAG_TIMEOUT must be a number"));
}

}  // namespace xtrain::test
