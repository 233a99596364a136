// Flight Recorder. The JDK's own Java code keeps the recordings and their settings, and writes the program's events.
// This folder gives it buffers and constants, adds the VM's events, and writes the chunk files.
#pragma once

#include <string>
#include <string_view>

#include "vm/threads/Thread.h"

namespace thresher::recorder {

// Before any class is loaded.
void install();
// -XX:FlightRecorderOptions and -XX:StartFlightRecording.
Result<void> startAsOptionsSay(Thread& thread);
// `name` is Start, Stop, Dump, Check or Configure. The text says what went wrong, if anything did.
std::string runCommand(Thread& thread, std::string_view name, std::string_view line);

}  // namespace thresher::recorder
