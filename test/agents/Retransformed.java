import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.security.KeyPairGenerator;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/** Its own agent: what must outlast a change of a class, and what must not. */
public class Retransformed {
  static Instrumentation instrumentation;
  static volatile Object sink;

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
  @interface Role {
    String value();

    Thread.State[] states() default {};

    long weight() default 0;

    Deprecated[] notes() default {};
  }

  static class First {
    @Role("admin")
    static void run(@Role("guest") int who, List<@Role("first") String> names) {}
  }

  /** As First, with its constants in other places. */
  static class Later {
    @Role(value = "root", states = {Thread.State.NEW, Thread.State.BLOCKED}, weight = 7,
        notes = @Deprecated(since = "1"))
    static void run(@Role("nobody") int who, List<@Role("later") String> names) {
      System.out.println("a" + who);
    }
  }

  static class Words {
    static String get() {
      return "aaaa-bbbb";
    }
  }

  public static class Needy {
    public static String get() {
      return new Needed().getClass().getName();
    }
  }

  public static class Needed {}

  static class Loader extends ClassLoader {
    boolean isReady;

    Loader() {
      super(null);
    }

    Class<?> define(String name) throws Exception {
      byte[] file = fileOf(name);
      return defineClass(name, file, 0, file.length, new ProtectionDomain(null, null));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try {
        if (isReady) return define(name);
      } catch (Exception e) {
        throw new AssertionError(e);
      }
      throw new ClassNotFoundException(name);
    }
  }

  public static void premain(String argument, Instrumentation given) {
    instrumentation = given;
  }

  static byte[] fileOf(String name) throws Exception {
    return ClassLoader.getSystemResourceAsStream(name + ".class").readAllBytes();
  }

  static byte[] replace(byte[] file, String old, String changed) {
    return new String(file, StandardCharsets.ISO_8859_1).replace(old, changed).getBytes(StandardCharsets.ISO_8859_1);
  }

  static void transform(String wanted, BiFunction<byte[], ProtectionDomain, byte[]> change) {
    instrumentation.addTransformer(new ClassFileTransformer() {
      @Override
      public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file) {
        if (type == null || !wanted.equals(name)) return null;
        if (domain != type.getProtectionDomain() && loader instanceof Loader) System.out.println("another domain");
        return change.apply(file, domain);
      }
    }, true);
  }

  static void annotations() throws Exception {
    Method before = First.class.getDeclaredMethod("run", int.class, List.class);
    byte[] file = replace(fileOf("Retransformed$Later"), "Later", "First");
    instrumentation.redefineClasses(new ClassDefinition(First.class, file));
    for (Method each : List.of(before, First.class.getDeclaredMethod("run", int.class, List.class))) {
      Role role = each.getAnnotation(Role.class);
      System.out.println(role.value() + Arrays.toString(role.states()) + role.weight() + role.notes().length + " "
          + ((Role) each.getParameterAnnotations()[0][0]).value()
          + each.getAnnotatedParameterTypes()[1].toString().contains("later"));
    }
  }

  /** The domains are young, and move while the first class is transformed. */
  static void domains() throws Exception {
    transform("Retransformed$Needed", (file, domain) -> {
      for (int i = 0; i < 2000; i++) sink = new long[1000];
      return null;
    });
    Class<?>[] classes = new Class<?>[8];
    for (int i = 0; i < classes.length; i++) classes[i] = new Loader().define("Retransformed$Needed");
    instrumentation.retransformClasses(classes);
  }

  static void overtaken() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    transform("Retransformed$Words", (file, domain) -> {
      boolean isFirst = started.getCount() != 0;
      started.countDown();
      if (isFirst) LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
      return replace(file, "aaaa", "AAAA");
    });
    FutureTask<Object> slow = new FutureTask<>(() -> {
      instrumentation.retransformClasses(Words.class);
      return null;
    });
    new Thread(slow).start();
    started.await();
    transform("Retransformed$Words", (file, domain) -> replace(file, "bbbb", "BBBB"));
    instrumentation.retransformClasses(Words.class);
    slow.get();
    System.out.println(Words.get());
  }

  static void failedResolution() throws Exception {
    Loader loader = new Loader();
    Class<?> needy = loader.define("Retransformed$Needy");
    for (int round = 0; round < 3; round++) {
      if (round == 2) instrumentation.retransformClasses(needy);
      try {
        System.out.println(needy.getMethod("get").invoke(null));
      } catch (ReflectiveOperationException e) {
        System.out.println(e.getCause().getClass().getName());
      }
      loader.isReady = true;
    }
  }

  /** In JDK 17 the class is the platform loader's, and a leaf stands for its method. */
  static void replacedLeaf() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("X25519");
    for (int i = 0; i < 300; i++) sink = generator.generateKeyPair();
    transform("sun/security/ec/XECOperations", (file, domain) -> replace(file, "asBigInteger", "asBogInteger"));
    instrumentation.retransformClasses(Class.forName("sun.security.ec.XECOperations"));
    try {
      sink = generator.generateKeyPair();
    } catch (NoSuchMethodError e) {
      System.out.println("the new body ran");
    }
  }

  public static void main(String[] args) throws Exception {
    annotations();
    domains();
    overtaken();
    failedResolution();
    replacedLeaf();
  }
}
