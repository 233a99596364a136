// The handlers that the program which hosts the VM had installed. They still get the signals that are not the VM's.
#pragma once

#include <array>
#include <csignal>

namespace thresher {

inline std::array<struct sigaction, NSIG> hostHandlers{};

inline void installChained(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | flags;
  sigaction(signal, nullptr, &hostHandlers[signal]);
  action.sa_mask = hostHandlers[signal].sa_mask;
  sigaction(signal, &action, nullptr);
}

// False if the host has none.
inline bool passToHost(int signal, siginfo_t* details, void* context) {
  const struct sigaction& host = hostHandlers[signal];
  if (host.sa_handler == SIG_DFL || host.sa_handler == SIG_IGN) return false;
  (host.sa_flags & SA_SIGINFO) != 0 ? host.sa_sigaction(signal, details, context) : host.sa_handler(signal);
  return true;
}

}  // namespace thresher
