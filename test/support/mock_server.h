#pragma once

#include <deque>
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
    // The connection is closed after so many bytes of the body.
    size_t cut_after = std::string::npos;
    // Of a GET.
    bool states_length = true;
    bool takes_ranges = true;
  };

  MockServer();
  ~MockServer();

  // "http://127.0.0.1:PORT"
  const std::string& url() const { return url_; }
  void answer(const std::string& path, Answer answer);
  // These go first, one for each request such as "GET /path".
  void answer_first(const std::string& request, std::deque<Answer> answers);
  // Those since the last call, as "GET /path", with " from BYTE" and " as TOKEN" if they were sent.
  std::vector<std::string> take_requests();

 private:
  void serve(const File& connection);

  File listener_;
  std::string url_;
  std::mutex mutex_;
  std::map<std::string, Answer> answers_;
  std::map<std::string, std::deque<Answer>> first_answers_;
  std::vector<std::string> requests_;
  std::thread thread_;
};

}  // namespace xtrain::test
