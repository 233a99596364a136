// The debugger's side of vm/code/Debugger.h: which threads, frames and methods are watched.
#pragma once

#include "runtime/jvmti/Environment.h"
#include "runtime/stacks/JavaFrames.h"

namespace thresher::jvmti {

// Before the VM boots. It makes the VM debuggable.
void installDebugger();

// The event has been enabled or disabled for that java.lang.Thread, or with null for all.
void eventChanged(int event, bool isOn, Object* target);
// For the calling thread, which has no frames yet or is in the watched translation.
void updateOwnWatch(Thread& thread);
// With the world stopped: the frame, or all of the thread's, go on in the watched translation.
void watchFrame(Frame& record);
void updateWatch(Thread& thread);

// Whether `callee` is running because of the invoke instruction at which `caller` stands, with the same arguments.
bool isCalledDirectly(const JavaFrame& callee, const JavaFrame& caller);

// Whether a variable with that descriptor may hold the object. It goes by names, and loads no class.
bool fitsDescriptor(Object* object, std::string_view descriptor);

// Watches.cpp: breakpoints and watched fields.
void watchNewClass(Class& type);
void forgetWatches(Thread& thread, Environment& env);
// For a class that has been redefined, with the world stopped.
void resetWatches(Thread& thread, Class& type);
// The events of the instruction that the thread's top frame is about to run.
void sendBreakpoint(Thread& thread, Method& method, uint32_t bci);
void sendFieldEvents(Thread& thread, Method& method, uint32_t bci, std::span<const Slot> operands);
// Has JNI's functions on fields send those events too.
void watchJniFields();

}  // namespace thresher::jvmti
