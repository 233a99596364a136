#include "runtime/options/Table.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/options/CompileCommands.h"
#include "shark/host/Processor.h"
#include "vm/support/Log.h"
#include "vm/support/Print.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// Options that take no operand, or cannot be wrong.
template <auto effect>
Refusal simply(std::string_view rest) {
  if constexpr (std::is_invocable_v<decltype(effect)>)
    effect();
  else
    effect(rest);
  return std::nullopt;
}

Refusal ignore(std::string_view /*rest*/) { return std::nullopt; }

Refusal setSize(std::string_view flag, std::string_view what, std::string_view option, std::string_view value) {
  if (setFlag(*findFlag(flag), value)) return fmt::format("Invalid {}: {}{}", what, option, value);
  return std::nullopt;
}

Refusal setStackSize(std::string_view value) {
  uint64_t bytes = 0;
  if (setFlag({"ThreadStackSize", "", Bytes64{&bytes}, ""}, value)) {
    return fmt::format("Invalid thread stack size: -Xss{}", value);
  }
  options.flagsGiven.insert("ThreadStackSize");
  options.threadStackKilobytes = (bytes / 1024) + (bytes % 1024 != 0 ? 1 : 0);
  return std::nullopt;
}

void setProperty(std::string_view name, std::string_view value) { options.properties[std::string(name)] = value; }

// The library reads repeated module options from properties that end in 0, 1, 2 and so on.
Refusal addNumbered(std::string_view prefix, std::string_view value) {
  setProperty(fmt::format("jdk.module.{}.{}", prefix, options.repetitions[prefix]++), value);
  return std::nullopt;
}

Refusal patchModule(std::string_view value) {
  if (value.find('=') == std::string_view::npos) return "Missing '=' after module name in --patch-module";
  settings.patchModules.emplace_back(value);
  return addNumbered("patch", value);
}

void appendBootClassPath(std::string_view paths) {
  std::string& property = options.properties["jdk.boot.class.path.append"];
  for (const std::string_view path : split(paths, ':')) {
    settings.bootClassPath.emplace_back(path);
    property.append(property.empty() ? "" : ":").append(path);
  }
}

template <bool enabled>
Refusal setAssertions(std::string_view rest) {
  if (rest.empty()) {
    options.userAssertions = enabled;
  } else if (rest.front() != ':') {
    return fmt::format("Expected ':' before '{}' in an assertion option", rest);
  } else if (rest.ends_with("...")) {
    options.packageAssertions.push_back({std::string(rest.substr(1, rest.size() - 4)), enabled});
  } else {
    options.classAssertions.push_back({std::string(rest.substr(1)), enabled});
  }
  return std::nullopt;
}

Refusal setVerbose(std::string_view rest) {
  if (rest.empty() || rest == ":class") {
    setVerboseClass(true);
  } else if (rest == ":gc") {
    setVerboseGc(true);
  } else if (rest == ":jni") {
    settings.verboseJni = true;
  } else if (rest != ":module") {
    return fmt::format("Unrecognized verbose option: -verbose{}", rest);
  }
  return std::nullopt;
}

Refusal setLogging(std::string_view rest) {
  if (!rest.empty() && !rest.starts_with(':')) return fmt::format("Unrecognized option: -Xlog{}", rest);
  if (rest == ":help") {
    printTo(stdout, "-Xlog Usage: -Xlog[:[selections][:[output][:[decorators][:output-options]]]]\n{}", describeLogs());
    std::exit(0);
  }
  if (rest == ":disable") disableLogs();
  if (rest == ":disable" || rest.starts_with(":async")) return std::nullopt;
  // A colon between quotes is part of a file's name.
  std::array<std::string, 4> parts;
  bool isQuoted = false;
  for (size_t at = 1, part = 0; at < rest.size(); at++) {
    isQuoted ^= rest[at] == '"';
    rest[at] == ':' && !isQuoted && part + 1 < parts.size() ? void(part++) : parts[part].push_back(rest[at]);
  }
  const LogOutcome outcome = configureLog({parts[0], parts[1], parts[2], parts[3]});
  if (outcome.error) return fmt::format("{}\nInvalid -Xlog option '-Xlog{}'", *outcome.error, rest);
  if (outcome.selectsNothing) warnUnfulfilled(fmt::format("-Xlog{}", rest));
  return std::nullopt;
}

Refusal setVerification(std::string_view rest) {
  if (!rest.empty() && rest != ":all" && rest != ":remote" && rest != ":none") {
    return fmt::format("Unrecognized verification option: -Xverify{}", rest);
  }
  settings.verifyRemote = rest != ":none";
  settings.verifyLocal = rest.empty() || rest == ":all";
  return std::nullopt;
}

Refusal setFinalization(std::string_view value) {
  if (value != "enabled" && value != "disabled") {
    return fmt::format("Invalid finalization value '{}', must be 'disabled' or 'enabled'.", value);
  }
  settings.finalization = value == "enabled";
  return std::nullopt;
}

Refusal setUnsafeAccess(std::string_view value) {
  if (value != "allow" && value != "warn" && value != "debug" && value != "deny") {
    return fmt::format("Value specified to --sun-misc-unsafe-memory-access not recognized: '{}'", value);
  }
  setProperty("sun.misc.unsafe.memory.access", value);
  return std::nullopt;
}

Refusal readOptionsFile(std::string_view path) {
  static bool reading = false;
  if (reading) return "A VM options file may not refer to a VM options file.";
  const auto text = readOptionsText(path);
  if (!text) return fmt::format("Could not open options file '{}'", path);
  reading = true;
  Refusal refusal = applyOptions(*text);
  reading = false;
  return refusal;
}

template <bool isPath, char separator = '='>
void addAgent(std::string_view rest) {
  const auto [name, agentOptions] = splitOnce(rest, separator);
  options.agents.push_back(
      {std::string(name), isPath, name == rest ? std::nullopt : std::optional<std::string>(agentOptions)});
}

void addJavaAgent(std::string_view rest) {
  options.agents.push_back({"instrument", false, std::string(rest)});
  requireModule("java.instrument");
}

Refusal addRecording(std::string_view rest) {
  if (!rest.empty() && !rest.starts_with('=') && !rest.starts_with(':'))
    return fmt::format("Improperly specified VM option 'StartFlightRecording{}'", rest);
  options.recordings.emplace_back(rest.substr(rest.empty() ? 0 : 1));
  requireModule("jdk.jfr");
  return std::nullopt;
}

using Rest = std::string_view;

std::vector<Option> memoryOptions() {
  return {
      {"-Xmx", "<size>", [](Rest size) { return setSize("MaxHeapSize", "maximum heap size", "-Xmx", size); },
       "The largest heap."},
      {"-Xms", "<size>", [](Rest size) { return setSize("InitialHeapSize", "initial heap size", "-Xms", size); },
       "The heap at the start."},
      {"-Xss", "<size>", setStackSize,
       "The stack of a thread; 2560k by default (1280k with 32 bits), and at least 128k."},
      {"MaxHeapSize", "<size>", Bytes64{&settings.maxHeapSize}, "As -Xmx."},
      {"InitialHeapSize", "<size>", Bytes64{&settings.initialHeapSize}, "As -Xms."},
      {"ThreadStackSize", "<n>", Count{&options.threadStackKilobytes}, "As -Xss, in kilobytes."},
      {"ResidentStacksSize", "<size>", Bytes64{&settings.residentStackBytes},
       "The memory for virtual threads' stacks that are kept ready to run; 1/24 of the largest heap by "
       "default."},
      {"MaxRAM", "<size>", Bytes64{&options.maxRam}, "The memory that the percentages are of."},
      {"MaxRAMPercentage", "<percent>", Percentage{&options.maxRamPercentage},
       "The largest heap without -Xmx; 25 by default."},
      {"MinRAMPercentage", "<percent>", Percentage{&options.minRamPercentage},
       "The same where that gives a heap under 128m; 50 by default."},
      {"InitialRAMPercentage", "<percent>", Percentage{&options.initialRamPercentage},
       "The heap at the start, without -Xms."},
      {"MaxRAMFraction", "<n>", Fraction{&options.maxRamPercentage}, "As MaxRAMPercentage, of 100/n."},
      {"MinRAMFraction", "<n>", Fraction{&options.minRamPercentage}, "As MinRAMPercentage, of 100/n."},
      {"InitialRAMFraction", "<n>", Fraction{&options.initialRamPercentage}, "As InitialRAMPercentage, of 100/n."},
      {"MaxDirectMemorySize", "<size>", Bytes64{&options.maxDirectMemorySize},
       "The limit on direct buffers; the largest heap by default."},
      {"ActiveProcessorCount", "<n>", Count{&options.activeProcessorCount, true},
       "The number of processors to assume."},
      {"UseContainerSupport", "", &options.useContainerSupport,
       "Follow cgroup v1 and v2 limits on memory and processors; on by default."},
      {"ExitOnOutOfMemoryError", "", &settings.exitOnOutOfMemory, "Exit with status 3 when the heap is first full."},
      {"CrashOnOutOfMemoryError", "", &options.crashOnOutOfMemory, "Abort then, with a crash report."},
      {"OnOutOfMemoryError", "<commands>", Lines{&options.onOutOfMemory},
       "Shell commands to run then, separated by semicolons; %p is the process. It may be repeated."},
      {"HeapDumpOnOutOfMemoryError", "", &options.dumpsOnOutOfMemory, "Write a heap dump then.", true},
      {"HeapDumpPath", "<path>", &options.heapDumpPath, "Its file, or its directory; by default java_pid<pid>.hprof.",
       true},
      {"DisableExplicitGC", "", &options.disableExplicitGc, "Make System.gc do nothing."},
      {"UseCompressedOops", "", &settings.compressedOops,
       "Hold references and classes in 32 bits; on by default, in a 64-bit process with a heap of up to 26g."},
      {"UseTransparentHugePages", "", &settings.hugePages, "Ask the kernel for huge pages; on by default."},
      {"UseConcurrentMarking", "", &settings.marksConcurrently,
       "Trace the old generation while the program runs; on by default."},
      {"UseEvacuation", "", &settings.evacuates, "Move the young objects that survive together; on by default."},
      {"UseBiasedLocking", "", &settings.biasesLocks,
       "Let a thread lock an object again with no atomic instruction, until another wants it; on by default."},
      {"UseBoehmGC", "", &settings.useBoehm, "Use Boehm's collector, which has no generations and no compression."},
  };
}

std::vector<Option> programOptions() {
  return {
      {"-D", "<name>=<value>", simply<[](Rest rest) { std::apply(setProperty, splitOnce(rest, '=')); }>,
       "Set a system property."},
      {"-ea|-enableassertions", "[:<class>|:<package>...]", setAssertions<true>, "Enable assertions."},
      {"-da|-disableassertions", "[:<class>|:<package>...]", setAssertions<false>, "Disable assertions."},
      {"-esa|-enablesystemassertions", "", simply<[] { options.systemAssertions = true; }>,
       "Enable the library's assertions."},
      {"-dsa|-disablesystemassertions", "", simply<[] { options.systemAssertions = false; }>,
       "Disable the library's assertions."},
      {"--enable-preview", "", simply<[] { settings.enablePreview = true; }>,
       "Accept classes that use preview features."},
      {"--finalization=", "<state>", setFinalization, "With disabled, no finalize method runs; enabled by default."},
      {"--sun-misc-unsafe-memory-access=", "<policy>", setUnsafeAccess,
       "JDK 25: allow, warn of, debug or deny the memory accesses of sun.misc.Unsafe."},
      {"-Xbootclasspath/a:", "<path>", simply<appendBootClassPath>, "Append to the boot loader's search."},
      {"-Xverify", "[:all|:remote|:none]", setVerification,
       "Which classes to verify; by default all but the boot loader's."},
      {"BytecodeVerificationRemote", "", &settings.verifyRemote, "Verify other loaders' classes; on by default."},
      {"BytecodeVerificationLocal", "", &settings.verifyLocal, "Verify the boot loader's classes."},
      {"-Xrs", "", simply<[] { options.reduceSignalUsage = true; }>,
       "Leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone."},
      {"ReduceSignalUsage", "", &options.reduceSignalUsage, "As -Xrs."},
      {"MaxFDLimit", "", &options.raisesFileLimit,
       "Raise the soft limit on open files to the hard one; on by default."},
      {"CompactStrings", "", &settings.compactStrings, "Keep Latin-1 strings in one byte a character; on by default."},
      {"ShowHiddenFrames", "", &settings.showHiddenFrames, "Show the frames of lambdas and method handles in traces."},
      {"MaxJavaStackTraceDepth", "<n>", Count{&settings.maxStackTraceDepth},
       "The frames in an exception's trace; 1024 by default, and 0 for all."},
      {"ShowCodeDetailsInExceptionMessages", "", &options.showCodeDetails,
       "Say what was null in a NullPointerException; on by default.", true},
  };
}

std::vector<Option> moduleOptions() {
  return {
      {"--module-path=", "<path>", simply<[](Rest path) { setProperty("jdk.module.path", path); }>,
       "Where to find modules."},
      {"--upgrade-module-path=", "<path>", simply<[](Rest path) { setProperty("jdk.module.upgrade.path", path); }>,
       "Modules that replace the image's."},
      {"--add-modules=", "<modules>", [](Rest rest) { return addNumbered("addmods", rest); }, "More root modules."},
      {"--limit-modules=", "<modules>", simply<[](Rest rest) { setProperty("jdk.module.limitmods", rest); }>,
       "Limit the observable modules."},
      {"--add-reads=", "<module>=<modules>", [](Rest rest) { return addNumbered("addreads", rest); },
       "Let a module read others."},
      {"--add-exports=", "<module>/<package>=<modules>", [](Rest rest) { return addNumbered("addexports", rest); },
       "Export a package."},
      {"--add-opens=", "<module>/<package>=<modules>", [](Rest rest) { return addNumbered("addopens", rest); },
       "Open a package to reflection."},
      {"--patch-module=", "<module>=<path>", patchModule, "Replace or add classes of a module."},
      {"--enable-native-access=", "<modules>", [](Rest rest) { return addNumbered("enable.native.access", rest); },
       "Allow restricted native operations."},
      {"--illegal-native-access=", "<policy>",
       simply<[](Rest policy) { setProperty("jdk.module.illegal.native.access", policy); }>,
       "JDK 25: allow, warn of or deny them in the other modules."},
  };
}

std::vector<Option> compilerOptions() {
  return {
      {"-Xint", "", simply<[] { settings.mode = ExecutionMode::Interpreted; }>, "Only interpret."},
      {"-Xmixed", "", simply<[] { settings.mode = ExecutionMode::Mixed; }>, "Compile what is hot; the default."},
      {"-Xcomp", "", simply<[] {
         settings.mode = ExecutionMode::Compiled;
         settings.backgroundCompilation = false;
       }>,
       "Compile each method when it is first called."},
      {"-Xbatch", "", simply<[] { settings.backgroundCompilation = false; }>, "Wait for each compilation."},
      {"BackgroundCompilation", "", &settings.backgroundCompilation, "Off is as -Xbatch."},
      {"CompileThreshold", "<n>", Count{&settings.compileThreshold}, "The calls after which a method is hot."},
      {"CompileThresholdScaling", "<factor>", Percentage{&options.thresholdScaling}, "Multiplies that; 0 is as -Xint."},
      {"TieredCompilation", "", &settings.tieredCompilation, "Compile quickly before optimising; on by default."},
      {"SharkDraftBacklog", "<n>", Count{&settings.draftBacklog},
       "Optimise with less care at first, while so many other methods wait; 4 by default."},
      {"CICompilerCount", "<n>", Count{&settings.compilerCount},
       "The compiler threads; by default chosen from the processors."},
      {"-XX:CompileCommand=", "<command>,<method>", applyCompileCommand,
       "As in HotSpot, for exclude and compileonly; an excluded method may still be inlined. Other commands do "
       "nothing."},
      {"-XX:CompileOnly=", "<methods>", applyCompileOnly, "As in HotSpot: compile no other methods."},
      {"EnableCodeSnippets", "", &settings.enableSnippets,
       "Let the program give the VM machine code through thresher.snippets, which is as unsafe as JNI."},
      {"SharkCPU", "<name>", &settings.cpu, "The processor that LLVM compiles for; the host's by default."},
      {"MaxVectorSize", "<n>", Count{&settings.maxVectorSize},
       "The most bytes in the Vector API's preferred species; the processor's by default."},
      {"SharkCache", "<directory>|off", &settings.cache,
       "Where compiled code is kept for later runs; $XDG_CACHE_HOME/thresher by default."},
      {"SharkCacheSize", "<size>", Bytes64{&settings.cacheSize}, "The most that the cache holds; 1g by default."},
      {"SharkSystemCache", "<directory>|off", &settings.systemCache,
       "A second cache, which is only read; /var/cache/thresher by default."},
      {"SharkServer", "<url>", &settings.server, "Share code and compile through this Redis or Valkey server."},
      {"SharkServerKeyFile", "<file>", &settings.serverKeyFile,
       "The key shared with its workers; by default in ~/.config/thresher/server.key."},
      {"SharkServerTimeout", "<n>", Count{&settings.serverTimeout},
       "The milliseconds to wait for a worker; 10000 by default."},
  };
}

std::vector<Option> optimizationOptions() {
  auto& enabled = settings.optimizations;
  return {
      {"Inline", "", &enabled.inlining, "Inline calls."},
      {"InlineByBenefit", "", &enabled.callTree,
       "Choose among all of a method's calls at once, rather than as they come."},
      {"PartialInlining", "", &enabled.headInlining,
       "Of a method that is not inlined, inline the paths that return at once."},
      {"UseTypeProfile", "", &enabled.typeProfile, "Guess a call's receiver from the classes that it has had."},
      {"UseContextProfile", "", &enabled.contextProfile,
       "In a method that is inlined, guess it from the classes that it has had under that caller."},
      {"InlineIntrinsics", "", &enabled.intrinsics, "Replace library methods by the compiler's own forms of them."},
      {"UseLibraryKernels", "", &enabled.leaves,
       "Run native code for the library's ciphers, digests, checksums, codecs, big integers and string loops."},
      {"UseAssumptions", "", &enabled.assumptions,
       "Take for granted, until it changes, that a method has no override and what a call site's target is."},
      {"DoEscapeAnalysis", "", &enabled.escapeAnalysis, "Replace objects that do not escape by their fields."},
      {"PartialEscapeAnalysis", "", &enabled.allocationSinking,
       "Allocate an object only on the paths where it escapes."},
      {"EliminateAutoBox", "", &enabled.boxElimination, "Drop boxes that are only unboxed again."},
      {"EliminateLocks", "", &enabled.lockElision,
       "Drop locks on private objects, on those that are already held, and between adjacent calls."},
      {"EliminateFences", "", &enabled.fenceElision,
       "On x86 and s390x, drop the fence of a volatile store into an object that has not escaped."},
      {"RangeCheckElimination", "", &enabled.loopChecks, "Move range, null and type checks out of loops."},
      {"LoopPeeling", "", &enabled.peeling,
       "Compile a loop's first round apart, where its checks cannot be moved out of it otherwise."},
      {"LoopUnswitching", "", &enabled.unswitching,
       "Give a small loop a copy for each way of a branch that goes the same way in every round."},
      {"SinkPolls", "", &enabled.pollSinking, "Poll after a loop's test, so not when the loop ends."},
      {"OptimizeThoroughly", "", &enabled.thoroughness,
       "Run more of LLVM's passes while few methods wait to be optimised."},
      {"EarlyReturns", "", &enabled.earlyReturns, "Make no frame on a path that returns at once."},
      {"EliminateLoads", "", &enabled.loadElimination, "Reuse what a field was last seen to hold."},
      {"ReassociateProducts", "", &enabled.reassociation,
       "Join integer multiplications by constants, across the constants that are added between them."},
      {"UnrollLoops", "", &enabled.unrolling, "Unroll small loops."},
      {"UseSuperWord", "", &enabled.vectorization, "Vectorise loops."},
      {"EnableVectorSupport", "", &enabled.vectorApi, "Compile the Vector API to vector instructions."},
  };
}

std::vector<Option> toolOptions() {
  return {
      {"-javaagent:", "<jar>[=<options>]", simply<addJavaAgent>, "Load an agent of java.lang.instrument."},
      {"-agentlib:", "<name>[=<options>]", simply<addAgent<false>>,
       "Load a JVMTI agent from the library path, such as jdwp."},
      {"-agentpath:", "<file>[=<options>]", simply<addAgent<true>>, "Load one from that file."},
      {"-Xrun", "<name>[:<options>]", simply<addAgent<false, ':'>>, "As -agentlib."},
      {"EnableDynamicAgentLoading", "", &options.allowsDynamicAgents,
       "Let tools load agents by attaching; on by default."},
      {"PrintTimes", "", &settings.printTimes,
       "At exit, split the processor time among the engines and the collector."},
      {"SharkPerfMap", "", &settings.perfMap, "Name compiled code for perf, in /tmp/perf-<pid>.map."},
      {"PreserveFramePointer", "", &settings.keepFramePointer, "Keep the frame pointer in compiled code, for perf -g."},
      {"SharkGdb", "", &settings.describeToGdb, "Tell gdb the names and frames of compiled code."},
      {"SampleStacks", "<file>", &options.sampleStacks,
       "Sample the stacks, and write them at exit, collapsed, for a flame graph; %p is the process."},
      {"SampleLog", "<file>", &options.sampleLog, "Log each sample, compilation and deoptimisation, with its time."},
      {"ManagementServer", "", &options.startsManagement,
       "Start the JMX agent, as any com.sun.management property does."},
      {"-XX:StartFlightRecording", "[=<parameters>]", addRecording,
       "Start a recording, with the parameters of JFR.start separated by commas."},
      {"-XX:FlightRecorderOptions", "=<parameters>",
       simply<[](Rest rest) { options.recorderOptions = rest.substr(rest.empty() ? 0 : 1); }>,
       "Those of JFR.configure."},
      {"-Xcheck:jni", "", simply<[] { settings.checksJni = true; }>, "Look for the usual mistakes of JNI code."},
      {"CheckJNICalls", "", &settings.checksJni, "The same."},
      {"UsePerfData", "", &options.usePerfData, "Keep the file in /tmp by which jps finds the VM; on by default."},
      {"PerfDisableSharedMem", "", &options.hidePerfData, "As -XX:-UsePerfData."},
      {"DisableAttachMechanism", "", &options.disableAttach, "Do not answer jcmd, jstack and their kin."},
  };
}

std::vector<Option> diagnosticOptions() {
  return {
      {"-verbose", "[:class|:gc|:jni]", setVerbose, "Log loaded classes, collections, or bound native methods."},
      {"-Xloggc:", "<file>", simply<[](Rest file) { options.gcLogFile = file; }>,
       "As -Xlog:gc:<file>, or with PrintGCDetails gc*."},
      {"-Xlog", "[:<what>[:<output>[:<decorators>[:<options>]]]]", setLogging,
       "Log as HotSpot does: -Xlog:help lists the tags."},
      {"PrintGC", "", &options.printGc, "As -verbose:gc."},
      {"PrintGCDetails", "", &options.printGcDetails, "As -Xlog:gc*."},
      {"ErrorFile", "<file>", &options.errorFile,
       "Where a crash is reported; by default hs_err_pid%p.log, here or else in /tmp."},
      {"PrintCompilation", "", &settings.printCompilation, "Log each compilation."},
      {"SharkPrintCache", "", &settings.printCache, "Log each cached entry that is used, and why another is not."},
      {"SharkPrintStatistics", "", &settings.printStatistics,
       "On standard error, name each method that is refused, and at exit count compilations, cache hits and refusals."},
      {"SharkPrintGraph", "<methods>", &settings.printGraph,
       "Print the front end's form. Methods are patterns such as java.lang.String::hash*, separated by commas."},
      {"SharkPrintLLVM", "<methods>", &settings.printLlvm, "Print the LLVM IR."},
      {"SharkPrintAssembly", "<methods>", &settings.printAssembly, "Print the machine code."},
      {"SharkPrintTarget", "<name>[:<processor>]", &settings.printTarget,
       "Print the machine code of another target, such as arm64 or s390x:z14."},
      {"PrintCodeSnippets", "", &settings.printSnippets, "Disassemble each snippet, and each method that inlines one."},
      {"SharkCompileOnly", "<methods>", &settings.compileOnly,
       "Compile no other methods. A pattern that starts with ! excludes."},
      {"SharkCompileLimit", "<n>", Count{&settings.compileLimit}, "Compile only the first n methods."},
      {"SharkVerify", "", &settings.verifyGraphs,
       "Check the compiler's graph after parsing and after each pass, and abort at a fault."},
      {"VerifyHeap", "", &settings.verifyHeap,
       "Check the references and the cards before and after each collection, and abort at a fault."},
      {"SharkStressSeed", "<n>", Count{&settings.stressSeed},
       "Stress: make some choices of inlining, pruning and polling at random, from this seed; 0 for none."},
      {"DeoptimizeEvery", "<n>", Count{&settings.deoptimizeEvery}, "Stress: make every nth guard fail."},
      {"CollectEvery", "<n>", Count{&settings.collectEvery},
       "Stress: collect at every nth allocation that leaves the inline path, and keep tracing the old generation."},
      {"RebiasInterval", "<n>", Count{&settings.rebiasInterval},
       "Stress: bias locks to a thread again after n exits, not thousands."},
      {"PrintFlagsFinal", "", &options.printFlagsFinal, "Print the flags' values, in HotSpot's columns."},
      {"PrintOptions", "", &options.printOptions, "Print this help and exit."},
      {"PrintOptionsManual", "", &options.printOptionsManual, "Print it as Markdown and exit."},
      {"IgnoreUnrecognizedVMOptions", "", &options.ignoreUnrecognized, "Say nothing of unknown options."},
      {"-XX:VMOptionsFile=", "<file>", readOptionsFile, "Read more options from a file."},
      {"-XX:Flags=", "<file>", ignore, "On the command line: first read flags, without their -XX:, from a file."},
  };
}

std::vector<Option> compatibilityOptions() {
  return {
      {"UseCompressedClassPointers", "", Fact{"bool", [] { return settings.compressedOops ? "true" : "false"; }},
       "Always as UseCompressedOops."},
      {"ObjectAlignmentInBytes", "<n>",
       Fact{"intx", [] { return settings.useBoehm && sizeof(void*) == 8 ? "16" : "8"; }},
       "Always 8, or two words with Boehm's collector."},
      {"UseFMA", "", Fact{"bool", [] { return shark::hostFusesMultiplyAdd() ? "true" : "false"; }},
       "Whether the processor has a fused multiply-add."},
      {"UseAVX", "<n>",
       Fact{"intx", [] { return settings.maxVectorSize == 64 ? "3" : (settings.maxVectorSize == 32 ? "2" : "0"); }},
       "3 if MaxVectorSize is 64, 2 if it is 32, and otherwise 0."},
      {"MinHeapFreeRatio", "<n>", Count{&options.minHeapFreeRatio}, "Accepted and shown, with no effect.", true},
      {"MaxHeapFreeRatio", "<n>", Count{&options.maxHeapFreeRatio}, "The same.", true},
      {"-Xshare|-Xmn|-Xmaxf|-Xminf|-Xmaxe|-Xmine|-Xoss|-Xnoclassgc|-Xdebug|-Xnoagent|-Xfuture|-Xmaxjitcodesize|--"
       "illegal-access",
       "...", ignore, "Accepted, with no effect."},
  };
}

}  // namespace

const std::string_view ignoredFlags =
    "UseSerialGC UseParallelGC UseParallelOldGC UseG1GC UseZGC UseShenandoahGC UseEpsilonGC UseConcMarkSweepGC "
    "G1* Shenandoah* CMS* ZCollectionInterval ZUncommit* ParallelGCThreads ConcGCThreads ParallelRefProcEnabled "
    "MaxGCPauseMillis GCTimeRatio GCTimeLimit GCHeapFreeLimit UseGCOverheadLimit InitiatingHeapOccupancyPercent "
    "ExplicitGCInvokesConcurrent AdaptiveSizePolicyWeight UseAdaptiveSizePolicy NewSize MaxNewSize NewRatio "
    "SurvivorRatio TargetSurvivorRatio MaxTenuringThreshold MinHeapSize "
    "SoftMaxHeapSize SoftRefLRUPolicyMSPerMB UseStringDeduplication StringTableSize AlwaysPreTouch UseNUMA "
    "UseLargePages UseTLAB ResizeTLAB TLABSize MetaspaceSize "
    "PermSize MaxPermSize InitialCodeCacheSize "
    "UseCodeCacheFlushing OmitStackTraceInFastThrow Tiered* Tier3* Tier4* "
    "MaxInlineLevel MaxInlineSize FreqInlineSize AutoBoxCacheMax OptimizeStringConcat UseCountedLoopSafepoints "
    "DebugNonSafepoints SharedArchiveFile SharedClassListFile "
    "AutoCreateSharedArchive UseSharedSpaces "
    "NativeMemoryTracking FlightRecorder CreateCoredumpOnCrash PrintGC* "
    "PrintWarnings UnlockDiagnosticVMOptions UnlockExperimentalVMOptions UseThreadPriorities ThreadPriorityPolicy "
    "ZGenerational UseCompactObjectHeaders AOT*";

const std::string_view unfulfilledFlags =
    "MaxMetaspaceSize CompressedClassSpaceSize ReservedCodeCacheSize HeapDumpBeforeFullGC "
    "HeapDumpAfterFullGC ArchiveClassesAtExit DumpLoadedClassList HeapDumpGzipLevel "
    "OnError LogFile";

void requireModule(std::string_view name) { addNumbered("addmods", name); }

std::span<const OptionGroup> optionGroups() {
  static const auto& groups = *new std::vector<OptionGroup>{
      {"Memory and processors", memoryOptions()},
      {"The program", programOptions()},
      {"Modules", moduleOptions()},
      {"Compilation", compilerOptions()},
      {"Optimisations, all on by default", optimizationOptions()},
      {"Profilers and tools", toolOptions()},
      {"Diagnosis", diagnosticOptions()},
      {"For HotSpot's scripts", compatibilityOptions()},
  };
  return groups;
}

std::vector<const Option*> allFlags() {
  std::vector<const Option*> flags;
  for (const OptionGroup& group : optionGroups()) {
    for (const Option& option : group.options) {
      if (option.isFlag()) flags.push_back(&option);
    }
  }
  std::ranges::sort(flags, {}, &Option::names);
  return flags;
}

const Option* findFlag(std::string_view name) {
  const std::vector<const Option*> flags = allFlags();
  const auto found = std::ranges::find(flags, name, &Option::names);
  return found == flags.end() ? nullptr : *found;
}

}  // namespace thresher
