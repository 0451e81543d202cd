#include "xtrain/experiment/jobs/scheduler.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#include <thread>
#include "xtrain/base/child_process.h"
#include "xtrain/base/log.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/yaml.h"
#include "xtrain/experiment/failure.h"
#include "xtrain/experiment/jobs/job_board.h"
#include "xtrain/experiment/run_experiment.h"

namespace xtrain {
namespace {

using Experiments = std::span<const CheckedExperiment* const>;

Results failed_results(const std::string& name, int status, std::string_view report) {
  constexpr std::string_view kPrefix = "error: ";
  if (report.starts_with(kPrefix)) report.remove_prefix(kPrefix.size());
  return {.name = name, .status = status, .failure = std::string(trim(report))};
}

// Which earlier experiments each must wait for.
class Dependencies {
 public:
  explicit Dependencies(Experiments experiments)
      : needs_(experiments.size()), follows_(experiments.size()) {
    std::map<Path, std::vector<size_t>> makers;
    for (size_t i = 0; i < experiments.size(); ++i) {
      const Node* preproc = experiments[i]->config.find("preproc");
      const std::string settings = preproc != nullptr ? write_flow_yaml(*preproc) : "";
      std::set<Path> prepared;  // What its own preprocessing makes, if it is missing.
      for (const NamedFile& output : experiments[i]->outputs) {
        if (output.argument.starts_with("preproc.")) prepared.insert(normal_form(output.path));
      }
      for (const Path& path : prepared) take_turn(i, settings, users_[path]);
      for (const NamedFile& input : experiments[i]->inputs) {
        for (Path path = normal_form(input.path);
             path.has_relative_path() && !prepared.contains(path); path = path.parent_path()) {
          const Path made = path.extension() == ".data" ? Path(path).replace_extension() : path;
          if (makers.contains(made)) needs_[i].push_back(makers[made].back());
        }
      }
      for (const NamedFile& output : experiments[i]->outputs) {
        const Path path = normal_form(output.path);
        std::vector<size_t>& others = makers[path];
        if (!others.empty() && others.back() != i && !prepared.contains(path))
          follows_[i].push_back(others.back());
        others.push_back(i);
      }
    }
  }

  bool is_ready(size_t i, std::span<const std::optional<Results>> results) const {
    const auto has_ended = [&](size_t other) { return results[other].has_value(); };
    return std::ranges::all_of(needs_[i], has_ended) && std::ranges::all_of(follows_[i], has_ended);
  }

  std::optional<Results> inherited_failure(size_t i, const std::string& name,
                                           std::span<const std::optional<Results>> results) const {
    for (const size_t other : needs_[i]) {
      if (results[other]->status == 0) continue;
      return failed_results(name, results[other]->status,
                            fmt::format("it reads what {} makes", results[other]->name));
    }
    return std::nullopt;
  }

 private:
  // The experiments that share a preprocessed file now, and those that used it with other settings.
  struct Users {
    std::string settings;
    std::vector<size_t> now;
    std::vector<size_t> before;
  };

  // An experiment with other settings remakes the file, so it waits for the file's earlier users.
  void take_turn(size_t i, const std::string& settings, Users& users) {
    if (settings != users.settings) users = {settings, {}, std::move(users.now)};
    follows_[i].insert(follows_[i].end(), users.before.begin(), users.before.end());
    users.now.push_back(i);
  }

  std::map<Path, Users> users_;
  std::vector<std::vector<size_t>> needs_;    // The experiments whose files each one reads.
  std::vector<std::vector<size_t>> follows_;  // The experiments whose files each one overwrites.
};

Results run_or_fail(const CheckedExperiment& experiment, const Scheduler& scheduler, bool overwrite,
                    int place = 0) {
  try {
    scheduler.start_process(place);
    restart_profile();
    Results results = run_experiment(experiment, scheduler.registry, overwrite, scheduler.ranks);
    if (scheduler.profile) fmt::print(stderr, "{}\n", describe_profile());
    return results;
  } catch (...) {
    const Failure failure = current_failure();
    std::fputs(failure.report.c_str(), stderr);
    return failed_results(experiment.args.name, failure.status, failure.report);
  }
}

class Job {
 public:
  Job(const CheckedExperiment& experiment, const Scheduler& scheduler, bool overwrite, int place)
      : experiment_(experiment),
        place_(place),
        process_([&] { return run_or_fail(experiment, scheduler, overwrite, place).status; }) {}

  // The job's slot among those that run at the same time.
  int place() const { return place_; }

  // Shows the job's new output, and returns its results once it has ended.
  std::optional<Results> look(JobBoard& board) {
    const std::string& name = experiment_.args.name;
    if (stop_requested()) process_.ask_to_stop();
    const std::optional<int> status = process_.poll();
    for (const std::string& line : process_.new_lines()) {
      if (error_) *error_ += "\n" + line;
      if (line.starts_with("error: ")) error_ = line;
      board.show(name, line);
    }
    if (!status) return std::nullopt;
    std::optional<Results> results;
    if (status == 0) results = read_results({experiment_.args.globals().model_file.path});
    board.finish(name, results ? "done" : (stop_requested() ? "stopped" : "failed"));
    if (!results)
      return failed_results(name, status == 2 ? 2 : 1,
                            error_.value_or(fmt::format("it ended with status {}", *status)));
    results->name = name;
    return results;
  }

 private:
  const CheckedExperiment& experiment_;
  int place_;
  ChildProcess process_;
  std::optional<std::string> error_;
};

int free_place(const std::map<size_t, Job>& running) {
  int place = 0;
  while (std::ranges::any_of(running, [&](const auto& job) { return job.second.place() == place; }))
    ++place;
  return place;
}

void run_in_processes(Experiments experiments, const Scheduler& scheduler, bool overwrite,
                      std::span<std::optional<Results>> results) {
  const Dependencies dependencies(experiments);
  const DeferredSignals deferred;
  JobBoard board;
  std::map<size_t, Job> running;
  while (true) {
    for (size_t i = 0;
         i < experiments.size() && std::ssize(running) < scheduler.jobs && !stop_requested(); ++i) {
      if (results[i] || running.contains(i) || !dependencies.is_ready(i, results)) continue;
      results[i] = dependencies.inherited_failure(i, experiments[i]->args.name, results);
      if (!results[i])
        running.try_emplace(i, *experiments[i], scheduler, overwrite, free_place(running));
    }
    if (running.empty()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    for (auto& [i, job] : running) results[i] = job.look(board);
    std::erase_if(running, [&](const auto& entry) { return results[entry.first].has_value(); });
  }
}

}  // namespace

std::vector<Results> Scheduler::run(Experiments experiments, bool overwrite) const {
  std::vector<std::optional<Results>> results(experiments.size());
  if (jobs) {
    run_in_processes(experiments, *this, overwrite, results);
  } else {
    // Called once, so that a bad device is one error. With jobs it is left to the children, since
    // CUDA does not survive a fork.
    start_process(0);
    const Dependencies dependencies(experiments);
    for (size_t i = 0; i < experiments.size() && !stop_requested(); ++i) {
      results[i] = dependencies.inherited_failure(i, experiments[i]->args.name, results);
      if (!results[i]) results[i] = run_or_fail(*experiments[i], *this, overwrite);
    }
  }
  stop_if_requested();
  std::vector<Results> all;
  for (std::optional<Results>& own : results) all.push_back(std::move(own.value()));
  return all;
}

}  // namespace xtrain
