#include "runtime/management/ManagementAgent.h"

#include "runtime/bridge/Deferred.h"
#include "vm/allocation/Strings.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Loading.h"
#include "vm/objects/StringContents.h"

namespace thresher {

Result<std::string> callManagementAgent(Thread& thread, std::string_view method, std::string_view descriptor,
                                        const std::optional<std::string>& argument) {
  Object* module = TRY(deferred::Modules_load.call<Object*>(thread, TRY(newString(thread, "jdk.management.agent"))));
  Loader& loader = *TRY(loaderOf(thread, library::Module_loader.get(*module)));
  Class& agent = *TRY(loadClass(thread, loader, Symbol::intern("jdk/internal/agent/Agent")));
  TRY(initializeClass(thread, agent));
  Method* found = agent.findMethod(method, descriptor);
  if (found == nullptr) return thread.raiseMessage(Error::NoSuchMethod, method);
  Object* text =
      TRY(argument ? call<Object*>(thread, *found, TRY(newString(thread, *argument))) : call<Object*>(thread, *found));
  return found->signature->result == BasicType::Void || text == nullptr ? std::string() : toUtf8(*text);
}

Result<void> startManagementAgent(Thread& thread) {
  TRY(callManagementAgent(thread, "startAgent", "()V"));
  return {};
}

}  // namespace thresher
