#include "shark/backend/SnippetAssembly.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <array>
#include <optional>

namespace thresher::shark {
namespace {

// Lists of registers are separated by spaces, and "r3-5" is r3, r4 and r5.
struct Bank {
  const char* constraint = nullptr;
  const char* arguments = "";  // of the C convention, in order
  const char* results = "";
};

struct Architecture {
  llvm::Triple::ArchType type;
  unsigned instructionBytes;  // of which all lengths are a multiple
  Bank word, single, wide;
  std::array<Bank, 3> vectors;  // of 128, 256 and 512 bits
  const char* registers;        // all that a snippet may change
  const char* flags;            // which it always may
  const char* views;            // the prefixes under which a number is the same vector register
  bool viewsDouble = false;     // or else each is twice as wide as the one before it
  bool skipsWords = false;      // every argument uses up the word registers that it would fill
};

// clang-format off
constexpr Architecture architectures[] = {
    {llvm::Triple::x86_64, 1,
     {"r", "rdi rsi rdx rcx r8 r9", "rax"}, {"x", "xmm0-7", "xmm0"}, {"x", "xmm0-7", "xmm0"},
     {{{"x", "xmm0-7", "xmm0"}, {"x", "ymm0-7", "ymm0"}, {"x", "zmm0-7", "zmm0"}}},
     "rax rbx rcx rdx rsi rdi rbp r8-31 xmm0-31 k0-7", "flags fpsr dirflag", "xmm ymm zmm"},
    {llvm::Triple::aarch64, 4,
     {"r", "x0-7", "x0"}, {"w", "s0-7", "s0"}, {"w", "d0-7", "d0"}, {{{"w", "q0-7", "q0"}}},
     "x0-28 fp lr v0-31", "cc", "s d q v"},
    {llvm::Triple::arm, 4,
     {"r", "r0-3", "r0 r1"}, {"t", "s0-15", "s0"}, {"w", "d0-7", "d0"}, {{{"w", "q0-3", "q0"}}},
     "r0-12 lr s0-31 d16-31", "cc", "s d q", true},
    {llvm::Triple::ppc64le, 4,
     {"b", "r3-10", "r3"}, {"f", "f1-13", "f1"}, {"d", "f1-13", "f1"}, {{{"v", "v2-13", "v2"}}},
     "r0 r3-12 r14-31 f0-31 v0-31 cr1-7 ctr lr", "cr0 xer", "", false, true},
    {llvm::Triple::systemz, 2,
     {"a", "r2-6", "r2"}, {"f", "f0 f2 f4 f6", "f0"}, {"f", "f0 f2 f4 f6", "f0"},
     {{{"v", "v24 v26 v28 v30 v25 v27 v29 v31", "v24"}}},
     "r0-14 f0-15 v16-31", "cc", "f v"},
};
// clang-format on

using Names = std::vector<std::string>;

// "xmm12" is "xmm" and "12".
std::pair<llvm::StringRef, llvm::StringRef> splitNumber(llvm::StringRef name) {
  const llvm::StringRef prefix = name.take_until(llvm::isDigit);
  return {prefix, name.drop_front(prefix.size())};
}

Names namesIn(llvm::StringRef list) {
  Names names;
  for (const llvm::StringRef word : llvm::split(list, ' ')) {
    const auto [prefix, numbers] = splitNumber(word);
    unsigned first = 0;
    unsigned last = 0;
    if (llvm::to_integer(numbers.split('-').first, first) && llvm::to_integer(numbers.split('-').second, last)) {
      for (unsigned i = first; i <= last; i++) names.push_back(prefix.str() + std::to_string(i));
    } else if (!word.empty()) {
      names.push_back(word.str());
    }
  }
  return names;
}

const Architecture& architectureOf(const llvm::Module& module) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): before LLVM 21 it is a string
  const llvm::Triple triple(module.getTargetTriple());
  const auto* found = std::ranges::find(architectures, triple.getArch(), &Architecture::type);
  if (found != std::end(architectures)) return *found;
  throw SnippetMistake{"on " + triple.getArchName().str() + " a snippet can only be LLVM IR"};
}

class Assembly {
 public:
  Assembly(llvm::IRBuilder<>& ir, const Snippet& snippet)
      : ir_(ir),
        snippet_(snippet),
        module_(*ir.GetInsertBlock()->getModule()),
        architecture_(architectureOf(module_)),
        word_(ir.getIntPtrTy(module_.getDataLayout())),
        views_(namesIn(architecture_.views)),
        // With every register clobbered, the allocator would have none to choose from.
        isFixed_(snippet.form == Snippet::Form::Bytes || snippet.effects == Snippet::Effects::Unknown) {}

  llvm::Value* emit(Snippet::Effects effects, llvm::Type* result, const std::vector<llvm::Value*>& arguments) {
    for (llvm::Value* argument : arguments) addArgument(argument);
    if (!result->isVoidTy()) addResult(result);
    const size_t results = outputs_.size();
    const Names clobbers = addClobbers(effects);
    const std::string text = snippet_.form == Snippet::Form::Bytes ? textOfBytes() : renumberedText(results);
    llvm::CallInst* call = createCall(text, clobbers, effects);
    if (results == 0) return nullptr;

    const auto output = [&](unsigned i) { return outputs_.size() == 1 ? call : ir_.CreateExtractValue(call, i); };
    if (results == 1) return ir_.CreateTruncOrBitCast(output(0), result);
    return ir_.CreateOr(ir_.CreateZExt(output(0), result), ir_.CreateShl(ir_.CreateZExt(output(1), result), 32));
  }

 private:
  struct Operand {
    llvm::Type* type;
    std::string place;  // a register; empty for the allocator to choose
    llvm::Value* value = nullptr;
  };

  [[nodiscard]] bool takesTwoWords(const llvm::Type* type) const { return type->isIntegerTy(64) && type != word_; }

  // The C conventions extend an integer to a whole register. A placeholder names the part that its type fills.
  llvm::Type* registerTypeOf(llvm::Type* type) const {
    return takesTwoWords(type) || (type->isIntegerTy() && snippet_.form == Snippet::Form::Bytes) ? word_ : type;
  }

  const Bank& bankOf(const llvm::Type* type) const {
    if (type->isFloatingPointTy()) return type->isFloatTy() ? architecture_.single : architecture_.wide;
    if (!type->isVectorTy()) return architecture_.word;
    const uint64_t bits = type->getPrimitiveSizeInBits().getFixedValue();
    const Bank& bank = architecture_.vectors[bits / 256];
    if (bank.constraint == nullptr) throw SnippetMistake{llvm::formatv("no register has {0} bits", bits)};
    return bank;
  }

  [[nodiscard]] bool overlap(llvm::StringRef a, llvm::StringRef b) const {
    const auto spanOf = [&](llvm::StringRef name) -> std::optional<std::pair<unsigned, unsigned>> {
      const auto [prefix, digits] = splitNumber(name);
      const auto view = std::ranges::find(views_, prefix.str());
      uint8_t number = 0;
      if (view == views_.end() || !llvm::to_integer(digits, number, 10)) return std::nullopt;
      const unsigned width = architecture_.viewsDouble ? 1U << (view - views_.begin()) : 1;
      return std::pair(number * width, (number + 1) * width);
    };
    const auto x = spanOf(a);
    const auto y = spanOf(b);
    return x && y ? x->first < y->second && y->first < x->second : a == b;
  }

  [[nodiscard]] bool holds(const std::vector<Operand>& operands, llvm::StringRef name) const {
    return std::ranges::any_of(operands, [&](const Operand& x) { return overlap(x.place, name); });
  }

  [[nodiscard]] std::string firstFree(const Names& candidates, size_t skipped = 0) const {
    for (size_t i = skipped; i < candidates.size(); i++) {
      if (!holds(inputs_, candidates[i]) && !holds(outputs_, candidates[i])) return candidates[i];
    }
    throw SnippetMistake{snippet_.form == Snippet::Form::Bytes
                             ? "the C convention passes some of these arguments on the stack"
                             : "the C convention has too few registers for this type: declare the effects"};
  }

  std::string placeArgument(const llvm::Type* type) {
    const Bank& bank = bankOf(type);
    if (!isFixed_) return {};
    if (&bank == &architecture_.word) return firstFree(namesIn(bank.arguments), words_++);
    if (architecture_.skipsWords) words_ = type->isVectorTy() ? llvm::alignTo(words_, 2) + 2 : words_ + 1;
    return firstFree(namesIn(bank.arguments));
  }

  void addArgument(llvm::Value* value) {
    llvm::Type* type = registerTypeOf(value->getType());
    if (takesTwoWords(value->getType())) {
      words_ = llvm::alignTo(words_, 2);
      addArgument(ir_.CreateTrunc(value, type));
      return addArgument(ir_.CreateTrunc(ir_.CreateLShr(value, 32), type));
    }
    inputs_.push_back({type, placeArgument(type), ir_.CreateSExtOrBitCast(value, type)});
  }

  void addResult(llvm::Type* result) {
    llvm::Type* type = registerTypeOf(result);
    const Bank& bank = bankOf(type);
    for (size_t i = 0; i < (takesTwoWords(result) ? 2 : 1); i++) {
      std::string place;
      if (snippet_.form == Snippet::Form::Bytes) {
        place = namesIn(bank.results)[i];
      } else if (isFixed_) {
        place = firstFree(namesIn(std::string(bank.results) + " " + bank.arguments));
      }
      outputs_.push_back({type, place});
    }
  }

  // LLVM wants an operand's register not to be among the clobbers, so an argument's becomes one more output.
  Names addClobbers(Snippet::Effects effects) {
    Names changed = namesIn(architecture_.registers);
    Names clobbers = namesIn(architecture_.flags);
    const Names declared = namesIn(snippet_.clobbers);
    const auto overlapsAny = [&](const Names& names, const std::string& name) {
      return std::ranges::any_of(names, [&](const std::string& x) { return overlap(x, name); });
    };
    for (const std::string& name : declared) {
      if (overlapsAny(changed, name) || overlapsAny(clobbers, name)) continue;
      throw SnippetMistake{llvm::formatv("'{0}' is none of the registers that a snippet may change: {1}", name,
                                         architecture_.registers)};
    }
    if (snippet_.effects != Snippet::Effects::Unknown)
      std::erase_if(changed, [&](const std::string& name) { return !overlapsAny(declared, name); });
    for (const Operand& input : inputs_) {
      if (overlapsAny(changed, input.place) && !holds(outputs_, input.place))
        outputs_.push_back({input.type, input.place});
    }
    for (const std::string& name : changed) {
      if (!holds(outputs_, name) && !holds(inputs_, name)) clobbers.push_back(name);
    }
    if (effects != Snippet::Effects::Pure) clobbers.emplace_back("memory");
    return clobbers;
  }

  // LLVM takes each line for one instruction when it estimates how far a branch goes.
  [[nodiscard]] std::string textOfBytes() const {
    const size_t unit = architecture_.instructionBytes;
    if (snippet_.code.size() % unit != 0)
      throw SnippetMistake{llvm::formatv("the length of the code must be a multiple of {0} bytes", unit)};
    std::string text;
    for (size_t i = 0; i < snippet_.code.size(); i++)
      text += llvm::formatv("{0}{1:x2}", i % unit == 0 ? "\n\t.byte " : ", ", uint32_t{uint8_t(snippet_.code[i])});
    return text;
  }

  // The author numbers the results and the arguments, and LLVM has the other outputs between them.
  [[nodiscard]] std::string renumberedText(size_t results) const {
    // A snippet is known by its text alone, wherever it is compiled. A macro could spell the others.
    for (const char* directive : {".incbin", ".include", ".macro", ".irp"}) {
      if (llvm::StringRef(snippet_.code).contains_insensitive(directive))
        throw SnippetMistake{llvm::formatv("a snippet cannot use {0}", directive)};
    }
    std::string text;
    for (llvm::StringRef rest = snippet_.code;;) {
      const llvm::StringRef plain = rest.take_until([](char x) { return x == '$'; });
      text += plain;
      rest = rest.drop_front(plain.size());
      if (rest.empty()) return text;
      const llvm::StringRef written = rest.take_until([](char x) { return x == ',' || llvm::isSpace(x); });
      if (rest.consume_front("$$") || rest.consume_front("${:uid}")) {
        text.append(written.begin(), rest.begin());
        continue;
      }
      const bool hasBraces = rest.consume_front("${") || !rest.consume_front("$");
      size_t number = 0;
      const bool isOperand = !rest.consumeInteger(10, number) && number < results + inputs_.size();
      const llvm::StringRef modifier = hasBraces && rest.starts_with(":") ? rest.take_front(2) : "";
      rest = rest.drop_front(modifier.size());
      if (!isOperand || (hasBraces && !rest.consume_front("}"))) {
        throw SnippetMistake{llvm::formatv("'{0}' is none of the {1} placeholders; a dollar sign is written $$",
                                           written, results + inputs_.size())};
      }
      text +=
          "${" + std::to_string(number < results ? number : number - results + outputs_.size()) + modifier.str() + "}";
    }
  }

  llvm::CallInst* createCall(const std::string& text, const Names& clobbers, Snippet::Effects effects) {
    Names constraints;
    std::vector<llvm::Type*> results;
    std::vector<llvm::Type*> parameters;
    std::vector<llvm::Value*> arguments;
    for (const Operand& output : outputs_) {
      constraints.push_back(isFixed_ ? "={" + output.place + "}" : std::string("=&") + bankOf(output.type).constraint);
      results.push_back(output.type);
    }
    for (const Operand& input : inputs_) {
      constraints.push_back(isFixed_ ? "{" + input.place + "}" : bankOf(input.type).constraint);
      parameters.push_back(input.type);
      arguments.push_back(input.value);
    }
    for (const std::string& name : clobbers) constraints.push_back("~{" + name + "}");

    llvm::Type* result = results.empty() ? ir_.getVoidTy() : results.front();
    if (results.size() > 1) result = llvm::StructType::get(ir_.getContext(), results);
    llvm::FunctionType* type = llvm::FunctionType::get(result, parameters, false);
    const bool hasEffects = effects >= Snippet::Effects::Writes;
    llvm::CallInst* call =
        ir_.CreateCall(type, llvm::InlineAsm::get(type, text, llvm::join(constraints, ","), hasEffects), arguments);
    call->setDoesNotThrow();
    if (!hasEffects) call->addFnAttr(llvm::Attribute::WillReturn);
    if (effects == Snippet::Effects::Pure) call->setDoesNotAccessMemory();
    if (effects == Snippet::Effects::Reads) call->setOnlyReadsMemory();
    // The code may push, and may change the register that a realigned frame would need.
    call->getFunction()->addFnAttr(llvm::Attribute::NoRedZone);
    call->getFunction()->addFnAttr("no-realign-stack");
    return call;
  }

  llvm::IRBuilder<>& ir_;
  const Snippet& snippet_;
  const llvm::Module& module_;
  const Architecture& architecture_;
  llvm::Type* word_;
  Names views_;
  bool isFixed_;
  size_t words_ = 0;  // the argument registers that are used up
  std::vector<Operand> inputs_;
  std::vector<Operand> outputs_;
};

}  // namespace

llvm::Value* emitSnippetAssembly(llvm::IRBuilder<>& ir, const Snippet& snippet, Snippet::Effects effects,
                                 llvm::Type* result, const std::vector<llvm::Value*>& arguments) {
  return Assembly(ir, snippet).emit(effects, result, arguments);
}

}  // namespace thresher::shark
