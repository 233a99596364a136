// What the command line decided. runtime/ fills it in before anything else starts; it is constant afterwards.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/support/Optimizations.h"

namespace thresher {

enum class ExecutionMode : uint8_t { Mixed, Interpreted, Compiled };

// The settings that can change generated code. A cache key covers each field here. The parts of Shark that make code
// do not see `settings`: they get a Strategy and BackendOptions, which the driver derives from these alone.
struct CodeSettings {
  uint16_t release = 17;  // of the JDK
  ExecutionMode mode = ExecutionMode::Mixed;
  bool tieredCompilation = true;
  uint64_t compileThreshold = 2000;
  Optimizations optimizations;
  std::string cpu;  // for LLVM; empty: the host's
  bool keepFramePointer = false;
  bool describeToGdb = false;
  uint64_t deoptimizeEvery = 0;  // stress: every Nth guard of a compilation fails
  uint64_t stressSeed = 0;       // stress: if not 0, of random choices of inlining and pruning
  // An agent that was loaded at the start may stop threads, and read and change their frames.
  bool isDebuggable = false;
  bool useBoehm = false;
  bool compressedOops = true;  // the collector turns it off if it cannot
  bool finalization = true;
  bool verifyRemote = true;
  bool verifyLocal = false;
};

struct Settings : CodeSettings {
  std::string javaHome;
  std::string vmDirectory;                 // where libjvm.so and the back end are
  std::vector<std::string> bootClassPath;  // searched after the run-time image
  std::vector<std::string> patchModules;   // each "module=path:path"

  uint64_t initialHeapSize = 0;
  uint64_t maxHeapSize = 0;
  // In bytes. A call from compiled code to Zero and back takes over 100 words on s390x.
  uint64_t threadStackSize = sizeof(void*) * (320 << 10);
  uint64_t residentStackBytes = 0;  // of virtual threads; with 0, it follows the heap's limit
  uint64_t processorCount = 1;
  uint64_t maxVectorSize = 64;  // in bytes
  uint64_t collectEvery = 0;    // stress: collect at every Nth allocation that leaves the inline path
  bool verifyHeap = false;
  bool marksConcurrently = true;
  bool evacuates = true;
  bool hugePages = true;
  bool biasesLocks = true;
  uint64_t rebiasInterval = 0;  // stress: if not 0, the exits after which a thread has its bias back

  bool enablePreview = false;
  bool compactStrings = true;
  bool checksJni = false;
  bool showHiddenFrames = false;
  bool verboseJni = false;
  bool exitOnOutOfMemory = false;

  uint64_t maxStackTraceDepth = 1024;

  bool backgroundCompilation = true;
  uint64_t draftBacklog = 4;
  uint64_t compilerCount = 0;          // 0: chosen from processorCount
  uint64_t compileLimit = UINT64_MAX;  // compile only the first N methods, to bisect a miscompilation
  bool verifyGraphs = false;
  bool printCompilation = false;
  bool printStatistics = false;
  bool printTimes = false;
  bool enableSnippets = false;
  bool printSnippets = false;
  bool perfMap = false;
  // Patterns such as "java.lang.String::hash*", separated by commas.
  std::string compileOnly;
  std::string printGraph;
  std::string printLlvm;
  std::string printAssembly;
  std::string printTarget;

  std::string cache;  // a directory or "off"; empty: the default
  std::string systemCache = "/var/cache/thresher";
  uint64_t cacheSize = uint64_t{1} << 30;
  bool printCache = false;
  std::string program;  // the main class and the class path
  std::string server;
  std::string serverKeyFile;
  uint64_t serverTimeout = 10000;  // milliseconds
};

inline Settings& settings = *new Settings;  // never destroyed: threads run on during exit()

}  // namespace thresher
