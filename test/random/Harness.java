/**
 * Writes the parts of an object program that surround its random code: the shared objects in `World`, and the class
 * `Driver`, which makes inputs and traces results. The driver is never compiled, so that it cannot inline a subject and
 * take the deoptimisations that were meant for it.
 */
final class Harness {
  static final String TYPES = """
      interface Supply {
        Object next();
        default Object pass(Object value) { return value; }
      }
      abstract static class Carrier implements Supply {}
      interface Thunk<T> { T force() throws Throwable; }
      static class Cell<T> {
        T value;
        Cell(T value) { this.value = value; }
        T get() { return value; }
        Cell<T> set(T next) { value = next; return this; }
      }
      static final class Thrown extends RuntimeException {
        final long code;
        Thrown(long code) { super(null, null, false, false); this.code = code; }
      }
      static final class Stranger {
        long a = World.POISON, b = a, c = a, d = a, e = a, f = a, g = a, h = a, i = a, j = a, k = a, l = a;
        static Object array() { long[] all = new long[24]; java.util.Arrays.fill(all, World.POISON); return all; }
      }
      """;

  /** What the random code calls. */
  static final String LIBRARY = """
      static <T> T unchecked(Object value) { return (T) value; }
      static <T> T force(Thunk<T> thunk) throws Throwable { return thunk.force(); }
      static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try { return MethodHandles.lookup().findStatic(Code.class, name, MethodType.methodType(result, parameters)); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
      }
      static MethodHandle findVirtual(Class<?> holder, String name) {
        try { return MethodHandles.lookup().findVirtual(holder, name, MethodType.methodType(long.class, int.class)); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
      }
      static VarHandle findField(Class<?> holder, String name, Class<?> type) {
        try { return MethodHandles.lookup().findVarHandle(holder, name, type); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
      }
      static MethodHandle unless(MethodHandle target) {
        MethodHandle usual = MethodHandles.dropArguments(target, 0, boolean.class);
        MethodHandle test = MethodHandles.identity(boolean.class);
        return MethodHandles.guardWithTest(test, MethodHandles.empty(usual.type()), usual);
      }
      static MethodHandle orZero(MethodHandle target) {
        MethodHandle zero = MethodHandles.empty(MethodType.methodType(target.type().returnType(), Exception.class));
        return MethodHandles.catchException(target, ClassCastException.class, zero);
      }
      """;

  private static final String DRIVER = """
      static Object[] inputs;

      static <T> T[] fill(T[] array, Object value) {
        for (int i = 0; i < array.length; i++) ((Object[]) array)[i] = value;
        return array;
      }
      static <T> T[] with(T[] array, int index, Object value) {
        if (index < 0) return fill(array, value);
        ((Object[]) array)[index & 7] = value;
        return array;
      }
      static Cell pollute(Cell cell, Object value) { cell.value = value; return cell; }

      static void warm(int method, int calls) {
        reset();
        for (int r = 0; r < calls; r++) {
          try { Trace.add(call(method, r, -1)); }
          catch (Throwable e) { throw new AssertionError("a tame call of m" + method + " threw", e); }
        }
        observe();
      }
      static void tryBreaks(int method, int first, int end) {
        for (int broken = first; broken < end; broken++) {
          reset();
          try { Trace.add(call(method, 2000 + broken, broken)); }
          catch (RuntimeException e) { trace(e); }
          catch (Throwable e) { throw new AssertionError(e); }
          observe();
        }
      }
      static void trace(RuntimeException e) {
        Trace.add(e);
        if (e instanceof Thrown thrown) Trace.add(thrown.code);
        for (StackTraceElement frame : e.getStackTrace()) {
          if (frame.getClassLoaderName() != null) Trace.add(frame.getLineNumber());
        }
      }
      static void observe() {
        Trace.add(World.effects);
        Trace.add(Thread.holdsLock(Code.class) || Thread.holdsLock(World.class));
        observe(World.escaped, 2);
        observe(inputs, 3);
        observe(shared(), 2);
      }
      """;

  private final Hierarchy hierarchy;
  private final Source out;

  Harness(Hierarchy hierarchy, Source out) {
    this.hierarchy = hierarchy;
    this.out = out;
  }

  void writeWorld() {
    out.open("static final class World").add("static final long POISON = 0x4141414141414140L;");
    out.add("static final String[] TEXTS = {\"abcdefgh\", \"ijklmnopq\", \"0123456789\", \"rstuvwxyz!?\"};");
    out.add("static long effects;").add("static Object escaped;");
    for (RefType type : hierarchy.types) out.add("static %s the%s;", type, type.id());
    out.close();
  }

  /** Writes the members of the driver that do not depend on a subject. */
  void writeDriver(int subjects) {
    out.add(DRIVER);
    out.open("static long call(int method, int r, int broken) throws Throwable").open("switch (method)");
    for (int i = 0; i < subjects; i++) out.add("case %d: return callm%1$d(r, broken);", i);
    out.add("default: throw new AssertionError(method);").close().close();

    out.open("static Carrier carrier(int which, Object value)").open("switch (which %% %d)", Declarations.CARRIERS);
    for (int i = 1; i < Declarations.CARRIERS; i++) out.add("case %d: return new Carrier%1$d(value);", i);
    out.add("default: return new Carrier0(value);").close().close();

    for (RefType type : hierarchy.types) {
      if (type.kind == RefType.Kind.ARRAY) writeArrayFactory(type);
    }
    writeReset();
    writeRelink();
    writeObserver();
  }

  private void writeArrayFactory(RefType type) {
    String element = type.element == null ? RefType.narrow(type.primitive, "(x + 37 * i)")
        : "i % 2 == 0 ? " + hierarchy.make(type.element, "(x + i)") + " : " + hierarchy.make(type.element, "i");
    out.open("static %s new%s(int x, int length)", type, type.id());
    out.add("%s array = new %s;", type, type.name.replaceFirst("\\[", "[length"));
    out.add("for (int i = 0; i < length; i++) array[i] = %s;", element).add("return array;").close();
  }

  /** A break may have left anything in the shared objects, so they are made anew, and linked once they all exist. */
  private void writeReset() {
    out.open("static void reset()").add("World.escaped = null;");
    for (RefType type : hierarchy.types) out.add("%s = %s;", type.shared(), hierarchy.make(type, "5"));
    out.add("link(shared());").close();

    out.open("static Object[] shared()");
    out.add("return new Object[] {%s};", String.join(", ", hierarchy.types.stream().map(RefType::shared).toList()));
    out.close();

    out.open("static void link(Object o)").add("if (o instanceof Object[] all) for (Object each : all) link(each);");
    for (RefType type : hierarchy.classes) {
      for (RefType.Link link : type.links) {
        out.add("if (o instanceof %s c) c.%s = %s;", type, link.name(), link.target().shared());
      }
    }
    out.close();
  }

  /** The method puts the value in every link that can hold it. */
  private void writeRelink() {
    out.open("static <T> T relink(T object, Object value)").add("Object o = object;");
    for (RefType type : hierarchy.classes) {
      for (RefType.Link link : type.links) {
        out.add(link.erased() ? "if (o instanceof %s c) c.%s = value;"
            : "if (o instanceof %s c && value == null) c.%s = null;", type, link.name());
      }
    }
    out.add("return object;").close();
  }

  private void writeObserver() {
    out.open("static void observe(Object o, int depth)").add("Trace.add(o == null);");
    out.add("if (o == null || depth == 0) return;").add("Trace.add(Thread.holdsLock(o));");
    out.add("if (o instanceof Object[] all) for (Object each : all) observe(each, depth - 1);");
    out.add("if (o instanceof Cell cell) observe(cell.value, depth - 1);");
    for (RefType type : hierarchy.types) {
      if (type.kind == RefType.Kind.CLASS) {
        out.open("if (o instanceof %s c)", type);
        for (RefType.Scalar field : type.scalars) out.add("Trace.add(c.%s);", field.name());
        for (RefType.Link link : type.links) out.add("observe(c.%s, depth - 1);", link.name());
        out.close();
      } else if (type.kind == RefType.Kind.BOX) {
        out.add("if (o instanceof %s box) Trace.add((%s) box);", type, type.primitive);
      } else if (type.primitive != null) {
        out.add("if (o instanceof %s all) for (%s each : all) Trace.add(each);", type, type.primitive);
      }
    }
    out.close();
  }
}
