// The secret that VMs and workers share. The server does not have it, and is trusted with nothing: all that passes
// through it bears an HMAC-SHA-256 over the build's fingerprint, what kind of message it is, its name and its bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace thresher::shark::remote {

class SharedKey {
 public:
  enum class Kind : char { Name = 'N', Request = 'Q', Result = 'R', Cached = 'C' };

  // From $XDG_CONFIG_HOME/thresher/server.key if `path` is empty. Throws std::runtime_error.
  static SharedKey read(std::string path);
  explicit SharedKey(std::string secret) : secret_(std::move(secret)) {}

  // In hexadecimal. It tells those who lack the key nothing about the content.
  [[nodiscard]] std::string nameOf(std::string_view content) const;
  [[nodiscard]] std::string seal(Kind kind, std::string_view name, std::string_view content) const;
  // The content, if it was sealed as that kind and under that name.
  [[nodiscard]] std::optional<std::string> open(Kind kind, std::string_view name, std::string_view sealed) const;

 private:
  [[nodiscard]] std::string tag(Kind kind, std::string_view name, std::string_view content) const;

  std::string secret_;
};

}  // namespace thresher::shark::remote
