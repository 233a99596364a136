#include "runtime/recorder/Chunk.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "vm/support/Bits.h"
#include "vm/support/Clock.h"
#include "vm/support/Print.h"
#include "vm/support/Split.h"

namespace thresher::recorder {
namespace {

constexpr uint64_t typesEvent = 0;
constexpr uint64_t checkpointEvent = 1;
// A checkpoint's kinds are bits.
constexpr uint8_t flushKind = 1;
constexpr uint8_t headerKind = 2;

constexpr size_t headerBytes = 68;
// The byte there is the generation, or one of these.
constexpr size_t statePosition = 64;
constexpr uint8_t finishedState = 0;
constexpr uint8_t changingState = 0xFF;

}  // namespace

Chunk::Chunk(std::string path, int64_t startTicks, int64_t startEpochNanos)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      startTicks_(startTicks),
      startEpochNanos_(startEpochNanos) {
  if (file_ < 0) fail();
  write(header(headerBytes, startTicks, Ending::No));
}

Chunk::~Chunk() {
  if (file_ >= 0) close(file_);
}

void Chunk::fail() {
  if (!std::exchange(hasFailed_, true))
    printTo(stderr, "Thresher warning: the recording loses events, as {} cannot be written: {}\n",
            withoutControls(path_), std::strerror(errno));
}

void Chunk::writeAt(uint64_t position, std::string_view bytes) {
  while (!bytes.empty() && file_ >= 0) {
    const ssize_t written = pwrite(file_, bytes.data(), bytes.size(), static_cast<off_t>(position));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return fail();
    bytes.remove_prefix(written);
    position += written;
  }
}

void Chunk::write(std::string_view events) {
  if (!hasFailed_) writeAt(size_, events);
  size_ += events.size();
}

void Chunk::writeTypes(std::string_view descriptor, uint64_t version, int64_t ticks) {
  if (std::exchange(typesVersion_, version) == version) return;
  Buffer body;
  for (const uint64_t number : {typesEvent, static_cast<uint64_t>(ticks), uint64_t{0}, version})
    putNumber(body, number);
  body += descriptor;
  Buffer event;
  putEvent(event, body);
  typesPosition_ = size_;
  write(event);
}

// Each has the distance to the one before.
Buffer Chunk::beginCheckpoint(int64_t ticks, uint8_t kind) {
  Buffer body;
  for (const uint64_t number : {checkpointEvent, static_cast<uint64_t>(ticks), uint64_t{0},
                                checkpointPosition_ == 0 ? 0 : checkpointPosition_ - size_})
    putNumber(body, number);
  body += static_cast<char>(kind);
  checkpointPosition_ = size_;
  return body;
}

Buffer Chunk::header(uint64_t size, int64_t ticks, Ending ending) const {
  constexpr uint16_t major = 2, minor = 1;
  constexpr uint16_t compressedIntegers = 1, finalChunk = 2;
  Buffer out("FLR", sizeof("FLR"));
  putBigEndian(out, major, 2);
  putBigEndian(out, minor, 2);
  for (const uint64_t position : {size, checkpointPosition_, typesPosition_}) putBigEndian(out, position);
  for (const int64_t time : {startEpochNanos_, ticks - startTicks_, startTicks_, nanosPerSecond})
    putBigEndian(out, time);
  putBigEndian(out, ending == Ending::No ? generation_ : finishedState, 1);
  putBigEndian(out, compressedIntegers | (ending == Ending::Final ? finalChunk : 0), 3);
  return out;
}

void Chunk::writeCheckpoint(std::string_view pools, int64_t ticks, const Schema& schema, Ending ending) {
  Buffer event;
  putEvent(event, beginCheckpoint(ticks, 0).append(pools));
  write(event);

  // A remote stream reads the file once and in order, so the new header comes as a constant too.
  generation_ = (generation_ % (changingState - 1)) + 1;
  Buffer body = beginCheckpoint(ticks, flushKind | headerKind);
  for (const uint64_t number : {uint64_t{1}, schema.find("jdk.types.ChunkHeader")->id, uint64_t{1},
                                uint64_t{generation_}, uint64_t{headerBytes}})
    putNumber(body, number);
  const Buffer newHeader = header(size_ + eventSizeBytes + body.size() + headerBytes, ticks, ending);
  event.clear();
  putEvent(event, body + newHeader);
  write(event);

  if (!hasFailed_) {
    writeAt(statePosition, std::string(1, static_cast<char>(changingState)));
    writeAt(0, std::string_view(newHeader).substr(0, statePosition));
    writeAt(statePosition + 1, std::string_view(newHeader).substr(statePosition + 1));
    writeAt(statePosition, std::string_view(newHeader).substr(statePosition, 1));
    wholeSize_ = size_;
  } else if (ending != Ending::No && ftruncate(file_, static_cast<off_t>(wholeSize_)) == 0 && wholeSize_ != 0) {
    writeAt(statePosition, std::string(1, static_cast<char>(finishedState)));
  }
}

}  // namespace thresher::recorder
