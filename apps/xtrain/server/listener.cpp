#include "apps/xtrain/server/listener.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "xtrain/base/stopwatch.h"

namespace xtrain::server {
namespace {

// The library's pool counts a thread as idle until it wakes. In a burst it starts too few, and a
// connection then waits for as long as the others stay open.
class ConnectionThreads final : public httplib::TaskQueue {
 public:
  ConnectionThreads(size_t most, std::atomic<bool>& is_crowded)
      : most_(most), is_crowded_(is_crowded) {}

  bool enqueue(std::function<void()> connection) override {
    const std::scoped_lock lock(mutex_);
    if (open_ >= threads_.size() && threads_.size() < most_) {
      try {
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
      } catch (const std::system_error&) {
        if (threads_.empty()) return false;
      }
    }
    waiting_.push_back(std::move(connection));
    is_crowded_ = ++open_ > threads_.size();
    arrived_.notify_one();
    return true;
  }

  // Each thread ends once no connection waits.
  void shutdown() override { threads_.clear(); }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (arrived_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
      const std::function<void()> connection = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      connection();
      lock.lock();
      if (--open_ <= most_) is_crowded_ = false;
    }
  }

  size_t most_;
  std::atomic<bool>& is_crowded_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<std::function<void()>> waiting_;
  size_t open_ = 0;  // Connections that wait or have a thread.
  std::vector<std::jthread> threads_;
};

// The request that a thread is answering. The library's hooks are not told of the connection.
struct Exchange {
  const httplib::Stream* stream = nullptr;
  bool is_last = false;
};
thread_local Exchange this_exchange;

bool has_bytes_within(socket_t socket, std::chrono::milliseconds wait) {
  return httplib::detail::select_read(socket, 0, std::chrono::microseconds(wait).count()) > 0;
}

// Closing a socket that has unread bytes resets the connection, and the client loses the answer.
void wait_for_client_to_close(socket_t socket) {
  ::shutdown(socket, SHUT_WR);
  std::array<char, 1 << 14> unwanted{};
  for (const Stopwatch since; since.seconds() < Listener::kIdleSeconds;) {
    if (has_bytes_within(socket, std::chrono::milliseconds(100)) &&
        recv(socket, unwanted.data(), unwanted.size(), 0) <= 0) {
      return;
    }
  }
}

void prepare_request(httplib::Request& request) {
  // Such a request has no body, but the library would wait for one.
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    request.set_header("Content-Length", "0");
  // A body that is refused ends the connection, so the library need not read on to its end.
  request.body_consumed_ = true;
  // Answers are given whole.
  request.ranges.clear();
}

}  // namespace

Listener::Listener(size_t most_threads, double seconds_to_send)
    : seconds_to_send_(seconds_to_send) {
  new_task_queue = [this, most_threads] {
    return new ConnectionThreads(most_threads, is_crowded_);
  };
  set_keep_alive_timeout(kIdleSeconds);
  set_keep_alive_max_count(std::numeric_limits<int>::max());
  set_post_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
    // OPTIONS is answered before any body is read.
    const bool may_leave_body = response.status >= 400 || request.method == "OPTIONS";
    this_exchange.is_last = may_leave_body || is_stopping() || is_crowded_;
    if (!this_exchange.is_last) return;
    response.headers.erase("Keep-Alive");
    if (!response.has_header("Connection")) response.set_header("Connection", "close");
  });
}

bool Listener::was_too_slow() {
  return this_exchange.stream->get_error() == httplib::Error::Timeout;
}

bool Listener::process_and_close_socket(socket_t socket) {
  while (wait_for_request(socket)) {
    if (answer_one(socket)) continue;
    wait_for_client_to_close(socket);
    break;
  }
  httplib::detail::close_socket(socket);
  return true;
}

bool Listener::wait_for_request(socket_t socket) const {
  for (const Stopwatch since; since.seconds() < kIdleSeconds;) {
    if (has_bytes_within(socket, std::chrono::milliseconds(100))) return true;
    if (is_stopping()) break;
  }
  return false;
}

bool Listener::answer_one(socket_t socket) {
  constexpr double kLongestSeconds = 1e6;
  const auto milliseconds = static_cast<time_t>(1000 * std::min(seconds_to_send_, kLongestSeconds));
  httplib::detail::SocketStream stream(socket, kIdleSeconds, 0, kIdleSeconds, 0, milliseconds,
                                       std::chrono::steady_clock::now());
  this_exchange = {&stream};
  bool client_closes = false;
  const bool was_answered = process_request(stream, "", 0, "", 0, /*close_connection=*/false,
                                            client_closes, prepare_request);
  const bool is_last = std::exchange(this_exchange, {}).is_last;
  return was_answered && !client_closes && !is_last;
}

}  // namespace xtrain::server
