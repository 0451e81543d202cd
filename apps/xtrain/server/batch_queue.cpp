#include "apps/xtrain/server/batch_queue.h"

#include <algorithm>

#include "apps/xtrain/server/refusal.h"

namespace xtrain::server {
namespace {

constexpr size_t kRoundValues = 256;
constexpr size_t kRoundBytes = size_t{1} << 16;

size_t bytes_in(const Value& value) {
  if (const auto* text = std::get_if<Text>(&value)) return text->text.size();
  size_t bytes = 0;
  if (const auto* sentences = std::get_if<Sentences>(&value)) {
    for (const Sentence& sentence : *sentences) {
      for (size_t word = 0; word < sentence.size(); ++word)
        bytes += sentence.get(word, "form").size() + 1;
    }
  }
  return bytes;
}

}  // namespace

BatchQueue::BatchQueue(Predictor predictor, size_t most_waiting)
    : predictor_(std::move(predictor)),
      most_waiting_(most_waiting),
      worker_([this](const std::stop_token& stop) { work(stop); }) {}

std::vector<Result> BatchQueue::predict(std::span<const Value> values,
                                        const PredictOptions& options,
                                        const std::function<void()>& check) {
  constexpr auto kCheckEvery = std::chrono::milliseconds(50);
  if (values.empty()) return {};
  const auto job = std::make_shared<Job>(std::vector(values.begin(), values.end()), options);
  std::unique_lock lock(mutex_);
  if (jobs_.size() >= most_waiting_)
    throw Refusal(503, "the queue is full (--max-queue); try again soon");
  jobs_.push_back(job);
  arrived_.notify_one();
  try {
    while (!job->finished.wait_for(lock, kCheckEvery, [&] { return job->is_finished(); })) check();
  } catch (...) {
    std::erase(jobs_, job);
    throw;
  }
  if (job->failure) std::rethrow_exception(job->failure);
  return std::move(job->results);
}

void BatchQueue::work(const std::stop_token& stop) {
  constexpr Clock::duration kLongestWait = std::chrono::milliseconds(30);
  std::unique_lock lock(mutex_);
  size_t clients = 0;
  Clock::time_point patience;
  while (arrived_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
    // Clients that were just answered tend to ask again at once, and a fuller batch is worth a wait
    // of a fifth of a round. A lone client never waits.
    arrived_.wait_until(lock, stop, patience, [&] { return jobs_.size() >= clients; });
    std::vector<Share> shares = take_shares();
    lock.unlock();
    const Clock::time_point start = Clock::now();
    run(shares);
    patience = Clock::now() + std::min((Clock::now() - start) / 5, kLongestWait);
    lock.lock();
    clients = jobs_.size();
    hand_back(shares);
  }
}

// A call has one set of options, so jobs with other ones than the first's wait for a later round. A
// job that samples has its rounds to itself, since a sample depends on its place in the call.
std::vector<BatchQueue::Share> BatchQueue::take_shares() {
  std::vector<Share> shares;
  for (const std::shared_ptr<Job>& job : jobs_) {
    const PredictOptions& first = jobs_.front()->options;
    if (job != jobs_.front() && (first.control.sampling || job->options.src_tag != first.src_tag ||
                                 job->options.control != first.control)) {
      continue;
    }
    const auto rest = std::span(job->values).subspan(job->results.size());
    size_t count = 1;
    size_t bytes = bytes_in(rest[0]);
    while (count < std::min(rest.size(), kRoundValues / jobs_.size()) &&
           bytes < kRoundBytes / jobs_.size())
      bytes += bytes_in(rest[count++]);
    shares.push_back({job, rest.first(count)});
  }
  return shares;
}

void BatchQueue::run(std::span<Share> shares) const {
  if (shares.empty()) return;
  try {
    std::vector<Value> values;
    for (const Share& share : shares)
      values.insert(values.end(), share.values.begin(), share.values.end());
    Job& first = *shares[0].job;
    if (first.options.control.sampling)
      first.options.first_index = shares[0].values.data() - first.values.data();
    std::vector<Result> results = predictor_.predict(values, first.options);
    for (auto next = std::make_move_iterator(results.begin()); Share& share : shares) {
      share.results.assign(next, next + std::ssize(share.values));
      next += std::ssize(share.values);
    }
  } catch (...) {
    // One client's fault must not fail the others, nor show in their answers.
    if (shares.size() == 1) {
      shares[0].failure = std::current_exception();
      return;
    }
    run(shares.first(shares.size() / 2));
    run(shares.subspan(shares.size() / 2));
  }
}

void BatchQueue::hand_back(std::span<Share> shares) {
  for (Share& share : shares) {
    Job& job = *share.job;
    job.failure = share.failure;
    for (Result& result : share.results) {
      result.index = std::ssize(job.results);
      job.results.push_back(std::move(result));
    }
    const bool is_wanted = std::erase(jobs_, share.job) > 0;
    if (job.is_finished()) {
      job.finished.notify_one();
    } else if (is_wanted) {
      jobs_.push_back(share.job);
    }
  }
}

}  // namespace xtrain::server
