// This file is a separate module, so that only a run on several ranks pays for loading MPI.

#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "xtrain/base/control_groups.h"
#include "xtrain/base/log.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/stopwatch.h"
#include "xtrain/base/strings.h"
#include "xtrain/ranks/ranks.h"

namespace xtrain {
namespace {

constexpr int kMessageTag = 1;
constexpr int kHeartbeatTag = 2;
constexpr int kHeartbeatsPerSecond = 4;
constexpr size_t kMostFloatsPerCall = size_t{1} << 28;

int timeout_seconds() {
  const char* text = std::getenv("XTRAIN_RANK_TIMEOUT");
  const std::optional<int> seconds = text != nullptr ? parse_number<int>(text) : 60;
  if (seconds >= 1 && seconds <= 1'000'000) return *seconds;
  throw InputError("XTRAIN_RANK_TIMEOUT must be a number of seconds from 1, got '{}'", text);
}

template <class Call>
void in_pieces(std::span<float> values, const Call& call) {
  for (size_t at = 0; at < values.size(); at += kMostFloatsPerCall) {
    call(values.data() + at, static_cast<int>(std::min(kMostFloatsPerCall, values.size() - at)));
  }
}

// Unless told otherwise, mpirun binds each of one or two ranks to a single core.
void warn_of_idle_cpus(std::span<const cpu_set_t> bindings) {
  cpu_set_t launcher{};
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr ||
      sched_getaffinity(getppid(), sizeof(launcher), &launcher) != 0) {
    return;
  }
  cpu_set_t used{};
  for (const cpu_set_t& cpus : bindings) CPU_OR(&used, &used, &cpus);
  const int offered = CPU_COUNT(&launcher);
  const auto usable = static_cast<int>(std::min<double>(offered, cpu_quota().value_or(offered)));
  if (CPU_COUNT(&used) >= usable) return;
  log::warn(
      "mpirun has bound the ranks on this machine to {} of its {} CPUs. To use the others, add "
      "--bind-to none",
      CPU_COUNT(&used), usable);
}

// Ranks over MPI. MPI moves data only while it is being called, and waits for ever for a machine
// that has vanished. So nothing here blocks inside MPI, and a second thread keeps transfers moving
// and exchanges heartbeats with the other ranks.
class MpiRanks final : public Ranks {
 public:
  MpiRanks() : timeout_(timeout_seconds()) {
    int support = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
    if (support < MPI_THREAD_SERIALIZED) throw Error("this MPI library does not allow threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    meet_neighbours();
    for (int other = 0; other < count_; ++other) {
      if ((other == 0) != (rank_ == 0)) peers_.push_back({other});
    }
    background_ = std::jthread([this](const std::stop_token& stop) { keep_in_touch(stop); });
  }

  ~MpiRanks() override {
    background_ = {};
    // Skip MPI_Finalize after a failure: it waits for all ranks, and rank 0 may not know of the
    // failure.
    if (!failure_ && (rank_ == 0 || std::uncaught_exceptions() == 0)) MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int count() const override { return count_; }
  int local_rank() const override { return local_rank_; }
  int cpu_sharers() const override { return cpu_sharers_; }

  void send(int to, std::string_view message) override {
    if (message.size() > std::numeric_limits<int>::max()) {
      throw Error("a message between ranks is over the limit of 2 GB");
    }
    start([&](MPI_Request* request) {
      MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_CHAR, to, kMessageTag,
                MPI_COMM_WORLD, request);
    });
    finish();
  }

  std::string receive(int from) override {
    int size = 0;
    wait_until(/*may_sleep=*/true, [&] {
      int arrived = 0;
      MPI_Status status;
      MPI_Iprobe(from, kMessageTag, MPI_COMM_WORLD, &arrived, &status);
      if (arrived != 0) MPI_Get_count(&status, MPI_CHAR, &size);
      return arrived != 0;
    });
    std::string message(size, '\0');
    start([&](MPI_Request* request) {
      MPI_Irecv(message.data(), size, MPI_CHAR, from, kMessageTag, MPI_COMM_WORLD, request);
    });
    finish();
    return message;
  }

  void start_broadcast(std::span<float> values) override {
    in_pieces(values, [&](float* data, int size) {
      start([&](MPI_Request* request) {
        MPI_Ibcast(data, size, MPI_FLOAT, 0, MPI_COMM_WORLD, request);
      });
    });
    work_has_come_.notify_one();
  }

  void start_sum(std::span<float> values) override {
    in_pieces(values, [&](float* data, int size) {
      start([&](MPI_Request* request) {
        MPI_Ireduce(rank_ == 0 ? MPI_IN_PLACE : data, rank_ == 0 ? data : nullptr, size, MPI_FLOAT,
                    MPI_SUM, 0, MPI_COMM_WORLD, request);
      });
    });
    work_has_come_.notify_one();
  }

  void finish() override {
    wait_until(/*may_sleep=*/false, [&] { return requests_are_done(); });
  }

 private:
  struct Peer {
    int rank;
    // Heartbeats are counted, not timed, so that a whole job may be suspended.
    int missed_heartbeats = 0;
  };

  void meet_neighbours() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    int neighbours = 0;
    MPI_Comm_rank(machine, &local_rank_);
    MPI_Comm_size(machine, &neighbours);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof(own), &own);
    std::vector<cpu_set_t> all(neighbours);
    MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, machine);
    cpu_sharers_ = static_cast<int>(
        std::ranges::count_if(all, [&](const cpu_set_t& cpus) { return CPU_EQUAL(&cpus, &own); }));
    if (local_rank_ == 0) warn_of_idle_cpus(all);
    MPI_Comm_free(&machine);
  }

  template <class Call>
  void start(const Call& call) {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    call(&requests_.emplace_back());
  }

  bool requests_are_done() {
    int done = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) requests_.clear();
    return done != 0;
  }

  template <class Test>
  void wait_until(bool may_sleep, const Test& is_done) {
    constexpr double kSecondsOfSpinning = 0.05;
    for (const Stopwatch waited;;) {
      {
        const std::scoped_lock lock(mutex_);
        if (failure_) std::rethrow_exception(failure_);
        if (is_done()) return;
        // Wait a little before honouring a stop: the others may yet answer, and the job end
        // cleanly.
        if (rank_ == 0 && waited.seconds() > kSecondsOfSpinning) give_up_if_asked_to_stop();
      }
      if (may_sleep && waited.seconds() > kSecondsOfSpinning) {
        std::this_thread::sleep_for(std::chrono::microseconds(500));
      } else {
        std::this_thread::yield();
      }
    }
  }

  void give_up_if_asked_to_stop() {
    try {
      stop_if_requested();
    } catch (const Interrupted&) {
      failure_ = std::current_exception();
    }
  }

  void keep_in_touch(const std::stop_token& stop) {
    constexpr auto kHeartbeat = std::chrono::milliseconds(1000 / kHeartbeatsPerSecond);
    std::unique_lock lock(mutex_);
    for (Stopwatch since_heartbeat; !stop.stop_requested() && !failure_;) {
      if (since_heartbeat.seconds() * kHeartbeatsPerSecond >= 1) {
        since_heartbeat.lap();
        for (Peer& peer : peers_) exchange_heartbeats(peer);
      }
      const bool idle = requests_are_done();
      work_has_come_.wait_for(lock, stop, idle ? kHeartbeat : std::chrono::milliseconds(1),
                              [&] { return idle && !requests_.empty(); });
    }
  }

  void exchange_heartbeats(Peer& peer) {
    MPI_Request heartbeat = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_CHAR, peer.rank, kHeartbeatTag, MPI_COMM_WORLD, &heartbeat);
    MPI_Request_free(&heartbeat);
    ++peer.missed_heartbeats;
    for (int arrived = 1; arrived != 0;) {
      MPI_Iprobe(peer.rank, kHeartbeatTag, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
      if (arrived == 0) break;
      MPI_Recv(nullptr, 0, MPI_CHAR, peer.rank, kHeartbeatTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      peer.missed_heartbeats = 0;
    }
    if (peer.missed_heartbeats <= timeout_ * kHeartbeatsPerSecond) return;
    const OutsideFailure lost("rank {} has been silent for {} (XTRAIN_RANK_TIMEOUT)", peer.rank,
                              count_of(timeout_, "second"));
    failure_ = std::make_exception_ptr(lost);
    if (rank_ == 0) return;  // Rank 0 must live on to save the state.
    fmt::print(stderr, "error: {}\n", lost.what());
    _exit(lost.exit_status());
  }

  int timeout_;
  int rank_ = 0;
  int count_ = 1;
  int local_rank_ = 0;
  int cpu_sharers_ = 1;

  std::mutex mutex_;  // Guards MPI calls and the next three members.
  std::vector<Peer> peers_;
  std::vector<MPI_Request> requests_;
  std::exception_ptr failure_;  // Once set, MPI is not called again: buffers may be gone.
  std::condition_variable_any work_has_come_;
  std::jthread background_;
};

}  // namespace
}  // namespace xtrain

extern "C" xtrain::Ranks* xtrain_new_mpi_ranks() { return new xtrain::MpiRanks; }
