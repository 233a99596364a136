// thresher cache stats|verify|clear. Each is safe while VMs use the cache.
#include <fmt/format.h>

#include <cerrno>
#include <set>
#include <stdexcept>
#include <string>
#include <system_error>

#include "shark/store/Folder.h"
#include "shark/store/Pack.h"
#include "tools/command/Commands.h"

namespace thresher::tools {
namespace {

using shark::Folder;
using shark::Pack;

std::vector<Folder::File> packsIn(const Folder& folder) { return folder.list(Folder::packSuffix); }

int printStatistics(const Folder& folder, const std::string& path) {
  uint64_t bytes = 0;
  size_t entries = 0;
  std::set<uint64_t> programs;
  const std::vector<Folder::File> files = packsIn(folder);
  for (const Folder::File& file : files) {
    bytes += file.size;
    if (const std::unique_ptr<Pack> pack = Pack::open(folder, file.name)) {
      entries += pack->rows.size();
      for (const shark::Row& row : pack->rows) programs.insert(row.program);
    }
  }
  fmt::print("Directory: {}\nFiles:     {}\nBytes:     {}\nEntries:   {}\nPrograms:  {}\n", path, files.size(), bytes,
             entries, programs.size());
  return 0;
}

int verify(const Folder& folder) {
  size_t sound = 0;
  size_t damaged = 0;
  size_t unreadable = 0;
  for (const Folder::File& file : packsIn(folder)) {
    const std::unique_ptr<Pack> pack = Pack::open(folder, file.name);
    if (pack == nullptr) {
      if (!folder.has(file.name)) continue;  // a VM has merged it meanwhile
      fmt::print("{:?}: damaged, of another format, or open to other users' writing\n", file.name);
      unreadable++;
      continue;
    }
    size_t faults = 0;
    for (size_t i = 0; i < pack->rows.size(); i++) {
      const Pack::Item item = pack->item(i);
      (shark::unseal(item.row.key, item.sealed) ? sound : faults)++;
    }
    if (faults != 0) fmt::print("{:?}: {} of {} entries damaged\n", file.name, faults, pack->rows.size());
    damaged += faults;
  }
  fmt::print("Sound entries: {}; damaged entries: {}; unreadable files: {}\n", sound, damaged, unreadable);
  if (damaged + unreadable == 0) return 0;
  fmt::print("A VM ignores what is not sound. `thresher cache clear` removes it, with the rest.\n");
  return 1;
}

// Whatever else is in the directory stays.
int clear(const Folder& folder) {
  uint64_t bytes = 0;
  for (const std::string_view suffix : {Folder::packSuffix, Folder::temporarySuffix}) {
    for (const Folder::File& file : folder.list(suffix)) {
      if (!folder.remove(file.name))
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot remove {:?}", file.name));
      bytes += file.size;
    }
  }
  fmt::print("Removed {} bytes\n", bytes);
  return 0;
}

}  // namespace

int cacheCommand(CLI::App& parser, Arguments arguments) {
  std::string action;
  std::string path = Folder::defaultPath();
  parser.add_option("ACTION", action, "stats: count what it holds; verify: check every entry; clear: empty it")
      ->required()
      ->check(CLI::IsMember({"stats", "verify", "clear"}));
  parser.add_option("DIRECTORY", path, "As given to -XX:SharkCache; $XDG_CACHE_HOME/thresher by default");
  parse(parser, arguments);

  if (path.empty()) throw std::runtime_error("name the directory: neither XDG_CACHE_HOME nor HOME is set");
  const Folder folder(Folder::expand(path), false);
  const bool isYetToBeMade = folder.error() == ENOENT && parser.count("DIRECTORY") == 0;
  if (!folder && !isYetToBeMade) throw std::runtime_error(fmt::format("{:?}: {}", path, folder.problem()));
  if (action == "stats") return printStatistics(folder, path);
  return action == "verify" ? verify(folder) : clear(folder);
}

}  // namespace thresher::tools
