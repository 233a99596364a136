#include "test/unit/Catch.h"
#include "vm/verifier/TypeChecker.h"

#include <map>
#include <set>

#include "test/unit/ClassBuilder.h"
#include "vm/classfile/Parser.h"

namespace thresher::test {
namespace {

using enum Bytecode;

// Verification types and frames, as a StackMapTable writes them.
enum Item : uint8_t { Top, Int, Float, Double, Long, Null, UninitializedThis, Named, Uninitialized };

Data frame(size_t delta, const std::vector<Data>& locals, const std::vector<Data>& stack = {}) {
  return {255, U16{delta}, counted(locals), counted(stack)};
}

// Sample extends Base, whose member "guarded" is protected and in another package.
class Fixture : public Hierarchy {
 public:
  Fixture() { sample.super = "Base"; }

  Result<bool> isInterface(const Symbol* name) override {
    loaded.emplace(name->text());
    if (name->text() == "Missing") return Thrown{};
    return name->text() == "Face" || name->text() == "java/lang/Cloneable";
  }
  Result<bool> isSubclass(const Symbol* name, const Symbol* superclass) override {
    static const std::map<std::string_view, std::string_view> supers{
        {"Sample", "Base"}, {"Sibling", "Base"}, {"Child", "Sample"}, {"Oops", "java/lang/Throwable"}};
    loaded.emplace(name->text());
    for (auto link = supers.find(name->text()); link != supers.end(); link = supers.find(link->second)) {
      if (link->second == superclass->text()) return true;
    }
    return false;
  }
  Result<bool> isProtectedElsewhere(const Symbol* holder, NameAndType member) override {
    return holder->text() == "Base" && member.name->text() == "guarded";
  }

  // The first line of the rejection.
  std::string verdict(std::string_view descriptor, const Body& body, std::string_view name = "m") {
    ClassBuilder whole = sample;
    whole.declare(name == "m" ? acc::Static : 0, name, descriptor, {whole.code(body)});
    const auto file = parseClassFile(whole.build(), {});
    if (const auto* error = std::get_if<ParseError>(&file)) FAIL(error->message);
    const std::optional<Rejection> rejection = checkTypes(*std::get<0>(file), Symbol::intern(ownName), *this);
    if (!rejection) return "ok";
    return rejection->kind == Rejection::Kind::Pending ? "pending"
                                                       : rejection->message.substr(0, rejection->message.find('\n'));
  }
  // Of a static method that runs the code and returns.
  std::string run(const Data& code, std::string_view descriptor = "()V") {
    return verdict(descriptor, {{code, return_}});
  }
  std::string convert(const std::string& from, const std::string& to) {
    return verdict('(' + from + ')' + to, {{aload_0, areturn}});
  }

  ClassBuilder sample;
  std::string_view ownName = "Sample";
  std::set<std::string> loaded;
  const std::string badOperand = "Bad type on operand stack";
};

TEST_CASE_METHOD(Fixture, "The verifier keeps the stack within its bounds and types") {
  CHECK(run({iconst_1, i2l, lconst_1, ladd, l2f, pop}) == "ok");
  CHECK(run({iconst_1, fconst_1, iadd}) == badOperand);
  CHECK(run({iconst_1, iadd}) == "Operand stack underflow");
  CHECK(verdict("()V", {.code = {lconst_0, return_}, .maxStack = 1}) == "Operand stack overflow");
  CHECK(verdict("()V", {.code = {iconst_0, dup, return_}, .maxStack = 1}) == "Operand stack overflow");
  CHECK(verdict("()V", {nop}) == "Control flow falls through code end");
  CHECK(verdict("()V", {sipush}) == "Bad instruction");
  CHECK(run({jsr, U16{3}}) == "Bad instruction: a8");
  CHECK(verdict("()J", {{iconst_0, ireturn}}) == "Bad return type");
  CHECK(verdict("()I", {return_}) == "Method expects a return value");
}

TEST_CASE_METHOD(Fixture, "The verifier lets nothing split a long") {
  CHECK(run({lconst_0, iconst_0, dup_x2, pop, dup2, ladd}) == "ok");
  CHECK(run({lconst_0, pop}) == badOperand);
  CHECK(run({lconst_0, iconst_0, pop2}) == badOperand);
  CHECK(run({lconst_0, iconst_0, swap}) == badOperand);
  CHECK(run({iconst_0, lconst_0, dup_x2}) == badOperand);
  CHECK(run({lconst_0, lstore_1, lload_1}) == "ok");
  CHECK(run({lconst_0, lstore_1, iconst_0, istore_2, lload_1}) == "Bad local variable type");
  CHECK(run({lconst_0, lstore_1, lconst_0, lstore_0, lload_1}) == "Bad local variable type");
  CHECK(run({lconst_0, lstore_3}) == "Local variable table overflow");
}

TEST_CASE_METHOD(Fixture, "The verifier knows which references are assignable") {
  CHECK(convert("LChild;", "LBase;") == "ok");
  CHECK(convert("LBase;", "LChild;") == "Bad return type");
  CHECK(convert("[[LChild;", "[[LBase;") == "ok");
  CHECK(convert("[[I", "[Ljava/lang/Object;") == "ok");
  CHECK(convert("[I", "[Ljava/lang/Object;") == "Bad return type");
  CHECK(convert("[B", "[Z") == "Bad return type");
  CHECK(convert("[I", "Ljava/lang/Cloneable;") == "ok");
  CHECK(convert("[I", "LFace;") == "Bad return type");
  CHECK(convert("LBase;", "LMissing;") == "pending");
}

TEST_CASE_METHOD(Fixture, "The verifier loads no class that it can do without") {
  CHECK(convert("LMissing;", "LMissing;") == "ok");
  CHECK(convert("LMissing;", "Ljava/lang/Object;") == "ok");
  CHECK(verdict("()LMissing;", {{aconst_null, areturn}}) == "ok");
  CHECK(convert("LMissing;", "LFace;") == "ok");
  CHECK(loaded == std::set<std::string>{"Face"});
}

TEST_CASE_METHOD(Fixture, "To the verifier, a hidden class is not the class whose name its file bears") {
  const Body returnThis{{aload_0, areturn}};
  CHECK(verdict("()LSample;", returnThis, "instanceMethod") == "ok");
  ownName = "Sample+0x1000";
  CHECK(verdict("()LSample;", returnThis, "instanceMethod") == "Bad return type");
}

TEST_CASE_METHOD(Fixture, "The verifier checks arrays and constants") {
  CHECK(run({aload_0, iconst_0, aaload, iconst_0, baload}, "([[Z)V") == "ok");
  CHECK(run({aload_0, iconst_0, iaload}, "([F)V") == badOperand + " in iaload");
  CHECK(run({aload_0, arraylength}, "(LBase;)V") == badOperand + " in arraylength");
  CHECK(run({iconst_0, newarray, 3}) == "Illegal newarray instruction");
  CHECK_THAT(run({iconst_0, anewarray, sample.type(std::string(255, '[') + 'I')}), Catch::Contains("255 dimensions"));
  CHECK_THAT(run({multianewarray, sample.type("[I"), 2}), Catch::StartsWith("Illegal dimension"));
  CHECK_THAT(run({ldc2_w, sample.type("Base")}), Catch::StartsWith("Illegal type at constant pool entry"));
  CHECK(run({getstatic, U16{999}}) == "Illegal constant pool index 999 in class Sample");
}

TEST_CASE_METHOD(Fixture, "The verifier holds control flow to the stack map") {
  const Data code{iload_0, ifeq, U16{4}, nop, return_};
  const auto with = [&](const std::vector<Data>& frames) { return verdict("(I)V", {.code = code, .frames = frames}); };
  CHECK(with({5}) == "ok");
  CHECK(with({{250, U16{5}}}) == "ok");
  CHECK(with({}) == "Expecting a stackmap frame at branch target 5");
  CHECK(with({frame(5, {Float})}) == "Inconsistent stackmap frames at branch target 5");
  CHECK(with({frame(4, {}), frame(0, {Int})}) == "Instruction type does not match stack map");
  CHECK(with({2}) == "StackMapTable error: bad offset");
  CHECK(with({{249, U16{5}}}) == "StackMapTable format error: bad chop");
  CHECK(with({frame(5, {Long, Long, Int})}) == "StackMapTable format error: bad type array size");
  CHECK(with({{252, U16{5}}}) == "StackMapTable format error: access beyond the end of attribute");
  CHECK(run(return_) == "Expecting a stack map frame");
}

TEST_CASE_METHOD(Fixture, "The verifier checks a handler against every state of the locals in its range") {
  const U16 oops = sample.type("Oops");
  const auto covering = [&](size_t start, size_t end, U16 caught) {
    return verdict("(I)V", {.code = {fconst_0, fstore_0, nop, return_, athrow},
                            .handlers = {{U16{start}, U16{end}, U16{4}, caught}},
                            .frames = {frame(4, {Int}, {{Named, oops}})}});
  };
  const std::string mismatch = "Stack map does not match the one at exception handler 4";
  CHECK(covering(0, 2, oops) == "ok");
  CHECK(covering(0, 3, oops) == mismatch);
  CHECK(covering(3, 4, oops) == mismatch);
  CHECK(covering(0, 2, U16{0}) == mismatch);
  CHECK_THAT(covering(0, 2, sample.type("Base")), Catch::StartsWith("Catch type is not a subclass of Throwable"));
}

TEST_CASE_METHOD(Fixture, "The verifier lets no object be used before its constructor") {
  const Data make{new_, sample.type("Base"), dup};
  const Data constructBase{invokespecial, sample.member("Base", "<init>", "()V")};
  const Data constructSibling{invokespecial, sample.member("Sibling", "<init>", "()V")};
  CHECK(verdict("()LBase;", {{make, astore_0, constructBase, aload_0, areturn}}) == "ok");
  CHECK(verdict("()LBase;", {{make, areturn}}) == "Bad return type");
  CHECK(run({make, constructSibling}) == "Call to wrong <init> method");
  CHECK(run({make, constructBase, constructBase}) == "Bad operand type when invoking <init>");
  CHECK(run({make, invokevirtual, sample.member("Base", "<init>", "()V")}) == "Illegal call to internal method");

  sample.declare(0, "own", "I");
  const auto constructor = [&](const Data& code) { return verdict("()V", {{code, return_}}, "<init>"); };
  const auto set = [&](const char* field) {
    return Data{aload_0, iconst_0, putfield, sample.member("Sample", field, "I")};
  };
  CHECK(constructor({set("own"), aload_0, constructBase, set("inherited")}) == "ok");
  CHECK(constructor({set("inherited"), aload_0, constructBase}) == badOperand);
  CHECK(constructor({aload_0, constructSibling}) == "Bad <init> method call");
  CHECK(constructor(nop) == "Constructor must call super() or this() before return");
  // A handler of the call must not get a second try at the object.
  const Data caught{Named, sample.type("java/lang/Throwable")};
  CHECK(verdict("()V",
                {.code = {aload_0, constructBase, return_, athrow},
                 .handlers = {{U16{0}, U16{4}, U16{5}, U16{0}}},
                 .frames = {frame(5, {UninitializedThis}, {caught})}},
                "<init>") == "Stack map does not match the one at exception handler 5");
}

TEST_CASE_METHOD(Fixture, "The verifier guards protected members and invokespecial") {
  const Data read{aload_0, getfield, sample.member("Base", "guarded", "I")};
  const Data call{aload_0, invokevirtual, sample.member("Base", "guarded", "()V")};
  CHECK(run({read, call}, "(LChild;)V") == "ok");
  CHECK(run(read, "(LSibling;)V") == "Bad access to protected data in getfield");
  CHECK(run(call, "(LBase;)V") == "Bad access to protected data in invokevirtual");

  const auto special = [&](const char* holder) {
    return Data{aload_0, invokespecial, sample.member(holder, "n", "()V")};
  };
  CHECK(run(special("Base"), "(LSample;)V") == "ok");
  CHECK(run(special("Base"), "(LBase;)V") == badOperand);
  CHECK_THAT(run(special("Sibling"), "(LSample;)V"), Catch::StartsWith("Bad invokespecial instruction"));
}

}  // namespace
}  // namespace thresher::test
