#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain::test {

// An HTTP server on a loopback port. It answers 404 where it was given no answer.
class MockServer {
 public:
  struct Answer {
    int status = 200;
    std::map<std::string, std::string> headers{};
    std::string body{};
  };

  MockServer();
  ~MockServer();

  // "http://127.0.0.1:PORT"
  const std::string& url() const { return url_; }
  void answer(const std::string& path, Answer answer);
  // Those since the last call, as "GET /path", with " as TOKEN" if one was sent.
  std::vector<std::string> take_requests();

 private:
  void serve(const File& connection);

  File listener_;
  std::string url_;
  std::mutex mutex_;
  std::map<std::string, Answer> answers_;
  std::vector<std::string> requests_;
  std::thread thread_;
};

}  // namespace xtrain::test
