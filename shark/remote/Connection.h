// One thread's connection to the server, through hiredis. Every exchange has a deadline, which neither a signal nor a
// server that answers byte by byte can extend.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "shark/remote/Address.h"

struct redisContext;

namespace thresher::shark::remote {

// The server refused a command, or cannot be reached. The connection is then of no more use.
struct ServerError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Nil is empty in every way.
struct Reply {
  std::string text;
  int64_t number = 0;
  std::vector<Reply> elements;

  // Throws if the server has sent something of another shape.
  Reply& operator[](size_t index);
};

class Connection {
 public:
  using Millis = std::chrono::milliseconds;

  Connection(const Address& address, Millis timeout);

  // `blocking` is for how long the command itself tells the server to wait.
  Reply ask(std::initializer_list<std::string_view> command, Millis blocking = {});
  // Whether the server has hung up since its last reply.
  [[nodiscard]] bool isClosed() const;

 private:
  struct Close {
    void operator()(redisContext* context) const;
  };

  void await(short event, std::chrono::steady_clock::time_point deadline) const;
  void check(int status) const;

  std::unique_ptr<redisContext, Close> context_;
  Millis timeout_;
};

}  // namespace thresher::shark::remote
