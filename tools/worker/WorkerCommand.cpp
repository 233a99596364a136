// `thresher worker`: starts the processes that compile for other VMs, and replaces any that dies. They are processes
// and not threads, so that a fault in LLVM costs one request.
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <set>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "shark/ir/Fingerprint.h"
#include "tools/command/Commands.h"
#include "tools/command/Home.h"
#include "tools/worker/Worker.h"
#include "vm/support/Machine.h"

namespace thresher::tools {
namespace {

shark::CreateBackend& loadBackend() {
  void* library = dlopen((vmDirectory() / shark::backendFileName).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* symbol = library != nullptr ? dlsym(library, shark::createBackendSymbol) : nullptr;
  if (symbol == nullptr) throw std::runtime_error(fmt::format("a worker needs Shark's back end: {}", dlerror()));
  auto& create = *reinterpret_cast<shark::CreateBackend*>(symbol);
  std::string error;
  if (std::unique_ptr<shark::Backend>(create(shark::backendFingerprint(), {}, error)) == nullptr)
    throw std::runtime_error(error);
  return create;
}

// It ends when this one does.
template <class Body>
pid_t startWorkerProcess(const Body& body) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGTERM, SIG_DFL);
  if (getppid() == parent) body();
  _exit(1);
}

}  // namespace

int workerCommand(CLI::App& parser, Arguments arguments) {
  constexpr uint64_t mostJobs = 1024;
  std::string url;
  std::string keyFile;
  uint64_t jobs = std::min(schedulableProcessors(), controlGroupLimits().processors);
  bool verbose = false;
  parser.add_option("server", url, "redis://[USER@]HOST[:PORT][/DATABASE] or unix://PATH")->required();
  parser.add_option("--key-file", keyFile, "The shared key; by default in ~/.config/thresher/server.key");
  parser.add_option("-j,--jobs", jobs, "How many methods to compile at once; by default one for each processor")
      ->check(CLI::Range(uint64_t{1}, mostJobs));
  parser.add_flag("-v,--verbose", verbose, "Log each compilation");
  parse(parser, arguments);

  const auto address = shark::remote::Address::parse(url);
  const auto key = shark::remote::SharedKey::read(keyFile);
  shark::CreateBackend& createBackend = loadBackend();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  // The first process of a container ignores a signal that it does not handle.
  std::signal(SIGTERM, [](int) { _exit(0); });
  try {
    shark::remote::Broker broker(address, key, Worker::serverTimeout);
    broker.registerWorker();
    broker.heartbeat("starting", "");
    logForWorker(fmt::format("serving {}* at {}, {} at a time, for build {:.12}", broker.prefix(), url, jobs,
                             shark::backendFingerprint()));
  } catch (const shark::remote::ServerError& error) {
    throw std::runtime_error(fmt::format("{}: {}", url, error.what()));
  }

  for (std::set<pid_t> running;;) {
    while (running.size() < jobs)
      running.insert(startWorkerProcess([&]() noexcept { Worker(address, key, createBackend, verbose).run(); }));
    int status = 0;
    const pid_t ended = wait(&status);
    if (ended < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait");
    if (running.erase(ended) == 0) continue;
    logForWorker(fmt::format("process {} ended ({}); starting another", ended,
                             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "an error"));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

}  // namespace thresher::tools
