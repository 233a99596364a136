#include "shark/remote/Connection.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hiredis/hiredis.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <span>
#include <system_error>

namespace thresher::shark::remote {
namespace {

// hiredis limits the nesting.
Reply copyOf(const redisReply& reply) {
  Reply copy{reply.str != nullptr ? std::string(reply.str, reply.len) : "", reply.integer};
  if (reply.type == REDIS_REPLY_ERROR) throw ServerError(fmt::format("it says {:?}", copy.text.substr(0, 200)));
  for (const redisReply* element : std::span(reply.element, reply.elements)) copy.elements.push_back(copyOf(*element));
  return copy;
}

}  // namespace

Reply& Reply::operator[](size_t index) {
  if (index >= elements.size()) throw ServerError("its reply makes no sense");
  return elements[index];
}

void Connection::Close::operator()(redisContext* context) const { redisFree(context); }

Connection::Connection(const Address& address, Millis timeout)
    : context_(address.host.empty() ? redisConnectUnixNonBlock(address.socket.c_str())
                                    : redisConnectNonBlock(address.host.c_str(), address.port)),
      timeout_(timeout) {
  if (context_ == nullptr) throw std::bad_alloc();
  check(context_->err);
  fcntl(context_->fd, F_SETFD, FD_CLOEXEC);
  if (!address.user.empty()) {
    ask({"AUTH", address.user, address.password});
  } else if (!address.password.empty()) {
    ask({"AUTH", address.password});
  }
  if (!address.database.empty()) ask({"SELECT", address.database});
}

Reply Connection::ask(std::initializer_list<std::string_view> command, Millis blocking) {
  const auto deadline = std::chrono::steady_clock::now() + timeout_ + blocking;
  std::vector<const char*> words;
  std::vector<size_t> lengths;
  for (const std::string_view word : command) {
    words.push_back(word.empty() ? "" : word.data());
    lengths.push_back(word.size());
  }
  check(redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), words.data(), lengths.data()));
  for (int isSent = 0; isSent == 0;) {
    await(POLLOUT, deadline);
    check(redisBufferWrite(context_.get(), &isSent));
  }
  void* reply = nullptr;
  while (reply == nullptr) {
    await(POLLIN, deadline);
    check(redisBufferRead(context_.get()));
    check(redisGetReplyFromReader(context_.get(), &reply));
  }
  const std::unique_ptr<void, void (*)(void*)> owner(reply, freeReplyObject);
  return copyOf(*static_cast<const redisReply*>(reply));
}

bool Connection::isClosed() const {
  pollfd socket{context_->fd, POLLIN, 0};
  return poll(&socket, 1, 0) != 0;
}

void Connection::await(short event, std::chrono::steady_clock::time_point deadline) const {
  while (true) {
    const auto left = std::chrono::ceil<Millis>(deadline - std::chrono::steady_clock::now()).count();
    if (left <= 0) throw ServerError("it does not answer in time");
    pollfd socket{context_->fd, event, 0};
    const int ready = poll(&socket, 1, static_cast<int>(std::min<int64_t>(left, INT32_MAX)));
    if (ready > 0) return;
    if (ready < 0 && errno != EINTR) throw ServerError(std::generic_category().message(errno));
  }
}

void Connection::check(int status) const {
  if (status != REDIS_OK) throw ServerError(context_->errstr);
}

}  // namespace thresher::shark::remote
