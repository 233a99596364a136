import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Collections;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long8;
import thresher.snippets.Machine;

/** Whatever is wrong with a snippet is an exception that says what, and the VM goes on. */
public class Mistakes {
  static final MethodType UNARY = methodType(int.class, int.class);

  static void refused(String words, Check.Action action) {
    Check.fails(IllegalArgumentException.class, words, action);
  }

  static void refusedText(String words, String text) {
    refused(words, () -> CodeSnippet.assembly("bad", UNARY, true, Effects.PURE, text));
  }

  static void refusedIr(String words, String text) {
    refused(words, () -> CodeSnippet.llvm("bad", UNARY, true, text));
  }

  static MethodType taking(int count, Class<?> type) {
    return methodType(void.class, Collections.nCopies(count, type));
  }

  static void checkArguments() {
    refused("cannot take a java.lang.String", () -> CodeSnippet.make("bad", taking(1, String.class), true));
    refused("cannot take a java.lang.Object[]", () -> CodeSnippet.make("bad", taking(1, Object[].class), false));
    refused("cannot return a java.lang.Object", () -> CodeSnippet.make("bad", methodType(Object.class), true));
    refused("at most 32 parameters", () -> CodeSnippet.make("bad", taking(33, int.class), true));
    refused("byte 1 of the code is 256", () -> CodeSnippet.make("bad", UNARY, true, 0x90, 256));
    refused("byte 0 of the code is -1", () -> CodeSnippet.make("bad", UNARY, false, -1));
    refused("at most 4096 bytes", () -> CodeSnippet.make("bad", UNARY, true, new int[4097]));
    refused("needs a name", () -> CodeSnippet.make("", UNARY, true));
    refused("not the name of a register", () -> Effects.PURE.clobbering("rax},{rbx"));
    refusedIr("at most 65536 characters", " ".repeat(65537));
    refusedIr("NUL", "d\0e\0f\0");
    Check.fails(NullPointerException.class, "", () -> CodeSnippet.make(null, UNARY, true));
    Check.fails(NullPointerException.class, "", () -> CodeSnippet.make("bad", null, false));
    if (Machine.vectorBits() < 512) {
      Check.fails(UnsupportedOperationException.class, "Long8 needs 512-bit vector registers",
          () -> CodeSnippet.make("wide", methodType(Long8.class), true));
      Check.equal(CodeSnippet.make("wide", methodType(Long8.class), false).type(), methodType(Long8.class));
    }
  }

  static void checkIr() {
    refusedIr("snippet bad: <llvm>:2:3: expected instruction opcode", "define i32 @f(i32 %x) {\n  frob i32 %x\n}");
    refusedIr("does not dominate", "define i32 @f(i32 %x) { %a = add i32 %b, 1 %b = add i32 %x, 1 ret i32 %a }");
    refusedIr("defines 0", "");
    refusedIr("defines 2", "define void @f() { ret void } define void @g() { ret void }");
    refusedIr("is i64 (i32), and the method type needs i32 (i32)", "define i64 @f(i32 %x) { ret i64 0 }");
    refusedIr("@state is neither", "@state = global i32 0 define i32 @f(i32 %x) { ret i32 0 }");
    refusedIr("@abs is neither",
        "declare i32 @abs(i32) define i32 @f(i32 %x) { %y = call i32 @abs(i32 %x) ret i32 %y }");
    refusedIr("itself", "define i32 @f(i32 %x) { %y = call i32 @f(i32 %x) ret i32 %y }");
    refusedIr("alloca", "define i32 @f(i32 %x) { %y = alloca i32 ret i32 %x }");
    refusedIr("inline assembly", "define i32 @f(i32 %x) { call void asm \"\", \"\"() ret i32 %x }");
    refused("cannot clobber", () -> CodeSnippet.llvm("bad", UNARY, true, Effects.PURE.clobbering("r8"), ""));
    // LLVM ends the process over this.
    refusedIr("Cannot select", "declare i32 @llvm.hexagon.A2.abs(i32)"
        + " define i32 @f(i32 %x) { %y = call i32 @llvm.hexagon.A2.abs(i32 %x) ret i32 %y }");
  }

  static void checkAssembly() {
    refusedText("invalid instruction mnemonic 'frob'", "frob $1, $0");
    refusedText("invalid operand", "vpaddd $1, $1, $0");
    refusedText("invalid operand", "mov ${1:j}, $0");
    refusedText("'$2' is none of the 2 placeholders", "mov $2, $0");
    refusedText("'${1' is none", "mov ${1, $0");
    refusedText("'$' is none", "nop $");
    refusedText("'$(a$|b$)' is none", "$(a$|b$)");
    refusedText("inlined twice", "again: mov $1, $0");
    refusedText("nowhere", "call nowhere");
    refusedText("cannot use .incbin", ".INCBIN \"Mistakes.class\"");
    refusedText("more than 65536 bytes", ".fill 100000");
    refusedText("more than 256 MB", ".fill 2000000000");
    refusedText("stop here", ".error \"stop here\"");
    refused("'eax' is none of the registers",
        () -> CodeSnippet.assembly("bad", UNARY, true, Effects.PURE.clobbering("eax"), "nop"));
    refused("'rsp' is none", () -> CodeSnippet.make("bad", UNARY, true, Effects.PURE.clobbering("rsp"), 0x90));
    refused("on the stack", () -> CodeSnippet.make("bad", taking(7, int.class), true, 0x90));
    refused("declare the effects", () -> CodeSnippet.assembly("bad", taking(7, int.class), true, "nop"));
    refused("more registers than available",
        () -> CodeSnippet.assembly("bad", taking(20, int.class), true, Effects.WRITES, "nop"));
  }

  static int subjectBoth(int x) throws Throwable {
    return (int) Rivals.SECOND.invokeExact((int) Rivals.FIRST.invokeExact(x));
  }

  /** Each assembles alone, and the two do not in one method. */
  static final class Rivals {
    static final MethodHandle FIRST =
        CodeSnippet.assembly("first", UNARY, true, Effects.PURE, ".set seen, 1; lea 1(${1:q}), $0");
    static final MethodHandle SECOND =
        CodeSnippet.assembly("second", UNARY, true, Effects.PURE, ".ifdef seen; .error; .endif; lea 2(${1:q}), $0");
  }

  public static void main(String[] args) throws Throwable {
    checkArguments();
    checkIr();
    if (!Machine.architecture().equals("amd64")) return;
    checkAssembly();
    MethodHandle magnitude = CodeSnippet.assembly("magnitude", UNARY, true, Effects.PURE,
        "mov $1, $0; cmp $$0, $0; jge done${:uid}; neg $0\ndone${:uid}:");
    Check.equal((int) magnitude.invokeExact(-5), 5);
    for (int i = 0; i < Check.HOT; i++) Check.equal(subjectBoth(i), i + 3);
  }
}
