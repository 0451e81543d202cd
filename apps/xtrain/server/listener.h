#pragma once

#include <httplib.h>

#include <atomic>

namespace xtrain::server {

// cpp-httplib's server, with its own handling of connections.
//
// Each open connection has a thread. It ends after an error, after the request in progress once the
// server stops, and after any request while other connections wait for a thread. It ends so that a
// client which is still sending can read the answer.
class Listener : public httplib::Server {
 public:
  // A request must arrive within `seconds_to_send`, and without a pause of kIdleSeconds.
  Listener(size_t most_threads, double seconds_to_send);

  static constexpr int kIdleSeconds = 5;

  // Whether the request that the calling thread reads has taken too long to arrive.
  static bool was_too_slow();

 private:
  bool process_and_close_socket(socket_t socket) override;
  bool is_stopping() const { return svr_sock_ == INVALID_SOCKET; }
  bool wait_for_request(socket_t socket) const;
  // Whether the connection can take another request.
  bool answer_one(socket_t socket);

  double seconds_to_send_;
  std::atomic<bool> is_crowded_ = false;
};

}  // namespace xtrain::server
