#include "test/support/mock_server.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {

MockServer::MockServer() : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "listener") {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  const int listener = listener_.descriptor();
  if (bind(listener, generic, size) != 0 || listen(listener, 16) != 0 ||
      getsockname(listener, generic, &size) != 0) {
    throw Error("cannot listen: {}", system_error_text());
  }
  url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this, listener] {
    for (int client = 0; (client = accept(listener, nullptr, nullptr)) >= 0;) {
      serve(File(client, "connection"));
    }
  });
}

MockServer::~MockServer() {
  shutdown(listener_.descriptor(), SHUT_RDWR);
  thread_.join();
}

void MockServer::answer(const std::string& path, Answer answer) {
  const std::scoped_lock lock(mutex_);
  answers_[path] = std::move(answer);
}

void MockServer::answer_first(const std::string& request, std::deque<Answer> answers) {
  const std::scoped_lock lock(mutex_);
  first_answers_[request] = std::move(answers);
}

std::vector<std::string> MockServer::take_requests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(requests_, {});
}

void MockServer::serve(const File& connection) {
  std::string request;
  while (!request.ends_with("\r\n\r\n")) {
    std::array<char, 1024> block{};
    const ssize_t size = recv(connection.descriptor(), block.data(), block.size(), 0);
    if (size <= 0) return;
    request.append(block.data(), size);
  }
  const std::vector<std::string_view> words = split(request, ' ');
  const std::string path(words[1]);

  const std::scoped_lock lock(mutex_);
  const auto header = [&](std::string_view start) {
    const size_t at = request.find(start);
    if (at == std::string::npos) return std::string();
    return request.substr(at + start.size(), request.find('\r', at) - at - start.size());
  };
  std::string& noted = requests_.emplace_back(fmt::format("{} {}", words[0], path));
  Answer answer = answers_.contains(path) ? answers_[path] : Answer{404};
  if (std::deque<Answer>& first = first_answers_[noted]; !first.empty()) {
    answer = std::move(first.front());
    first.pop_front();
  }
  if (const std::string range = header("Range: bytes="); !range.empty()) {
    const size_t from = std::stoul(range), size = answer.body.size();
    noted += fmt::format(" from {}", from);
    const std::string version = header("If-Range: ");
    if (answer.status == 200 && answer.takes_ranges &&
        (version.empty() || version == answer.headers["ETag"])) {
      answer.status = from < size ? 206 : 416;
      answer.headers.emplace("Content-Range", fmt::format("bytes {}-{}/{}", from, size - 1, size));
      answer.body.erase(0, from);
    }
  }
  if (const std::string token = header("Authorization: Bearer "); !token.empty()) {
    noted += " as " + token;
  }
  if (answer.states_length || words[0] != "GET") {
    answer.headers.emplace("Content-Length", std::to_string(answer.body.size()));
  }
  std::string reply = fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\n", answer.status);
  for (const auto& [name, value] : answer.headers) reply += fmt::format("{}: {}\r\n", name, value);
  reply += "\r\n";
  if (words[0] == "GET") reply += answer.body.substr(0, answer.cut_after);
  send(connection.descriptor(), reply.data(), reply.size(), MSG_NOSIGNAL);
}

}  // namespace xtrain::test
