#include "shark/remote/Address.h"

#include <regex.h>
#include <sys/un.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace thresher::shark::remote {

Address Address::parse(const std::string& url) {
  Address address{.url = url};
  if (const char* password = std::getenv("REDISCLI_AUTH")) address.password = password;
  if (constexpr std::string_view local = "unix://"; url.starts_with(local) && url.size() > local.size()) {
    address.socket = url.substr(local.size());
    if (address.socket.size() >= sizeof(sockaddr_un::sun_path))
      throw std::invalid_argument("the path of the server's socket is too long");
    return address;
  }
  if (url.starts_with("rediss://")) throw std::invalid_argument("the server cannot be reached by TLS: use a tunnel");

  enum Group : uint8_t { User = 2, Password = 3, Name = 5, Numeric = 6, Port = 8, Database = 10, Groups };
  constexpr const char* form =
      "^redis://(([^:@/]*)(:.*)?@)?(([[:alnum:]._-]+)|\\[([[:xdigit:]:.]+)])(:([0-9]{1,5}))?(/([0-9]{0,9}))?$";
  constexpr size_t longest = 1024;
  regex_t pattern;
  if (regcomp(&pattern, form, REG_EXTENDED | REG_ICASE) != 0) throw std::bad_alloc();
  std::array<regmatch_t, Groups> groups{};
  const bool matches = url.size() <= longest && regexec(&pattern, url.c_str(), groups.size(), groups.data(), 0) == 0;
  regfree(&pattern);
  if (!matches)
    throw std::invalid_argument("the server's address is not redis://[USER@]HOST[:PORT][/DATABASE] or unix://PATH");
  const auto part = [&](Group group) {
    return groups[group].rm_so < 0 ? "" : url.substr(groups[group].rm_so, groups[group].rm_eo - groups[group].rm_so);
  };
  if (!part(Password).empty())
    throw std::invalid_argument("the server's address holds a password, for all to see: put it in REDISCLI_AUTH");
  const int port = part(Port).empty() ? address.port : std::stoi(part(Port));
  if (port == 0 || port > UINT16_MAX) throw std::invalid_argument("the server's port is not from 1 to 65535");
  address.host = part(Name) + part(Numeric);
  address.port = static_cast<uint16_t>(port);
  address.user = part(User);
  address.database = part(Database);
  return address;
}

}  // namespace thresher::shark::remote
