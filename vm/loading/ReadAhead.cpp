#include "vm/loading/ReadAhead.h"

#include <fmt/format.h>

#include <atomic>
#include <charconv>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

#include "vm/code/Engines.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/BootPath.h"
#include "vm/loading/Definition.h"
#include "vm/objects/Observer.h"
#include "vm/objects/Signature.h"
#include "vm/support/Background.h"
#include "vm/support/BriefMutex.h"
#include "vm/support/Malloc.h"
#include "vm/support/Settings.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

constexpr size_t wantedPerMiss = 16;
// Once the program has caught up, both threads would go on doing the same. So this many lines are left to it.
constexpr size_t lead = 4;
constexpr size_t mostKeptBytes = size_t{32} << 20;  // of the application's files

struct ListedClass {
  struct Body {
    std::atomic<Attachment*> translation{nullptr};
    std::atomic<bool> wasWanted{false};
  };

  std::string line;
  std::shared_ptr<ClassFile> file;
  FixedArray<Body> bodies;
  std::atomic<bool> isParsed{false};  // then those two no longer change
  std::vector<uint8_t> bytes;         // of an application's class, until it is taken
  bool wasWanted = false;
  uint32_t number = 0;  // among those that have been taken

  void set(std::shared_ptr<ClassFile> parsed, std::vector<uint8_t> from = {}) {
    if (isParsed || parsed == nullptr) return;
    bytes = std::move(from);
    file = std::move(parsed);
    bodies = FixedArray<Body>(file->methods.size());
    isParsed = true;
  }
};

struct Wanted {
  static constexpr uint32_t wholeClass = UINT32_MAX;

  const ListedClass* type;
  uint32_t method;
};

struct Reading {
  std::string predicted;
  std::string (*loadFiles)();
  BriefMutex lock;  // guards the rest
  std::deque<ListedClass> classes;
  std::unordered_map<std::string_view, ListedClass*> byLine;
  std::unordered_map<const ClassFile*, ListedClass*> taken;
  std::vector<Wanted> expected;  // once the reader has ended
  std::vector<Wanted> wanted;

  ListedClass& at(std::string_view line) {
    if (const auto found = byLine.find(line); found != byLine.end()) return *found->second;
    ListedClass& type = classes.emplace_back();
    type.line = line;
    return *(byLine[type.line] = &type);
  }

  std::shared_ptr<ClassFile> take(ListedClass& type) {
    if (taken.emplace(type.file.get(), &type).second) {
      type.number = taken.size() - 1;
      wanted.push_back({&type, Wanted::wholeClass});
    }
    return type.file;
  }
};

Reading* reading = nullptr;

std::shared_ptr<ClassFile> parseAs(Loader::Kind kind, std::string_view name, Bytes bytes) {
  auto parsed = parseClassFile(bytes, parseOptionsFor(kind, name));
  auto* file = std::get_if<std::unique_ptr<ClassFile>>(&parsed);
  if (file == nullptr || (*file)->name()->text() != name) return nullptr;
  // Each descriptor remembers these, for when the methods are made.
  for (const MethodInfo& method : (*file)->methods)
    Signature::of(method.descriptor, (method.access & acc::Static) == 0);
  return std::move(*file);
}

std::shared_ptr<ClassFile> parseFromImage(std::string_view line) {
  const auto [module, name] = splitOnce(line, '/');
  const auto bytes = readFromImage(std::string(module), name);
  return bytes ? parseAs(Loader::Kind::Boot, name, *bytes) : nullptr;
}

// With the hash, a file that has changed is another class, and the numbers of its methods are not mixed up.
std::string lineFor(std::string_view name, Bytes bytes) {
  const size_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return fmt::format(";{:x};{}", hash, name);
}

bool isApplications(std::string_view line) { return line.starts_with(';'); }

size_t numberIn(std::string_view text) {
  size_t number = SIZE_MAX;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

class Reader {
 public:
  void run() {
    widenMallocArena(size_t{16} << 20);
    for (const std::string_view line : split(reading->predicted, '\n')) {
      if (isApplications(line) || line.find('/') != std::string_view::npos) {
        parse(line);
      } else if (const auto [type, method] = splitOnce(line, ' '); numberIn(type) < classes_.size()) {
        translate(*classes_[numberIn(type)], numberIn(method));
      }
    }
    const std::scoped_lock guard(reading->lock);
    reading->expected = std::move(expected_);
  }

 private:
  bool leavesToProgram() {
    if (toSkip_ == 0) return false;
    toSkip_--;
    return true;
  }

  void parse(std::string_view line) {
    std::unique_lock guard(reading->lock);
    ListedClass& type = *classes_.emplace_back(&reading->at(line));
    expected_.push_back({&type, Wanted::wholeClass});
    if (type.wasWanted || leavesToProgram()) return;
    guard.unlock();
    std::vector<uint8_t> bytes;
    std::shared_ptr<ClassFile> file = isApplications(line) ? parseKept(line, bytes) : parseFromImage(line);
    guard.lock();
    type.set(std::move(file), std::move(bytes));
    if (type.wasWanted) toSkip_ = lead;
  }

  std::shared_ptr<ClassFile> parseKept(std::string_view line, std::vector<uint8_t>& bytes) {
    if (hasObservers) return nullptr;
    if (!files_) indexFiles();
    const auto found = fileOfLine_.find(line);
    if (found == fileOfLine_.end()) return nullptr;
    bytes.assign(found->second.begin(), found->second.end());
    return parseAs(Loader::Kind::Application, splitOnce(line.substr(1), ';').second, bytes);
  }

  void indexFiles() {
    for (std::string_view rest = files_.emplace(reading->loadFiles()); !rest.empty();) {
      const auto [line, afterLine] = splitOnce(rest, '\n');
      const auto [size, afterSize] = splitOnce(afterLine, '\n');
      const std::string_view file = fileOfLine_[line] = afterSize.substr(0, numberIn(size));
      rest = afterSize.substr(file.size());
    }
  }

  void translate(ListedClass& type, size_t method) {
    expected_.push_back({&type, static_cast<uint32_t>(method)});
    if (!type.isParsed || method >= type.bodies.size()) return;
    ListedClass::Body& body = type.bodies[method];
    if (body.wasWanted || body.translation != nullptr || leavesToProgram()) return;
    body.translation = engines.translateAhead({*type.file, type.file->methods[method]}).release();
    if (!body.wasWanted) return;
    delete body.translation.exchange(nullptr);
    toSkip_ = lead;
  }

  std::vector<ListedClass*> classes_;
  std::optional<std::string> files_;
  std::unordered_map<std::string_view, std::string_view> fileOfLine_;
  std::vector<Wanted> expected_;
  size_t toSkip_ = 0;
};

}  // namespace

void startReadingAhead(std::string lines, std::string (*loadFiles)()) {
  if (settings.processorCount == 1) return;
  reading = new Reading{std::move(lines), loadFiles};
  if (!reading->predicted.empty()) static_cast<void>(startInBackground("Class reader", [] { Reader().run(); }));
}

std::shared_ptr<ClassFile> takeClassFile(std::string_view module, std::string_view name) {
  if (reading == nullptr || name.find('\n') != std::string_view::npos) return nullptr;
  const std::string line = fmt::format("{}/{}", module, name);
  std::unique_lock guard(reading->lock);
  // A program may ask for any number of classes that the image lacks, so those get no entry.
  const auto found = reading->byLine.find(line);
  ListedClass* type = found != reading->byLine.end() ? found->second : nullptr;
  if (type != nullptr) type->wasWanted = true;
  if (type == nullptr || type->file == nullptr) {
    guard.unlock();
    std::shared_ptr<ClassFile> file = parseFromImage(line);
    if (file == nullptr) return nullptr;
    guard.lock();
    type = &reading->at(line);
    type->wasWanted = true;
    type->set(std::move(file));
  }
  return reading->take(*type);
}

std::shared_ptr<ClassFile> takeApplicationClassFile(std::string_view name, Bytes bytes) {
  if (reading == nullptr || name.find('\n') != std::string_view::npos) return nullptr;
  const std::string line = lineFor(name, bytes);
  std::unique_lock guard(reading->lock);
  const auto found = reading->byLine.find(line);
  ListedClass* type = found != reading->byLine.end() ? found->second : nullptr;
  // Two classes must not share a file.
  if (type != nullptr && std::exchange(type->wasWanted, true)) return nullptr;
  if (type != nullptr && type->isParsed)
    return std::ranges::equal(std::exchange(type->bytes, {}), bytes) ? reading->take(*type) : nullptr;
  guard.unlock();
  std::shared_ptr<ClassFile> file = parseAs(Loader::Kind::Application, name, bytes);
  if (file == nullptr) return nullptr;
  guard.lock();
  type = &reading->at(line);
  type->wasWanted = true;
  type->set(file);
  // If the reader has finished first, its file stays the one that is listed.
  const bool isSame = type->file == file || std::ranges::equal(std::exchange(type->bytes, {}), bytes);
  return isSame ? reading->take(*type) : file;
}

std::unique_ptr<Attachment> takeTranslation(const Method& method) {
  if (reading == nullptr || method.holder->lifetime->isUnloadable() || method.slot == Method::noSlot) return nullptr;
  const std::scoped_lock guard(reading->lock);
  const auto found = reading->taken.find(&method.file());
  if (found == reading->taken.end()) return nullptr;
  ListedClass::Body& body = found->second->bodies[method.slot];
  if (!body.wasWanted.exchange(true)) reading->wanted.push_back({found->second, method.slot});
  return std::unique_ptr<Attachment>(body.translation.exchange(nullptr));
}

std::string listForNextRun() {
  if (reading == nullptr) return {};
  const std::scoped_lock guard(reading->lock);
  const auto wasWanted = [](const Wanted& x) {
    return x.method == Wanted::wholeClass
               ? x.type->wasWanted
               : x.method < x.type->bodies.size() && x.type->bodies[x.method].wasWanted.load();
  };
  const size_t wanted = reading->wanted.size();
  const auto hits = static_cast<size_t>(std::ranges::count_if(reading->expected, wasWanted));
  if (hits + (wanted / wantedPerMiss) >= wanted && reading->expected.size() <= 2 * wanted) return {};
  std::string lines;
  for (const auto [type, method] : reading->wanted)
    lines += method == Wanted::wholeClass ? type->line + '\n' : fmt::format("{} {}\n", type->number, method);
  return lines;
}

std::string filesForNextRun() {
  if (reading == nullptr) return {};
  const std::scoped_lock guard(reading->lock);
  std::string files;
  for (const auto [type, method] : reading->wanted) {
    if (method != Wanted::wholeClass || !isApplications(type->line) || files.size() > mostKeptBytes) continue;
    const std::vector<uint8_t> bytes = type->file->bytes();
    files += fmt::format("{}\n{}\n", type->line, bytes.size());
    files.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  return files;
}

}  // namespace thresher
