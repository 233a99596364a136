// Loading agents' libraries, at the start and by attaching.
#include <dlfcn.h>

#include "runtime/bridge/Deferred.h"
#include "runtime/jni/JavaVm.h"
#include "runtime/jvmti/Events.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/options/Options.h"
#include "vm/allocation/Strings.h"
#include "vm/natives/Binding.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"
#include "vm/support/Split.h"

namespace thresher::jvmti {
namespace {

using AgentEntry = jint (*)(JavaVM*, char* options, void* reserved);

auto& agentLibraries = *new std::vector<void*>;  // under stateLock

std::vector<void*> loadedLibraries() {
  const std::scoped_lock guard(stateLock);
  return agentLibraries;
}

void keepLibrary(void* library) {
  addAgentLibrary(library);
  const std::scoped_lock guard(stateLock);
  agentLibraries.push_back(library);
}

// Null if it cannot be opened: see dlerror.
void* openAgent(const std::string& name, bool isPath) {
  if (isPath) return dlopen(name.c_str(), RTLD_LAZY);
  const std::string folders = options.property("sun.boot.library.path");
  for (const std::string_view folder : split(folders, ':')) {
    if (void* library = dlopen(fmt::format("{}/lib{}.so", folder, name).c_str(), RTLD_LAZY)) return library;
  }
  return dlopen(fmt::format("lib{}.so", name).c_str(), RTLD_LAZY);
}

[[noreturn]] void failToStart(const std::string& reason) {
  printTo(stdout, "Error occurred during initialization of VM\n{}\n", reason);
  std::fflush(stdout);
  std::_Exit(1);
}

void loadAtStart(const AgentOption& agent) {
  void* library = openAgent(agent.name, agent.isPath);
  if (library == nullptr) {
    failToStart(fmt::format("Could not find agent library {} {}, with error: {}", agent.name,
                            agent.isPath ? "in absolute path" : "on the library path", dlerror()));
  }
  const auto onLoad = reinterpret_cast<AgentEntry>(dlsym(library, "Agent_OnLoad"));
  if (onLoad == nullptr) failToStart("Could not find Agent_OnLoad function in the agent library: " + agent.name);
  keepLibrary(library);
  // The agent may keep the text, and write to it.
  if (onLoad(&javaVm, agent.options ? newText(*agent.options) : nullptr, nullptr) != JNI_OK)
    failToStart("agent library failed to init: " + agent.name);
}

Result<void> loadInstrumentModule(Thread& thread) {
  return deferred::Modules_load.call(thread, TRY(newString(thread, "java.instrument")));
}

}  // namespace

void loadAgents() {
  std::ranges::for_each(options.agents, loadAtStart);
  phase = JVMTI_PHASE_PRIMORDIAL;
}

void announceDeath(Thread& thread) {
  static std::atomic_flag isAnnounced;
  if (isAnnounced.test_and_set()) return;
  sendDeath(thread);
  for (void* library : loadedLibraries()) {
    thread.callNative([&] {
      if (const auto onUnload = reinterpret_cast<void (*)(JavaVM*)>(dlsym(library, "Agent_OnUnload")))
        onUnload(&javaVm);
    });
  }
}

Attached attachAgent(Thread& thread, const std::string& name, bool isPath, const std::string& agentOptions) {
  if (!options.allowsDynamicAgents)
    return {false, "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n"};
  if (phase != JVMTI_PHASE_LIVE) return {false, "The VM is not ready for an agent.\n"};
  if (name == "instrument" && !loadInstrumentModule(thread).ok())
    return {false, fmt::format("The module java.instrument cannot be loaded: {}\n",
                               thread.takeException()->type().externalName())};

  Attached outcome{false, ""};
  const CallbackScope scope(thread);
  thread.callNative([&] {
    void* library = openAgent(name, isPath);
    const auto onAttach = library == nullptr ? nullptr : reinterpret_cast<AgentEntry>(dlsym(library, "Agent_OnAttach"));
    if (onAttach == nullptr) {
      outcome.text = library == nullptr ? fmt::format("{} was not loaded.\n{}\n", name, dlerror())
                                        : fmt::format("Agent_OnAttach is not available in {}\n", name);
      if (library != nullptr) dlclose(library);
      return;
    }
    // One that fails may have left callbacks behind, so it stays open.
    const jint status = onAttach(&javaVm, newText(agentOptions), nullptr);
    if (status == JNI_OK) keepLibrary(library);
    outcome = {true, fmt::format("return code: {}\n", status)};
  });
  return outcome;
}

void* findInAgents(const char* symbol) {
  for (void* library : loadedLibraries()) {
    if (void* found = dlsym(library, symbol)) return found;
  }
  return nullptr;
}

}  // namespace thresher::jvmti
