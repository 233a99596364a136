// The commands that start other tools: agents, the debugger, JMX and the flight recorder.
#include "runtime/bridge/Bridge.h"
#include "runtime/commands/Commands.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/management/ManagementAgent.h"
#include "runtime/recorder/Recorder.h"

namespace thresher::commands {
namespace {

Text loadAgent(Thread& thread, const Given& given) {
  const std::string file = given["library"];
  const std::string agentOptions = given["options"];
  if (!file.ends_with(".jar")) return jvmti::attachAgent(thread, file, true, agentOptions).text;
  return jvmti::attachAgent(thread, "instrument", false, agentOptions.empty() ? file : file + "=" + agentOptions).text;
}

Text dumpAgentData(Thread& thread, const Given& /*given*/) {
  jvmti::requestDataDump(thread);
  return std::string();
}

Text startDebugging(Thread& thread, const Given& /*given*/) {
  using Start =
      const char* (*)(JNIEnv*, jobject thread, const char** transport, const char** address, jboolean* isFirst);
  const char* error = "The jdwp agent is not loaded";
  const char* transport = nullptr;
  const char* address = nullptr;
  jboolean isFirst = JNI_FALSE;
  const uint32_t localCount = thread.localCount;
  thread.callNative([&] {
    if (const auto start = reinterpret_cast<Start>(jvmti::findInAgents("debugInit_startDebuggingViaCommand")))
      error = start(envOf(thread), reinterpret_cast<jobject>(thread.object), &transport, &address, &isFirst);
  });
  thread.localCount = localCount;
  if (error != nullptr) return fmt::format("Debugging has not been started: {}\n", error);
  return fmt::format("{}\nTransport : {}\nAddress : {}\n",
                     isFirst != 0 ? "Debugging has been started." : "Debugging is already active.",
                     transport != nullptr ? transport : "#unknown", address != nullptr ? address : "#unknown");
}

Text startRemoteManagement(Thread& thread, const Given& given) {
  std::string properties;
  for (const auto& [name, value] : given.values)
    properties += fmt::format("{}com.sun.management.{}={}", properties.empty() ? "" : ",", name, value);
  return callManagementAgent(thread, "startRemoteManagementAgent", "(Ljava/lang/String;)V", properties);
}

Text startLocalManagement(Thread& thread, const Given& /*given*/) {
  return callManagementAgent(thread, "startLocalManagementAgent", "()V");
}
Text stopManagement(Thread& thread, const Given& /*given*/) {
  return callManagementAgent(thread, "stopRemoteManagementAgent", "()V");
}

Text printManagement(Thread& thread, const Given& /*given*/) {
  return TRY(callManagementAgent(thread, "getManagementAgentStatus", "()Ljava/lang/String;")) + '\n';
}

template <const std::string_view& name>
Text runRecorderCommand(Thread& thread, const Given& given) {
  return recorder::runCommand(thread, name, given.line);
}

constexpr std::string_view start = "Start", stop = "Stop", dump = "Dump", check = "Check", configure = "Configure";

}  // namespace

void addToolCommands(std::vector<Command>& table) {
  using enum Command::Access;
  table.insert(
      table.end(),
      {
          {"JFR.check", runRecorderCommand<check>, "...", "List the recordings."},
          {"JFR.configure", runRecorderCommand<configure>, "...", "Set or print the recorder's options.", Control},
          {"JFR.dump", runRecorderCommand<dump>, "...", "Write a recording to a file.", Control},
          {"JFR.start", runRecorderCommand<start>, "...", "Start a recording.", Control},
          {"JFR.stop", runRecorderCommand<stop>, "...", "Stop a recording.", Control},
          {"JVMTI.agent_load", loadAgent, "<library> [options]", "Load an agent: a shared library, or a jar.", Control},
          {"JVMTI.data_dump", dumpAgentData, "", "Ask the agents to dump their data."},
          {"ManagementAgent.start", startRemoteManagement,
           "config.file= jmxremote.host= jmxremote.port= jmxremote.rmi.port= jmxremote.local.port= jmxremote.ssl= "
           "jmxremote.registry.ssl= "
           "jmxremote.authenticate= jmxremote.password.file= jmxremote.login.config= jmxremote.access.file= "
           "jmxremote.ssl.enabled.cipher.suites= jmxremote.ssl.enabled.protocols= jmxremote.ssl.need.client.auth= "
           "jmxremote.ssl.config.file= jmxremote.autodiscovery= jdp.port= jdp.address= jdp.source_addr= jdp.ttl= "
           "jdp.pause= jdp.name=",
           "Start the JMX agent on a port.", ToolsOnly},
          {"ManagementAgent.start_local", startLocalManagement, "", "Start the JMX agent for tools on this machine.",
           ToolsOnly},
          {"ManagementAgent.status", printManagement, "", "Print where the JMX agent listens.", ToolsOnly},
          {"ManagementAgent.stop", stopManagement, "", "Close the JMX agent's port.", ToolsOnly},
          {"VM.start_java_debugging", startDebugging, "", "Start a jdwp agent that was given onjcmd=y.", ToolsOnly},
      });
}

}  // namespace thresher::commands
