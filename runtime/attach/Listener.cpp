// The socket /tmp/.java_pid<pid>. A request is five strings, each ended by a zero: the protocol's version, an operation
// and three arguments. The answer is a status on a line of its own, and text.
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <tuple>

#include "runtime/attach/Attach.h"
#include "runtime/attach/Counters.h"
#include "runtime/attach/Operations.h"
#include "runtime/options/Options.h"
#include "vm/library/DaemonThreads.h"
#include "vm/objects/Class.h"
#include "vm/support/Print.h"
#include "vm/support/Split.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

constexpr size_t requestParts = 5;
constexpr size_t longestRequest = 4096;
// Closing on bytes that are unread resets the connection, and the client loses the refusal.
constexpr size_t longestHeard = 1 << 20;
constexpr timeval clientTimeout{.tv_sec = 10, .tv_usec = 0};  // with a client that has stopped
constexpr int waitingClients = 8;
constexpr int32_t wrongVersion = 101;

std::atomic<int> newestListener{-1};

std::string socketPath() { return fmt::format("/tmp/.java_pid{}", getpid()); }

// Empty if the client disconnects, or sends too much.
std::string receiveRequest(int client) {
  std::string request;
  std::array<char, 512> buffer{};
  for (size_t parts = 0; parts < requestParts;) {
    const ssize_t size = TEMP_FAILURE_RETRY(recv(client, buffer.data(), buffer.size(), 0));
    if (size <= 0 || request.size() + size > longestHeard) return {};
    parts += std::count(buffer.data(), buffer.data() + size, '\0');
    request.append(buffer.data(), size);
  }
  return request.size() <= longestRequest ? request : "";
}

void sendAnswer(int client, const attach::Answer& answer) {
  const std::string whole = fmt::format("{}\n{}", answer.status, answer.text);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t size = TEMP_FAILURE_RETRY(send(client, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (size <= 0) return;
    rest.remove_prefix(size);
  }
}

bool isOwnUser(int client) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == geteuid() || peer.uid == 0);
}

attach::Answer answerRequest(Thread& thread, int client, std::string_view request) {
  if (!isOwnUser(client)) return attach::refusal("Thresher answers only root and the user that it runs as");
  if (request.empty())
    return attach::refusal(fmt::format("The request is unfinished, or over {} bytes", longestRequest));
  std::array<std::string_view, requestParts> parts;
  for (std::string_view& part : parts) std::tie(part, request) = splitOnce(request, '\0');
  if (parts[0] != "1") return {wrongVersion, ""};
  return attach::perform(thread, parts[1], std::span(parts).subspan<2>());
}

void serveTools(Thread& thread) {
  const int listener = newestListener;
  while (true) {
    int client = -1;
    std::string request;
    blockThread(thread, [&] {
      client = TEMP_FAILURE_RETRY(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
      if (client < 0) return;
      for (const int way : {SO_RCVTIMEO, SO_SNDTIMEO})
        setsockopt(client, SOL_SOCKET, way, &clientTimeout, sizeof clientTimeout);
      request = receiveRequest(client);
    });
    if (client < 0) break;
    const attach::Answer answer = answerRequest(thread, client, request);
    blockThread(thread, [&] { sendAnswer(client, answer); });
    close(client);
  }
  // Unless it has been replaced already, the next tool finds no socket, and asks for one.
  if (int own = listener; newestListener.compare_exchange_strong(own, -1)) unlink(socketPath().c_str());
  close(listener);
}

// It gets its name only when it is private and ready. Negative if it cannot be made.
int openListener() {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string temporary = socketPath() + ".tmp";
  temporary.copy(address.sun_path, sizeof address.sun_path - 1);
  unlink(temporary.c_str());
  const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener >= 0 && bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      chmod(temporary.c_str(), S_IRUSR | S_IWUSR) == 0 && chown(temporary.c_str(), geteuid(), getegid()) == 0 &&
      listen(listener, waitingClients) == 0 && rename(temporary.c_str(), socketPath().c_str()) == 0) {
    return listener;
  }
  printTo(stderr, "Thresher warning: cannot listen at {}: {}\n", socketPath(), std::strerror(errno));
  unlink(temporary.c_str());
  if (listener >= 0) close(listener);
  return -1;
}

// There may be one already, whose name a cleaner of /tmp has removed.
Result<void> startListener(Thread& thread) {
  if (const int former = newestListener.exchange(-1); former >= 0) shutdown(former, SHUT_RDWR);
  newestListener = openListener();
  if (newestListener < 0) return {};
  [[maybe_unused]] static const int registered = std::atexit([] { unlink(socketPath().c_str()); });
  return startDaemonThread(thread, "Attach Listener", serveTools);
}

// Whether a tool has created the attach file.
bool hasToolLeftSign(const char* folder) {
  struct stat status{};
  return lstat(fmt::format("{}/.attach_pid{}", folder, getpid()).c_str(), &status) == 0 &&
         (status.st_uid == geteuid() || status.st_uid == 0);
}

}  // namespace

void showToTools() {
  if (!options.reduceSignalUsage) unlink(socketPath().c_str());  // of an earlier process with this id
  if (options.usePerfData && !options.hidePerfData) attach::publishCounters();
}

Deadline refreshForTools() {
  constexpr int64_t refreshMillis = 100;
  return attach::refreshCounters() ? Deadline::afterMillis(refreshMillis) : Deadline::never();
}

Result<void> listenIfUnsignalled(Thread& thread) {
  return options.reduceSignalUsage && !options.disableAttach ? startListener(thread) : Result<void>();
}

bool answerTool(Thread& thread) {
  if (options.disableAttach || !(hasToolLeftSign(".") || hasToolLeftSign("/tmp"))) return false;
  if (newestListener >= 0 && access(socketPath().c_str(), F_OK) == 0) return false;
  if (startListener(thread).ok()) return true;
  printTo(stderr, "Thresher warning: {} while starting to listen\n", thread.takeException()->type().externalName());
  close(newestListener.exchange(-1));
  unlink(socketPath().c_str());
  return true;
}

}  // namespace thresher
