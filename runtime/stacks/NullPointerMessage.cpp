// The message of a NullPointerException that an instruction raised (JEP 358): what failed, and what was null.
// It is worked out from the top of the stack trace, and only if someone asks.
#include <string>

#include "runtime/bridge/Bridge.h"
#include "runtime/options/Options.h"
#include "vm/allocation/Strings.h"
#include "vm/classfile/CodeAttributes.h"
#include "vm/classfile/Descriptor.h"
#include "vm/classfile/Origins.h"
#include "vm/library/Backtrace.h"
#include "vm/objects/Names.h"

namespace thresher {
namespace {

// HotSpot leaves the package off the two commonest classes; in a parameter, off any name that starts like theirs.
std::string shortened(std::string name, bool wholeNameOnly) {
  constexpr std::string_view package = "java.lang.";
  for (const std::string_view common : {"java.lang.Object", "java.lang.String"}) {
    if (wholeNameOnly ? name == common : name.starts_with(common)) return name.substr(package.size());
  }
  return name;
}

class Explanation {
 public:
  explicit Explanation(Method& method, uint32_t bci)
      : method_(method), file_(method.file()), failed_(method.info->code, bci), origins_(file_, *method.info, bci) {}

  // Empty if the instruction raises no NullPointerException of its own.
  std::string text() {
    std::string message = action();
    const std::optional<Instruction> origin = origins_.ofOperand(failed_.bci(), 0);
    if (message.empty() || !origin) return message;
    const std::string culprit = operand(failed_, 0, maxDepth);
    if (culprit.empty()) return message;
    return fmt::format("{} because {}\"{}\" is null", message, origin->isInvoke() ? "the return value of " : "",
                       culprit);
  }

 private:
  static constexpr int maxDepth = 5;  // of a chain of fields and arrays

  [[nodiscard]] std::string action() const {
    static constexpr std::array elements{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    const Bytecode bytecode = failed_.bytecode();
    switch (bytecode) {
      case Bytecode::iaload... Bytecode::saload:
        return fmt::format("Cannot load from {} array", elements[distance(Bytecode::iaload, bytecode)]);
      case Bytecode::iastore... Bytecode::sastore:
        return fmt::format("Cannot store to {} array", elements[distance(Bytecode::iastore, bytecode)]);
      case Bytecode::arraylength: return "Cannot read the array length";
      case Bytecode::athrow: return "Cannot throw exception";
      case Bytecode::monitorenter: return "Cannot enter synchronized block";
      case Bytecode::monitorexit: return "Cannot exit synchronized block";
      case Bytecode::getfield: return fmt::format("Cannot read field \"{}\"", memberName(failed_));
      case Bytecode::putfield: return fmt::format("Cannot assign field \"{}\"", memberName(failed_));
      case Bytecode::invokevirtual:
      case Bytecode::invokespecial:
      case Bytecode::invokeinterface:
        // At a constructor's call, the program made the exception itself.
        return memberName(failed_) == "<init>" ? "" : fmt::format("Cannot invoke \"{}\"", callee(failed_));
      default: return "";
    }
  }

  // The expression that gave `user` its operand, or empty.
  std::string operand(const Instruction& user, unsigned which, int depth) {
    const std::optional<Instruction> origin = origins_.ofOperand(user.bci(), which);
    if (!origin || depth == 0 || --termsLeft_ < 0) return "";
    switch (origin->bytecode()) {
      case Bytecode::aconst_null: return "null";
      case Bytecode::iconst_m1... Bytecode::iconst_5:
        return std::to_string(distance(Bytecode::iconst_0, origin->bytecode()));
      case Bytecode::bipush:
      case Bytecode::sipush: return std::to_string(origin->value());
      case Bytecode::iload:
      case Bytecode::aload: return localName(*origin, origins_.isUnwritten(user.bci(), origin->index()));
      case Bytecode::iaload:
      case Bytecode::aaload: {
        const std::string array = operand(*origin, 0, depth - 1);
        const std::string index = operand(*origin, 1, depth);
        return fmt::format("{}[{}]", array.empty() ? "<array>" : array, index.empty() ? "..." : index);
      }
      case Bytecode::getstatic: return qualifiedName(*origin);
      case Bytecode::getfield: {
        const std::string object = operand(*origin, 0, depth - 1);
        return fmt::format("{}{}{}", object, object.empty() ? "" : ".", memberName(*origin));
      }
      case Bytecode::invokevirtual... Bytecode::invokeinterface: return callee(*origin);
      default: return "";
    }
  }

  [[nodiscard]] std::string localName(const Instruction& load, bool unwritten) const {
    const uint16_t slot = load.index();
    std::string name;
    forEachLocalVariable(file_, *method_.info, [&](const LocalVariable& variable) {
      const bool covers = load.bci() >= variable.start && load.bci() - variable.start <= variable.length;
      if (name.empty() && covers && variable.slot == slot && file_.tagAt(variable.name) == ConstantTag::Utf8) {
        name = file_.constants[variable.name].symbol->text();
      }
    });
    if (!name.empty()) return name;

    name = fmt::format("<local{}>", slot);
    if (!unwritten) return name;
    unsigned next = method_.is(acc::Static) ? 0 : 1;
    if (slot < next) return "this";
    unsigned position = 1;
    forEachParameter(method_.descriptor->text(), [&](std::string_view parameter) {
      if (slot == next) name = fmt::format("<parameter{}>", position);
      next += slotsOf(basicTypeOf(parameter.front()));
      position++;
    });
    return name;
  }

  [[nodiscard]] std::string_view memberName(const Instruction& use) const {
    return file_.member(use.index()).name->text();
  }

  [[nodiscard]] std::string qualifiedName(const Instruction& use) const {
    return fmt::format("{}.{}", shortened(withDots(file_.holderName(use.index())->text()), true), memberName(use));
  }

  [[nodiscard]] std::string callee(const Instruction& invoke) const {
    std::string parameters;
    forEachParameter(file_.member(invoke.index()).descriptor->text(), [&](std::string_view parameter) {
      parameters += (parameters.empty() ? "" : ", ") + shortened(externalTypeName(parameter), false);
    });
    return fmt::format("{}({})", qualifiedName(invoke), parameters);
  }

  Method& method_;
  const ClassFile& file_;
  const Instruction failed_;
  const Origins origins_;
  int termsLeft_ = 64;  // indices nest without limit
};

}  // namespace

JVM_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable handle) {
  const VmEntry inVm(env);
  Object& exception = *objectOf(env, handle);
  // A deserialised exception has no trace of the VM's.
  if (library::Throwable_backtrace.get(exception) == nullptr || library::Throwable_depth.get(exception) == 0)
    return nullptr;
  if (!options.showCodeDetails || topFrameWasHidden(exception)) return nullptr;
  const auto [method, bci] = stackTraceEntry(exception, 0);
  if (bci < 0 || method->is(acc::Native)) return nullptr;
  const std::string message = Explanation(*method, static_cast<uint32_t>(bci)).text();
  return message.empty() ? nullptr : local<jstring>(env, newString(threadOf(env), message));
}

}  // namespace thresher
