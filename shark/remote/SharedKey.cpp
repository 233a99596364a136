#include "shark/remote/SharedKey.h"

#include <fmt/format.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <system_error>

#include "shark/ir/Fingerprint.h"

namespace thresher::shark::remote {
namespace {

constexpr size_t shortestKey = 16;
constexpr size_t longestKeyFile = 4096;

const uint8_t* bytesOf(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

std::string defaultKeyFile() {
  const char* configuration = std::getenv("XDG_CONFIG_HOME");
  if (configuration != nullptr && *configuration == '/') return fmt::format("{}/thresher/server.key", configuration);
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home != '/') throw std::runtime_error("no key file is named, and HOME is not set");
  return fmt::format("{}/.config/thresher/server.key", home);
}

// Without what an editor may add.
std::string_view bare(std::string_view text) {
  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  constexpr std::string_view space = " \t\r\n";
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  text = text.substr(0, text.find_last_not_of(space) + 1);
  return text.empty() ? text : text.substr(text.find_first_not_of(space));
}

}  // namespace

SharedKey SharedKey::read(std::string path) {
  namespace fs = std::filesystem;
  if (path.empty()) path = defaultKeyFile();
  const auto refusal = [&](std::string_view why) {
    return std::runtime_error(fmt::format("the key file {:?} {}", path, why));
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw refusal("cannot be read: " + error.message());
  if (!fs::is_regular_file(status)) throw refusal("is not a regular file");
  if ((status.permissions() & (fs::perms::others_read | fs::perms::others_write | fs::perms::group_write)) !=
      fs::perms::none)
    throw refusal("is open to other users: chmod 600 it");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refusal("cannot be read: " + std::generic_category().message(errno));
  std::string text(longestKeyFile + 1, '\0');
  text.resize(file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
  if (text.size() > longestKeyFile) throw refusal(fmt::format("is longer than {} bytes", longestKeyFile));
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) throw refusal("is in UTF-16: save it as UTF-8");
  if (bare(text).size() < shortestKey) throw refusal(fmt::format("holds fewer than {} characters", shortestKey));
  return SharedKey(std::string(bare(text)));
}

std::string SharedKey::tag(Kind kind, std::string_view name, std::string_view content) const {
  const std::string header =
      fmt::format("{} {} {} {}", backendFingerprint(), static_cast<char>(kind), name.size(), name);
  hmac_sha256_ctx state{};
  hmac_sha256_set_key(&state, secret_.size(), bytesOf(secret_));
  hmac_sha256_update(&state, header.size(), bytesOf(header));
  if (!content.empty()) hmac_sha256_update(&state, content.size(), bytesOf(content));
  std::string digest(SHA256_DIGEST_SIZE, '\0');
  hmac_sha256_digest(&state, digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
  return digest;
}

std::string SharedKey::nameOf(std::string_view content) const {
  const std::string digest = tag(Kind::Name, "", content);
  return fmt::format("{:02x}", fmt::join(std::span(bytesOf(digest), digest.size()), ""));
}

std::string SharedKey::seal(Kind kind, std::string_view name, std::string_view content) const {
  return tag(kind, name, content).append(content);
}

std::optional<std::string> SharedKey::open(Kind kind, std::string_view name, std::string_view sealed) const {
  if (sealed.size() < SHA256_DIGEST_SIZE) return std::nullopt;
  const std::string_view content = sealed.substr(SHA256_DIGEST_SIZE);
  if (memeql_sec(tag(kind, name, content).data(), sealed.data(), SHA256_DIGEST_SIZE) == 0) return std::nullopt;
  return std::string(content);
}

}  // namespace thresher::shark::remote
