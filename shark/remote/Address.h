// Where a Redis or Valkey server is: redis://[USER@]HOST[:PORT][/DATABASE], or unix://PATH.
#pragma once

#include <cstdint>
#include <string>

namespace thresher::shark::remote {

struct Address {
  // Throws std::invalid_argument. The message never repeats the text, which might hold a password.
  static Address parse(const std::string& url);

  std::string url;
  std::string socket;  // if there is no host
  std::string host;
  uint16_t port = 6379;
  std::string user;
  std::string password;  // from the environment, as for redis-cli
  std::string database;
};

}  // namespace thresher::shark::remote
