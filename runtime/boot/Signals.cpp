#include "runtime/boot/Signals.h"

#include <pthread.h>
#include <semaphore.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "runtime/attach/Attach.h"
#include "runtime/boot/SignalChain.h"
#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/management/ThreadDump.h"
#include "runtime/options/Options.h"
#include "vm/library/DaemonThreads.h"
#include "vm/support/Print.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

using Handler = void (*)(int);

// How the library spells handlers, besides SIG_DFL and SIG_IGN.
void* const refused = reinterpret_cast<void*>(-1);
void* const javaHandler = reinterpret_cast<void*>(2);

std::array<std::atomic<unsigned>, NSIG> pending{};

sem_t& arrivals() {
  static sem_t semaphore;
  [[maybe_unused]] static const int made = sem_init(&semaphore, 0, 0);
  return semaphore;
}

void count(int signal) {
  const int saved = errno;
  pending[signal]++;
  sem_post(&arrivals());
  errno = saved;
}

// Gives the handler before, or SIG_ERR.
Handler install(int signal, Handler handler) {
  arrivals();
  struct sigaction action{};
  struct sigaction before{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(signal, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

bool isIgnored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool isShutdown(int signal) { return signal == SIGHUP || signal == SIGINT || signal == SIGTERM; }

// For crash reports and thread dumps.
bool isTheVms(int signal) { return signal == SIGSEGV || signal == SIGILL || signal == SIGFPE || signal == SIGQUIT; }

void awaitSignal() {
  for (Deadline next = refreshForTools(); next.isSet; next = refreshForTools()) {
    if (sem_clockwait(&arrivals(), next.clock, &next.time) == 0) return;
  }
  sem_wait(&arrivals());
}

void dispatch(Thread& thread) {
  // Whatever mask the process inherited, one thread takes these.
  sigset_t wanted;
  sigemptyset(&wanted);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) sigaddset(&wanted, signal);
  if (!options.reduceSignalUsage) pthread_sigmask(SIG_UNBLOCK, &wanted, nullptr);
  blockThread(thread, [] { showToTools(); });
  while (true) {
    blockThread(thread, [] { awaitSignal(); });
    for (int signal = 1; signal < NSIG; signal++) {
      for (; pending[signal] > 0; pending[signal]--) {
        if (signal == SIGQUIT) {
          if (answerTool(thread)) continue;
          printThreadDump(thread);
          jvmti::requestDataDump(thread);
        } else if (!deferred::Signal_dispatch.call(thread, signal).ok()) {
          printTo(stderr, "Thresher warning: {} while dispatching signal {}\n",
                  thread.takeException()->type().externalName(), signal);
        }
      }
    }
  }
}

}  // namespace

Result<void> startSignalDispatcher(Thread& thread) {
  // Unlike SIG_IGN, a handler is not handed down to child processes.
  for (const int signal : {SIGPIPE, SIGXFSZ})
    installChained(
        signal, [](int number, siginfo_t* details, void* context) { passToHost(number, details, context); },
        SA_RESTART | SA_ONSTACK);
  if (!options.reduceSignalUsage) install(SIGQUIT, count);
  return startDaemonThread(thread, "Signal Dispatcher", dispatch);
}

JVM_EXPORT void* JVM_RegisterSignal(jint signal, void* handler) {
  if (isTheVms(signal) || (isShutdown(signal) && options.reduceSignalUsage)) return refused;
  // A shutdown signal that is ignored, as under nohup, stays ignored.
  if (isShutdown(signal) && isIgnored(signal)) return reinterpret_cast<void*>(SIG_IGN);
  const Handler before = install(signal, handler == javaHandler ? count : reinterpret_cast<Handler>(handler));
  return before == count ? javaHandler : reinterpret_cast<void*>(before);
}

JVM_EXPORT jboolean JVM_RaiseSignal(jint signal) {
  const bool isLeftAlone =
      options.reduceSignalUsage ? isShutdown(signal) || signal == SIGQUIT : isShutdown(signal) && isIgnored(signal);
  return !isLeftAlone && std::raise(signal) == 0;
}

JVM_EXPORT jint JVM_FindSignal(const char* name) {
  for (int signal = 1; signal < NSIG; signal++) {
    const char* known = sigabbrev_np(signal);
    if (known != nullptr && std::strcmp(known, name) == 0) return signal;
  }
  return std::strcmp(name, "IO") == 0 ? SIGIO : -1;
}

}  // namespace thresher
