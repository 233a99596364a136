// The JDK's JMX agent, which is all Java and only needs starting.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "vm/threads/Thread.h"

namespace thresher {

// As the system properties say.
Result<void> startManagementAgent(Thread& thread);
// Calls a static method of jdk.internal.agent.Agent, with the text if there is one. Gives the text that it returns.
Result<std::string> callManagementAgent(Thread& thread, std::string_view method, std::string_view descriptor,
                                        const std::optional<std::string>& argument = std::nullopt);

}  // namespace thresher
