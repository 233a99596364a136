package thresher.snippets;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;

/**
 * Makes method handles from machine code, assembly text or LLVM IR.
 *
 * <pre>{@code
 * static final MethodHandle ADD = CodeSnippet.assembly("add",
 *     MethodType.methodType(Long4.class, Long4.class, Long4.class),
 *     Machine.has("avx2"), Effects.PURE, "vpaddd $2, $1, $0");
 *
 * Long4 sum = (Long4) ADD.invokeExact(a, b);
 * }</pre>
 *
 * <p>Where the handle is a constant, such as a {@code static final} field or the target of an {@code invokedynamic},
 * optimised code has the snippet inline. Elsewhere the snippet is called as a function.
 *
 * <p>A parameter is a primitive, a {@link Long2}, {@link Long4} or {@link Long8}, an {@code Object}, or an array of
 * primitives. The last two arrive as the object's address, which is 0 for null and never changes: see {@link
 * Machine#arrayBaseOffset}. A null vector is a {@code NullPointerException}. The result is void, a primitive or a
 * vector.
 *
 * <p>Every factory takes {@code isSupported}. If that is false the code is not looked into, and the handle throws
 * {@code UnsupportedOperationException} whenever it is called. Every factory throws
 *
 * <ul>
 *   <li>{@code UnsupportedOperationException} unless snippets are {@linkplain #isAvailable available}, or if machine
 *       code or assembly has a vector wider than {@link Machine#vectorBits};
 *   <li>{@code IllegalArgumentException} for a type that a snippet cannot have, or code that cannot be compiled, with
 *       LLVM's message;
 *   <li>{@code NullPointerException} for a null argument.
 * </ul>
 */
public final class CodeSnippet {
  private static final int LONGEST_NAME = 200;
  private static final int MOST_PARAMETERS = 32;
  private static final int MOST_BYTES = 4096;
  private static final int LONGEST_TEXT = 65536;
  private static final Map<Class<?>, Integer> VECTOR_BITS =
      Map.of(Long2.class, 128, Long4.class, 256, Long8.class, 512);

  /** In the VM's order. */
  private enum Form { BYTES, ASSEMBLY, LLVM }

  private CodeSnippet() {}

  /**
   * Tells whether snippets can be made.
   *
   * @return whether this is Thresher, with its LLVM back end and with {@code -XX:+EnableCodeSnippets}
   */
  public static boolean isAvailable() {
    try {
      Machine.features();
      return true;
    } catch (UnsupportedOperationException unavailable) {
      return false;
    }
  }

  /**
   * Makes a snippet of machine code, of which {@linkplain Effects#UNKNOWN everything is assumed}.
   *
   * @param name for listings and messages
   * @param type of the handle
   * @param isSupported whether this processor can run the code
   * @param code as for {@link #make(String, MethodType, boolean, Effects, int...)}
   * @return the handle
   */
  public static MethodHandle make(String name, MethodType type, boolean isSupported, int... code) {
    return make(name, type, isSupported, Effects.UNKNOWN, code);
  }

  /**
   * Makes a snippet of machine code. Its arguments and result are in the registers of the platform's C convention, and
   * no argument may need the stack. The code has no return instruction: it ends by running off its last byte.
   *
   * @param name for listings and messages
   * @param type of the handle
   * @param isSupported whether this processor can run the code
   * @param effects all that the code may do
   * @param code at most 4,096 bytes, each from 0 to 255, in the order that they have in memory
   * @return the handle
   */
  public static MethodHandle make(String name, MethodType type, boolean isSupported, Effects effects, int... code) {
    checkLimit(code.length, MOST_BYTES, "bytes of code");
    byte[] bytes = new byte[code.length];
    for (int i = 0; i < code.length; i++) {
      if (code[i] < 0 || code[i] > 255) {
        throw new IllegalArgumentException("byte " + i + " of the code is " + code[i] + ", and not from 0 to 255");
      }
      bytes[i] = (byte) code[i];
    }
    return define(name, type, isSupported, effects, Form.BYTES, bytes);
  }

  /**
   * Makes a snippet of assembly text, of which {@linkplain Effects#UNKNOWN everything is assumed}. Its arguments are
   * then in the registers of the C convention, and the code around it keeps nothing in registers.
   *
   * @param name for listings and messages
   * @param type of the handle
   * @param isSupported whether this processor can run the code
   * @param text as for {@link #assembly(String, MethodType, boolean, Effects, String)}
   * @return the handle
   */
  public static MethodHandle assembly(String name, MethodType type, boolean isSupported, String text) {
    return assembly(name, type, isSupported, Effects.UNKNOWN, text);
  }

  /**
   * Makes a snippet of assembly text, whose registers the register allocator chooses.
   *
   * <p>The placeholders {@code $0}, {@code $1} and so on are the result, unless it is void, and then the arguments. The
   * result shares a register with no argument. On a 32-bit machine a {@code long} takes two placeholders, the low half
   * first. {@code ${1:w}} applies one of LLVM's operand modifiers, and {@code $$} is a dollar sign. The text may be
   * copied many times, so its labels are numbers, or end in {@code ${:uid}}.
   *
   * @param name for listings and messages
   * @param type of the handle
   * @param isSupported whether this processor can run the code
   * @param effects all that the code may do
   * @param text at most 65,536 characters in the syntax of LLVM's assembler, which on x86 is AT&amp;T's
   * @return the handle
   */
  public static MethodHandle assembly(String name, MethodType type, boolean isSupported, Effects effects, String text) {
    return define(name, type, isSupported, effects, Form.ASSEMBLY, encode(text));
  }

  /**
   * Makes a snippet of LLVM IR that may {@linkplain Effects#WRITES read and write any memory}.
   *
   * @param name for listings and messages
   * @param type of the handle
   * @param isSupported whether this processor can run the code
   * @param text as for {@link #llvm(String, MethodType, boolean, Effects, String)}
   * @return the handle
   */
  public static MethodHandle llvm(String name, MethodType type, boolean isSupported, String text) {
    return llvm(name, type, isSupported, Effects.UNKNOWN, text);
  }

  /**
   * Makes a snippet of LLVM IR, which runs on every architecture and with vectors of any width.
   *
   * <p>The text defines one function, of any name, and may have constants and call intrinsics. It has no {@code alloca}
   * and no inline assembly. A {@code boolean} is an {@code i1}, the other integers have their widths, an object is a
   * {@code ptr}, and a vector is any vector type of as many bits.
   *
   * @param name for listings and messages
   * @param type of the handle
   * @param isSupported whether this processor can run the code
   * @param effects what the code may do with memory. It cannot name registers.
   * @param text a module of at most 65,536 characters
   * @return the handle
   */
  public static MethodHandle llvm(String name, MethodType type, boolean isSupported, Effects effects, String text) {
    return define(name, type, isSupported, effects, Form.LLVM, encode(text));
  }

  /** Text that was read from a file may start with a byte-order mark, and have Windows' line ends. */
  private static byte[] encode(String text) {
    checkLimit(text.length(), LONGEST_TEXT, "characters of text");
    if (text.indexOf('\0') >= 0) throw new IllegalArgumentException("the text has a NUL character: is it UTF-16?");
    return text.substring(text.startsWith("\uFEFF") ? 1 : 0).replace("\r\n", "\n").getBytes(StandardCharsets.UTF_8);
  }

  private static void checkLimit(int count, int limit, String what) {
    if (count > limit) {
      throw new IllegalArgumentException("a snippet has at most " + limit + " " + what + ", and this has " + count);
    }
  }

  private static void checkType(MethodType type) {
    checkLimit(type.parameterCount(), MOST_PARAMETERS, "parameters");
    for (Class<?> each : type.parameterList()) {
      boolean isAddress = each == Object.class || (each.isArray() && each.getComponentType().isPrimitive());
      if (!isAddress && !isValue(each)) {
        throw new IllegalArgumentException("a snippet cannot take a " + each.getTypeName()
            + ", only primitives, vectors, Object and arrays of primitives");
      }
    }
    if (!isValue(type.returnType())) {
      throw new IllegalArgumentException(
          "a snippet cannot return a " + type.returnType().getTypeName() + ", only a primitive or a vector");
    }
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive() || VECTOR_BITS.containsKey(type);
  }

  private static void checkWidth(Class<?> type) {
    int bits = VECTOR_BITS.getOrDefault(type, 0);
    int widest = Machine.vectorBits();
    if (bits > widest) {
      throw new UnsupportedOperationException(type.getSimpleName() + " needs " + bits + "-bit vector registers, and "
          + (widest == 0 ? "this processor has none" : "this processor's have " + widest + " bits"));
    }
  }

  private static MethodHandle define(
      String name, MethodType type, boolean isSupported, Effects effects, Form form, byte[] code) {
    Objects.requireNonNull(effects);
    Machine.features();
    if (name.isEmpty()) throw new IllegalArgumentException("a snippet needs a name");
    checkLimit(name.length(), LONGEST_NAME, "characters in its name");
    checkType(type);
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      if (!isSupported) {
        MethodHandle refuse =
            lookup.findStatic(CodeSnippet.class, "refuse", MethodType.methodType(void.class, String.class));
        return MethodHandles.foldArguments(MethodHandles.empty(type), refuse.bindTo(name));
      }
      if (form != Form.LLVM) {
        checkWidth(type.returnType());
        for (Class<?> each : type.parameterList()) checkWidth(each);
      }
      String method = Holder.methodName(name);
      MethodHandles.Lookup holder = lookup.defineHiddenClass(Holder.classFile(method, type), true);
      Vm.define(holder.lookupClass(), form.ordinal(), code, effects.kind, effects.clobbers);
      return holder.findStatic(holder.lookupClass(), method, type);
    } catch (ReflectiveOperationException impossible) {
      throw new InternalError(impossible);
    }
  }

  private static void refuse(String name) {
    throw new UnsupportedOperationException("the snippet " + name + " is not supported on this processor");
  }
}
