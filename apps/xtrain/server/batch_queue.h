#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "xtrain/api/predictor.h"

namespace xtrain::server {

// Lets the requests of many clients share the batches of one model.
//
// A thread of its own works in rounds. Each round takes an equal share of values from every waiting
// request, so a long document does not hold up a short question, and one that is given up costs no
// further round.
class BatchQueue {
 public:
  BatchQueue(Predictor predictor, size_t most_waiting);

  // Waits for the results, and calls `check` now and then, which may throw to give up. Throws a
  // Refusal if the queue is full.
  std::vector<Result> predict(std::span<const Value> values, const PredictOptions& options,
                              const std::function<void()>& check);

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    std::vector<Value> values;
    PredictOptions options;
    std::vector<Result> results{};
    std::exception_ptr failure{};
    std::condition_variable finished{};

    bool is_finished() const { return failure || results.size() == values.size(); }
  };
  // The next values of a job, in one round.
  struct Share {
    std::shared_ptr<Job> job;
    std::span<const Value> values;
    std::vector<Result> results{};
    std::exception_ptr failure{};
  };

  void work(const std::stop_token& stop);
  std::vector<Share> take_shares();
  void run(std::span<Share> shares) const;
  void hand_back(std::span<Share> shares);

  Predictor predictor_;
  size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<std::shared_ptr<Job>> jobs_;
  std::jthread worker_;  // Last, so that it ends before the rest goes.
};

}  // namespace xtrain::server
