#include "test/support/program.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace xtrain::test {
namespace {

std::vector<char*> c_strings(Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Program::Program(const Path& folder, const Launch& launch) {
  const std::array streams{File::open_for_reading(streams_.write("in", launch.input)),
                           File::open_for_writing(streams_ / "out", O_APPEND),
                           File::open_for_writing(streams_ / "err", O_APPEND)};
  Strings arguments = launch.launcher + Strings{XTRAIN_PROGRAM} + launch.arguments;
  Strings environment = launch.environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    environment.emplace_back(*variable);
  }
  const std::vector<char*> argv = c_strings(arguments);
  const std::vector<char*> envp = c_strings(environment);
  pid_ = fork();
  if (pid_ < 0) throw Error("cannot fork: {}", system_error_text());
  if (pid_ > 0) return;
  for (int i = 0; i < 3; ++i) dup2(streams[i].descriptor(), i);
  if (launch.memory_limit) {
    const rlimit limit{*launch.memory_limit, *launch.memory_limit};
    setrlimit(RLIMIT_DATA, &limit);
  }
  if (chdir(folder.c_str()) == 0) execve(argv[0], argv.data(), envp.data());
  _exit(127);
}

Program::~Program() {
  signal(SIGKILL);
  has_ended(0);
}

void Program::signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Program::has_ended(int flags) {
  if (int status = 0; !status_ && waitpid(pid_, &status, flags) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return status_.has_value();
}

void Program::await_log(std::string_view text) {
  while (streams_.read("err").find(text) == std::string::npos && !has_ended(WNOHANG)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

Outcome Program::wait() {
  has_ended(0);
  return {status_.value(), streams_.read("out"), streams_.read("err")};
}

Launch on_ranks(int count, const Strings& arguments) {
  return {.arguments = arguments,
          .environment = {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                          "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                          "OMPI_MCA_hwloc_base_binding_policy=none", "OMPI_MCA_pml=ob1",
                          "OMPI_MCA_btl=self,sm", "LSAN_OPTIONS=detect_leaks=0",
                          // Open MPI would patch mmap, which AddressSanitizer has replaced.
                          "OMPI_MCA_memory=^patcher"},
          .launcher = {XTRAIN_MPIEXEC, "-n", std::to_string(count)}};
}

Launch noting_process_ids(Launch launch) {
  launch.launcher =
      launch.launcher + Strings{"sh", "-c", R"(echo $$ > rank-$PMIX_RANK; exec "$0" "$@")"};
  return launch;
}

void signal_rank(const Scratch& folder, int rank, int signal) {
  ASSERT_EQ(kill(std::stoi(folder.read(fmt::format("rank-{}", rank))), signal), 0);
}

Outcome xtrain(const Scratch& folder, const Strings& arguments, const std::string& input) {
  return Program(folder.path(), {arguments, input}).wait();
}

Strings toy_command(const Strings& settings) {
  return Strings{"toy.yaml", "--threads", "1"} + set(settings);
}

void PrintTo(const Outcome& outcome, std::ostream* out) {
  *out << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

testing::Matcher<Outcome> exits(int status, const std::string& logged) {
  return AllOf(testing::Field("status", &Outcome::status, status),
               testing::Field("err", &Outcome::err, HasSubstr(logged)));
}

}  // namespace xtrain::test
