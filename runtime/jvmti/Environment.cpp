// Making environments, and their capabilities.
#include "runtime/jvmti/Environment.h"

#include "runtime/jvmti/Debugging.h"
#include "runtime/jvmti/Events.h"
#include "runtime/jvmti/Functions.h"
#include "runtime/jvmti/Jvmti.h"
#include "vm/objects/Observer.h"
#include "vm/support/Settings.h"

namespace thresher::jvmti {
namespace {

std::atomic<Environment*> oldestEnvironment{nullptr};

// Capabilities as a set, wherever this byte order puts each.
struct CapabilitySet {
  // Assigning the structure need not copy its unnamed fields, so its bytes are copied.
  CapabilitySet(const auto& fields) { std::memcpy(words.data(), &fields, sizeof words); }

  [[nodiscard]] CapabilitySet with(CapabilitySet other, bool present = true) const {
    for (size_t i = 0; i < words.size(); i++)
      other.words[i] = present ? words[i] | other.words[i] : words[i] & ~other.words[i];
    return other;
  }
  [[nodiscard]] bool includes(const CapabilitySet& other) const { return with(other).words == words; }
  [[nodiscard]] bool meets(const CapabilitySet& other) const { return with(other, false).words != words; }
  jvmtiError giveTo(jvmtiCapabilities& fields) const {
    std::memcpy(&fields, words.data(), sizeof fields);
    return JVMTI_ERROR_NONE;
  }

  std::array<uint32_t, 4> words{};
};

// can_support_virtual_threads, which jvmti.h may lack.
CapabilitySet virtualThreadSupport() {
  struct Fields {
    unsigned firstWord : 32;
    unsigned before : 12;
    unsigned wanted : 1;
    unsigned after : 19;
    std::array<unsigned, 2> rest;
  };
  return Fields{.wanted = 1};
}

// Its unnamed fields are zero too.
#define CAPABILITIES(...)                            \
  [] {                                               \
    static const jvmtiCapabilities set{__VA_ARGS__}; \
    return CapabilitySet(set);                       \
  }()

// These change how all code is translated and compiled, so they must be asked for before any is.
CapabilitySet debuggingCapabilities() {
  return CAPABILITIES(.can_generate_field_modification_events = 1, .can_generate_field_access_events = 1,
                      .can_pop_frame = 1, .can_access_local_variables = 1, .can_generate_single_step_events = 1,
                      .can_generate_exception_events = 1, .can_generate_frame_pop_events = 1,
                      .can_generate_breakpoint_events = 1, .can_generate_method_entry_events = 1,
                      .can_generate_method_exit_events = 1, .can_force_early_return = 1);
}

CapabilitySet potentialCapabilities() {
  CapabilitySet all =
      CAPABILITIES(.can_tag_objects = 1, .can_get_bytecodes = 1, .can_get_synthetic_attribute = 1,
                   .can_get_owned_monitor_info = 1, .can_get_current_contended_monitor = 1, .can_get_monitor_info = 1,
                   .can_redefine_classes = 1, .can_signal_thread = 1, .can_get_source_file_name = 1,
                   .can_get_line_numbers = 1, .can_get_source_debug_extension = 1,
                   .can_maintain_original_method_order = 1, .can_suspend = 1, .can_redefine_any_class = 1,
                   .can_get_current_thread_cpu_time = 1, .can_get_thread_cpu_time = 1,
                   .can_generate_all_class_hook_events = 1, .can_generate_monitor_events = 1,
                   .can_generate_native_method_bind_events = 1, .can_generate_garbage_collection_events = 1,
                   .can_generate_object_free_events = 1, .can_get_owned_monitor_stack_depth_info = 1,
                   .can_get_constant_pool = 1, .can_set_native_method_prefix = 1, .can_retransform_classes = 1,
                   .can_retransform_any_class = 1, .can_generate_resource_exhaustion_heap_events = 1,
                   .can_generate_resource_exhaustion_threads_events = 1, .can_generate_early_vmstart = 1,
                   .can_generate_early_class_hook_events = 1, .can_generate_sampled_object_alloc_events = 1);
  if (settings.release >= 21) all = all.with(virtualThreadSupport());
  return phase == JVMTI_PHASE_ONLOAD || settings.isDebuggable ? all.with(debuggingCapabilities()) : all;
}

jvmtiError getPotentialCapabilities(Environment& /*env*/, jvmtiCapabilities& out) {
  return potentialCapabilities().giveTo(out);
}

jvmtiError getCapabilities(Environment& env, jvmtiCapabilities& out) { return CapabilitySet(env.can).giveTo(out); }

jvmtiError addCapabilities(Environment& env, const jvmtiCapabilities& wanted) {
  if (!potentialCapabilities().includes(wanted)) return JVMTI_ERROR_NOT_AVAILABLE;
  if (debuggingCapabilities().meets(wanted) && !settings.isDebuggable) installDebugger();
  return CapabilitySet(env.can).with(wanted).giveTo(env.can);
}

jvmtiError relinquishCapabilities(Environment& env, const jvmtiCapabilities& unwanted) {
  return CapabilitySet(env.can).with(unwanted, false).giveTo(env.can);
}

jvmtiError dispose(Environment& env) {
  env.isDisposed = true;
  env.events = 0;
  publishNativePrefixes();
  if (Thread* thread = Thread::current(); thread != nullptr && phase == JVMTI_PHASE_LIVE) {
    thread->mutator.callFromNative([&] {
      env.tags.clear();
      forgetWatches(*thread, env);
    });
  }
  return JVMTI_ERROR_NONE;
}

jvmtiError getStorage(Environment& env, void*& data) { return give(data, const_cast<void*>(env.storage.load())); }
jvmtiError setStorage(Environment& env, const void* data) { return give(env.storage, data); }

}  // namespace

bool Environment::supportsVirtualThreads() const { return virtualThreadSupport().meets(can); }

void forEachEnvironment(FunctionRef<void(Environment&)> visit) {
  for (Environment* env = oldestEnvironment; env != nullptr; env = env->next) {
    if (!env->isDisposed) visit(*env);
  }
}

bool isEnvironment(const jvmtiEnv* env) {
  bool found = false;
  forEachEnvironment([&](const Environment& each) { found |= &each == env; });
  return found;
}

ThreadState& ThreadState::of(Thread& thread) {
  std::unique_ptr<Attachment>& place = thread.observed[static_cast<size_t>(ObserverRole::Agents)];
  if (place == nullptr) place = std::make_unique<ThreadState>();
  return static_cast<ThreadState&>(*place);
}

void* callbackFor(const Environment& env, Thread* thread, int event) {
  void* callback = env.callbacks[event - firstEvent];
  if (callback == nullptr || phase == JVMTI_PHASE_DEAD) return nullptr;
  if ((env.events & setOf(event)) != 0) return callback;
  if (thread == nullptr) return nullptr;
  const std::scoped_lock guard(stateLock);
  const auto& asked = ThreadState::of(*thread).byEnvironment;
  const auto found = asked.find(&env);
  return found != asked.end() && (found->second.events & setOf(event)) != 0 ? callback : nullptr;
}

bool isWanted(Thread& thread, int event) {
  if ((eventsEverEnabled.load(std::memory_order_relaxed) & setOf(event)) == 0) return false;
  bool wanted = false;
  forEachEnvironment([&](const Environment& env) { wanted |= callbackFor(env, &thread, event) != nullptr; });
  return wanted;
}

bool isInterfaceVersion(jint version) {
  return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

jint createEnvironment(void** place, jint version) {
  const int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
  if (major == 0 || major > settings.release) return JNI_EVERSION;
  Thread* thread = Thread::current();
  if (phase != JVMTI_PHASE_ONLOAD && (thread == nullptr || phase == JVMTI_PHASE_DEAD)) return JNI_EDETACHED;

  auto* env = new Environment;
  env->functions = &functionTable();
  std::memset(&env->can, 0, sizeof env->can);
  std::atomic<Environment*>* link = &oldestEnvironment;
  for (Environment* found = nullptr; !link->compare_exchange_strong(found, env); found = nullptr) link = &found->next;
  startObserving();
  *place = static_cast<jvmtiEnv*>(env);
  return JNI_OK;
}

void addEnvironmentFunctions(jvmtiInterface_1& table) {
  bind<getPotentialCapabilities>(table.GetPotentialCapabilities);
  bind<getCapabilities>(table.GetCapabilities);
  bind<addCapabilities>(table.AddCapabilities);
  bind<relinquishCapabilities>(table.RelinquishCapabilities);
  bind<dispose>(table.DisposeEnvironment);
  bind<getStorage>(table.GetEnvironmentLocalStorage);
  bind<setStorage>(table.SetEnvironmentLocalStorage);
}

}  // namespace thresher::jvmti
