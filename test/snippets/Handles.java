import static java.lang.invoke.MethodType.methodType;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.org.objectweb.asm.Handle;
import support.Assembler;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long2;
import thresher.snippets.Machine;

/** A snippet's handle does all that any handle does, with every type that it may have. */
public class Handles {
  static final MethodType INTS = methodType(int.class, int.class, int.class);
  static final MethodHandle SUBTRACT = binary("sub");
  static final MethodHandle ADD_TEN = MethodHandles.insertArguments(SUBTRACT, 1, -10);
  static final MethodHandle UNSUPPORTED = CodeSnippet.assembly("absent", INTS, false, "not looked into");
  static final MethodHandle SWAP = CodeSnippet.llvm("swap", methodType(Long2.class, Long2.class), true,
      Effects.PURE, """
      define <2 x i64> @f(<2 x i64> %a) {
        %b = shufflevector <2 x i64> %a, <2 x i64> poison, <2 x i32> <i32 1, i32 0>
        ret <2 x i64> %b
      }""");
  static final MethodHandle COUNT = CodeSnippet.llvm("count", methodType(void.class, int[].class, int.class), true, """
      @steps = constant [2 x i32] [i32 1, i32 100]
      define void @f(ptr %array, i32 %index) {
        %where = getelementptr i32, ptr @steps, i32 %index
        %step = load i32, ptr %where
        %first = getelementptr i8, ptr %array, i32 BASE
        %old = atomicrmw add ptr %first, i32 %step monotonic
        ret void
      }""".replace("BASE", Integer.toString(Machine.arrayBaseOffset())));
  static final MethodHandle NOT = narrow(boolean.class, "i1");
  static final MethodHandle NOT_BYTE = narrow(byte.class, "i8");
  static final MethodHandle NOT_CHAR = narrow(char.class, "i16");
  static final MethodHandle NOT_SHORT = narrow(short.class, "i16");

  static MethodHandle binary(String operation) {
    return CodeSnippet.llvm("a/name; <of> any.kind", INTS, true, Effects.PURE,
        "\uFEFFdefine i32 @f(i32 %a, i32 %b) {\r\n  %c = " + operation + " i32 %a, %b\r\n  ret i32 %c\r\n}\r\n");
  }

  static MethodHandle narrow(Class<?> type, String name) {
    return CodeSnippet.llvm("not", methodType(type, type), true,
        "define T @f(T %a) { %b = xor T %a, -1 ret T %b }".replace("T", name));
  }

  public static CallSite bootstrap(MethodHandles.Lookup lookup, String name, MethodType type) {
    return new ConstantCallSite(SUBTRACT);
  }

  static Assembler.Code throughInvokeDynamic() throws Exception {
    Assembler code = new Assembler(V11).local(ILOAD, Assembler.X).local(ILOAD, Assembler.Y);
    MethodType type = methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class);
    code.visitInvokeDynamicInsn("subtract", "(II)I",
        new Handle(H_INVOKESTATIC, "Handles", "bootstrap", type.toMethodDescriptorString(), false));
    return code.op(I2L, LRETURN).load();
  }

  static void checkCalls(MethodHandle variable, Assembler.Code dynamic, int i) throws Throwable {
    Check.equal((int) SUBTRACT.invokeExact(i, 3), i - 3);
    Check.equal((int) variable.invokeExact(i, 3), i - 3);
    Check.equal((long) SUBTRACT.invoke(Integer.valueOf(i), (byte) 3), i - 3L);
    Check.equal((int) ADD_TEN.invokeExact(i), i + 10);
    Check.equal(dynamic.run(i, 3), i - 3L);
  }

  static void checkTypes(int i, int[] counter) throws Throwable {
    Check.equal((boolean) NOT.invokeExact(i % 2 == 0), i % 2 != 0);
    Check.equal((int) (byte) NOT_BYTE.invokeExact((byte) i), (int) (byte) ~i);
    Check.equal((int) (char) NOT_CHAR.invokeExact((char) i), (int) (char) ~i);
    Check.equal((int) (short) NOT_SHORT.invokeExact((short) i), (int) (short) ~i);
    int before = counter[0];
    COUNT.invokeExact(counter, 0);
    COUNT.invokeExact(counter, i & 1);
    Check.equal(counter[0], before + (i % 2 == 0 ? 2 : 101));
  }

  static Long2 swap(Long2 vector) throws Throwable {
    return (Long2) SWAP.invokeExact(vector);
  }

  static void checkMostParameters() throws Throwable {
    StringBuilder text = new StringBuilder("define i64 @f(<2 x i64> %v");
    List<Object> arguments = new ArrayList<>(List.of(Long2.ZERO));
    for (long i = 1; i < 32; i++) {
      text.append(", i64 %a").append(i);
      arguments.add(i);
    }
    MethodType type = methodType(long.class, Long2.class).appendParameterTypes(Collections.nCopies(31, long.class));
    MethodHandle last = CodeSnippet.llvm("last", type, true, text + ") { %b = sub i64 %a31, %a2 ret i64 %b }");
    Check.equal(last.invokeWithArguments(arguments), 29L);
  }

  static void checkThreads() throws InterruptedException {
    AtomicInteger total = new AtomicInteger();
    List<Thread> threads = new ArrayList<>();
    for (String operation : List.of("add", "mul", "shl")) {
      threads.add(new Thread(null, () -> {
        try {
          total.addAndGet((int) binary(operation).invokeExact(5, 3));
        } catch (Throwable thrown) {
          throw new AssertionError(thrown);
        }
      }, operation, 256 << 10));
    }
    for (Thread thread : threads) thread.start();
    for (Thread thread : threads) thread.join();
    Check.equal(total.get(), 8 + 15 + 40);
  }

  static WeakReference<Class<?>> holderOfDroppedSnippet() {
    return new WeakReference<>(MethodHandles.reflectAs(Method.class, binary("or")).getDeclaringClass());
  }

  /** The collector is conservative, so a stale word may keep one or two. */
  static void checkFreeing() {
    List<WeakReference<Class<?>>> holders = new ArrayList<>();
    for (int i = 0; i < 5; i++) holders.add(holderOfDroppedSnippet());
    System.gc();
    Check.that(holders.stream().anyMatch(holder -> holder.get() == null), "a dropped snippet is freed");
  }

  public static void main(String[] args) throws Throwable {
    Assembler.Code dynamic = throughInvokeDynamic();
    int[] counter = {0};
    for (int i = 0; i < Check.HOT; i++) {
      checkCalls(SUBTRACT, dynamic, i);
      checkTypes(i, counter);
      Check.equal(swap(Long2.make(i, -1)), Long2.make(-1, i));
    }
    Check.equal(SUBTRACT.type(), INTS);
    Check.equal(SUBTRACT.invokeWithArguments(5, 3), 2);
    Check.equal(MethodHandles.filterReturnValue(SWAP, SWAP).invokeWithArguments(Long2.make(1, 2)), Long2.make(1, 2));
    Check.fails(NullPointerException.class, "", () -> swap(null));
    Check.fails(WrongMethodTypeException.class, "", () -> Check.equal((long) SUBTRACT.invokeExact(1, 2), 0L));
    Check.fails(ClassCastException.class, "", () -> SWAP.invokeWithArguments("text"));
    Check.fails(IndexOutOfBoundsException.class, "2", () -> Long2.ZERO.extract(2));
    Check.equal(UNSUPPORTED.type(), INTS);
    Check.fails(UnsupportedOperationException.class, "absent",
        () -> Check.equal((int) UNSUPPORTED.invokeExact(1, 2), 0));
    checkMostParameters();
    checkThreads();
    checkFreeing();
  }
}
