import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** Its own agent. It changes classes by replacing text in their files. */
public class Redefined {
  static Instrumentation instrumentation;
  static volatile Object sink;

  static class Leaf {
    static String word() {
      return "leaf-1";
    }

    String name() {
      return "name-1";
    }

    int field1;
  }

  static class Running {
    static String spin(CountDownLatch hot) {
      String seen = null;
      for (int i = 0; !"callee-2".equals(seen); i++) {
        if (i == 200_000) hot.countDown();
        seen = callee();
      }
      return "running-1 " + seen + " " + new Throwable().getStackTrace()[0].getMethodName();
    }

    static String callee() {
      return "callee-1";
    }
  }

  static class Accessed {
    int held = 7;

    int get() {
      return held;
    }
  }

  static class OnLoad {
    static String word() {
      return "load-1";
    }
  }

  static class Spoilt {}

  static class Spared {}

  public static void premain(String argument, Instrumentation given) {
    instrumentation = given;
    if ("loading".equals(argument)) given.addTransformer(replacing("Redefined$OnLoad", "load-1", "load-2"));
  }

  static byte[] replace(byte[] file, String old, String changed) {
    return new String(file, StandardCharsets.ISO_8859_1).replace(old, changed).getBytes(StandardCharsets.ISO_8859_1);
  }

  static ClassFileTransformer replacing(String wanted, String old, String changed) {
    return new ClassFileTransformer() {
      @Override
      public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file) {
        if (!wanted.equals(name)) return null;
        if (changed == null) throw new IllegalStateException("a bad transformer");
        return replace(file, old, changed);
      }
    };
  }

  static Object redefine(Class<?> type, String old, String changed) throws Exception {
    instrumentation.redefineClasses(new ClassDefinition(type, replace(fileOf(type), old, changed)));
    return "redefined";
  }

  static byte[] fileOf(Class<?> type) throws IOException {
    return ClassLoader.getSystemResourceAsStream(type.getName() + ".class").readAllBytes();
  }

  static String hot(Leaf leaf) {
    String last = null;
    for (int i = 0; i < 30_000; i++) last = pick(leaf, i);
    return last + " " + pick(leaf, 0);
  }

  static String pick(Leaf leaf, int i) {
    return i % 2 == 0 ? Leaf.word() : leaf.name();
  }

  static void attempt(Callable<Object> action) {
    try {
      System.out.println(action.call());
    } catch (Exception | LinkageError e) {
      System.out.println(e.getClass().getName());
    }
  }

  static void inlined() throws Throwable {
    Leaf leaf = new Leaf();
    MethodHandle handle = MethodHandles.lookup().findStatic(Leaf.class, "word", MethodType.methodType(String.class));
    Supplier<String> reference = leaf::name;
    System.out.println(hot(leaf));
    for (int round = 2; round < 5; round++) {
      redefine(Leaf.class, "-1", "-" + round);
      System.out.println(hot(leaf) + " " + (String) handle.invokeExact() + " " + reference.get() + " "
          + Leaf.class.getDeclaredMethod("word").invoke(null));
    }
  }

  static void getter() throws Exception {
    Accessed accessed = new Accessed();
    int sum = 0;
    for (int i = 0; i < 20; i++) sum += accessed.get();
    byte[] file = fileOf(Accessed.class);
    for (int at = 0; at + 4 < file.length; at++) {
      // aload_0, getfield, ireturn becomes nop, sipush, ireturn.
      if (file[at] != 0x2a || file[at + 1] != (byte) 0xb4 || file[at + 4] != (byte) 0xac) continue;
      file[at] = 0;
      file[at + 1] = 0x11;
      file[at + 2] = 1;
    }
    instrumentation.redefineClasses(new ClassDefinition(Accessed.class, file));
    System.out.println(sum + " then " + accessed.get());
  }

  /** The method that redefines has inlined what it redefines. */
  static String underOwnFeet(int i) throws Exception {
    String before = Leaf.word();
    sink = i % 10_000 == 9_999 ? redefine(Leaf.class, "-1", "-" + i / 10_000) : null;
    return before == Leaf.word() ? null : before + " became " + Leaf.word();
  }

  static void running() throws Exception {
    CountDownLatch hot = new CountDownLatch(1);
    Thread spinner = new Thread(() -> System.out.println(Running.spin(hot)));
    spinner.start();
    hot.await();
    redefine(Running.class, "-1", "-2");
    spinner.join();
    System.out.println(Running.spin(hot));
  }

  static void refused() {
    attempt(() -> redefine(Leaf.class, "field1", "field2"));
    attempt(() -> redefine(Leaf.class, "word", "ward"));
    attempt(() -> redefine(Leaf.class, "$Leaf", "$Loaf"));
    attempt(() -> redefine(Leaf.class, "\u00ca\u00fe", "no"));
    attempt(() -> redefine(Leaf.class, "\u00b0", "\u00ac")); // areturn becomes ireturn
    attempt(() -> redefine(Leaf.class, "java/lang/Object", "java/lang/Number"));
    attempt(() -> {
      instrumentation.redefineClasses(new ClassDefinition(Running.class, replace(fileOf(Running.class), "-1", "-9")),
          new ClassDefinition(Leaf.class, new byte[] {1}));
      return "both";
    });
    System.out.println(hot(new Leaf()) + " " + Running.callee());
  }

  static String messageOfEmpty() {
    try {
      return Optional.<String>empty().get();
    } catch (RuntimeException e) {
      return e.getMessage();
    }
  }

  static void bootClass() throws Exception {
    for (int i = 0; i < 3_000; i++) sink = messageOfEmpty();
    ClassFileTransformer transformer = replacing("java/util/Optional", "No value present", "Nothing is there");
    instrumentation.addTransformer(transformer, true);
    instrumentation.retransformClasses(Optional.class);
    System.out.println(messageOfEmpty());
    instrumentation.removeTransformer(transformer);
    instrumentation.retransformClasses(Optional.class);
    System.out.println(messageOfEmpty());
  }

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 30_000; i++) sink = OnLoad.word();
    System.out.println(sink);
    if (args.length > 0) return;
    inlined();
    getter();
    for (int i = 0; i < 30_000; i++) {
      String change = underOwnFeet(i);
      if (change != null) System.out.println(change);
    }
    running();
    refused();
    bootClass();
    instrumentation.addTransformer(replacing("Redefined$Spoilt", "\u00ca\u00fe", "no"));
    instrumentation.addTransformer(replacing("Redefined$Spared", "", null));
    attempt(() -> Class.forName("Redefined$Spoilt"));
    attempt(() -> Class.forName("Redefined$Spared"));
  }
}
