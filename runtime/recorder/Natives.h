// The native methods of jdk.jfr.internal.JVM.
#pragma once

#include <string>
#include <string_view>

#include "runtime/bridge/Builtin.h"
#include "vm/support/Settings.h"

namespace thresher::recorder {

constexpr std::string_view jvmClass = "jdk/jfr/internal/JVM";

// For one that has a receiver before release 25.
template <auto function>
void jvmMethod(std::string_view name, std::string_view descriptor = {}) {
  addBuiltin(jvmClass, name, descriptor, [](Thread& thread, const Slot* locals) {
    return builtins::invoke<function>(thread, locals + (settings.release < 25 ? 1 : 0), +function);
  });
}

void addWriterBuiltins();
// Makes Java write again any event that is half written, and its pooled strings. The store's lock is held.
// Gives whether a thread has been in the middle of an event since the last call, and may be past its test for that.
bool outdateWriters();
// Before the first recording.
Result<void> prepareWriters(Thread& thread);

// As HotSpot's log has it.
void printLine(std::string_view level, std::string_view tags, std::string_view text);

}  // namespace thresher::recorder
