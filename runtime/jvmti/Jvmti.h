// The JVM Tool Interface, and the agents that use it. This header is what the rest of runtime/ needs; each other file
// of the folder has one part of the function table. docs/agents.md has the design.
#pragma once

#include <jni.h>

#include <string>
#include <string_view>

#include "vm/linking/Redefinition.h"
#include "vm/threads/Thread.h"

namespace thresher::jvmti {

bool isInterfaceVersion(jint version);
// JavaVM's GetEnv. Each call makes an environment.
jint createEnvironment(void** place, jint version);

// The VM's life, in order. The first loads the agents of the command line, and exits if one fails.
void loadAgents();
void announceEarlyStart(Thread& thread);
void announceStart(Thread& thread);
void announceInit(Thread& thread);
// Later calls do nothing.
void announceDeath(Thread& thread);

// Shows each source to the observers, and then redefines the classes. It finds a retransformation's bytes itself.
RedefinitionFault transformAndRedefine(Thread& thread, std::span<ClassSource> sources);

// For SIGQUIT.
void requestDataDump(Thread& thread);

struct Attached {
  bool isLoaded;
  std::string text;  // as the JDK's tools read it
};
// Loads an agent into the running VM. Unless it `isPath`, the name is a library's without "lib" and ".so".
Attached attachAgent(Thread& thread, const std::string& name, bool isPath, const std::string& agentOptions);
// In the library of an agent that has been loaded, or null.
void* findInAgents(const char* symbol);

}  // namespace thresher::jvmti
