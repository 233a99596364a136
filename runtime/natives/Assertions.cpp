// What -ea and its kin mean for a class, and for the library's class loaders.
#include <algorithm>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/options/Options.h"

namespace thresher {
namespace {

bool isInPackage(std::string_view className, std::string_view package) {
  if (package.empty()) return className.find('.') == std::string_view::npos;
  return className.starts_with(package) && className.substr(package.size()).starts_with('.');
}

// The most specific rule decides, and of equals the last.
bool assertionsEnabled(const Class& type) {
  const bool byDefault = type.loader == &bootLoader() ? options.systemAssertions : options.userAssertions;
  if (options.classAssertions.empty() && options.packageAssertions.empty()) return byDefault;
  const std::string name = type.externalName();
  const AssertionRule* best = nullptr;
  for (const AssertionRule& rule : options.packageAssertions) {
    if (isInPackage(name, rule.name) && (best == nullptr || rule.name.size() >= best->name.size())) best = &rule;
  }
  for (const AssertionRule& rule : options.classAssertions) {
    if (rule.name == name) best = &rule;
  }
  return best == nullptr ? byDefault : best->enabled;
}

Result<void> setRules(Thread& thread, Object* directives, const std::vector<AssertionRule>& rules, DeferredField& names,
                      DeferredField& enabled) {
  const auto nameOf = [&](const AssertionRule& rule) { return newString(thread, rule.name); };
  TRY(names.set(thread, directives, TRY(mapToArray(thread, *library::String_class, rules, nameOf))));
  Array* flags = TRY(newArrayOf(thread, primitiveClass(BasicType::Boolean), rules.size()));
  std::ranges::transform(rules, flags->data<bool>(), &AssertionRule::enabled);
  return enabled.set(thread, directives, flags);
}

Result<Object*> assertionDirectives(Thread& thread) {
  using namespace deferred;
  Object* directives = TRY(Assertions_byDefault.allocateHolder(thread));
  TRY(setRules(thread, directives, options.classAssertions, Assertions_classes, Assertions_classEnabled));
  TRY(setRules(thread, directives, options.packageAssertions, Assertions_packages, Assertions_packageEnabled));
  TRY(Assertions_byDefault.set(thread, directives, options.userAssertions));
  return directives;
}

}  // namespace

JVM_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass /*unused*/, jclass type) {
  const VmEntry inVm(env);
  return assertionsEnabled(classOf(env, type));
}

JVM_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass /*unused*/) {
  const VmEntry inVm(env);
  return local(env, assertionDirectives(threadOf(env)));
}

}  // namespace thresher
