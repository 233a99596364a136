// since: 21
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import support.Trace;

/** Each C function is called directly, and through an upcall that calls it in turn. */
public class ForeignCalls {
  static final Linker LINKER = Linker.nativeLinker();
  static final Arena ARENA = Arena.ofAuto();
  static final int ROUNDS = 1200;

  static MemorySegment symbol(String name) {
    return SymbolLookup.loaderLookup().find(name).orElseThrow();
  }

  static Object sample(MemoryLayout layout, int seed) {
    if (layout instanceof GroupLayout) {
      MemorySegment struct = ARENA.allocate(layout);
      for (int i = 0; i < layout.byteSize() / 4; i++) struct.setAtIndex(JAVA_FLOAT, i, 2 + seed / 1000f + i);
      return struct;
    }
    return switch (((ValueLayout) layout).carrier().getName()) {
      case "boolean" -> seed % 2 == 0;
      case "byte" -> (byte) seed;
      case "short" -> (short) (seed * -77);
      case "char" -> (char) (seed * -91);
      case "int" -> -seed;
      case "long" -> seed * -0x1_0000_0001L;
      case "float" -> seed / 4f;
      default -> seed / -8.0;
    };
  }

  /** Padding is left out. */
  static void record(MemoryLayout layout, Object result) {
    if (layout instanceof GroupLayout) {
      long size = Long.parseLong(layout.name().orElseThrow());
      Trace.add(((MemorySegment) result).asSlice(0, size).toArray(JAVA_INT));
    } else {
      Trace.add(result.hashCode());
    }
  }

  static MethodHandle link(MemorySegment function, FunctionDescriptor type) {
    MethodHandle handle = LINKER.downcallHandle(function, type);
    return type.returnLayout().orElseThrow() instanceof GroupLayout ? handle.bindTo((SegmentAllocator) ARENA) : handle;
  }

  static void check(String name, MemoryLayout result, MemoryLayout... parameters) throws Throwable {
    FunctionDescriptor type = FunctionDescriptor.of(result, parameters);
    MethodHandle down = link(symbol(name), type);
    MethodHandle downUpDown = link(LINKER.upcallStub(down, type, ARENA), type);
    for (int round = 0; round < ROUNDS; round++) {
      List<Object> arguments = new ArrayList<>();
      for (MemoryLayout parameter : parameters) arguments.add(sample(parameter, round + arguments.size()));
      record(result, (round % 16 == 0 ? downUpDown : down).invokeWithArguments(arguments));
    }
    Trace.print(name);
  }

  static GroupLayout struct(int bytesUsed, MemoryLayout... members) {
    return MemoryLayout.structLayout(members).withName(String.valueOf(bytesUsed));
  }

  static void shapes() throws Throwable {
    for (MemoryLayout narrow : List.of(JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN)) {
      check("untidy", narrow, JAVA_INT);
    }
    check("widen", JAVA_INT, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN);
    check("half", JAVA_FLOAT, JAVA_FLOAT);
    check("many", JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_BYTE, JAVA_LONG, JAVA_LONG, JAVA_LONG,
        JAVA_SHORT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_INT,
        JAVA_DOUBLE);
    GroupLayout mixed = struct(12, JAVA_DOUBLE, JAVA_INT, MemoryLayout.paddingLayout(4));
    GroupLayout longs = struct(16, JAVA_LONG, JAVA_LONG);
    GroupLayout floats = struct(12, JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
    GroupLayout large = struct(24, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    check("mixed", mixed, mixed);
    check("longs", longs, longs);
    check("floats", floats, floats);
    check("large", large, large, JAVA_INT);
    GroupLayout halves = struct(8, JAVA_FLOAT, JAVA_INT);
    GroupLayout pair = struct(8, JAVA_FLOAT, JAVA_FLOAT);
    GroupLayout single = struct(4, JAVA_FLOAT);
    GroupLayout doubles = struct(32, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE);
    GroupLayout seven = struct(28, MemoryLayout.sequenceLayout(7, JAVA_FLOAT));
    check("halves", halves, halves);
    check("pair", pair, pair);
    check("single", single, single, JAVA_FLOAT);
    check("doubles", doubles, doubles, JAVA_LONG);
    check("sevens", seven, seven, seven, JAVA_FLOAT, JAVA_INT);
  }

  static void variadic() throws Throwable {
    MethodHandle sum = LINKER.downcallHandle(symbol("variadic"),
        FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_LONG, JAVA_DOUBLE, JAVA_LONG, JAVA_DOUBLE),
        Linker.Option.firstVariadicArg(1));
    for (int i = 0; i < 2 * ROUNDS; i++) Trace.add((double) sum.invokeExact(2, (long) i, i / 4.0, -3L * i, 0.5));
    Trace.print("variadic");
  }

  static void errno() throws Throwable {
    MethodHandle fail = LINKER.downcallHandle(symbol("failWith"), FunctionDescriptor.of(JAVA_INT, JAVA_INT),
        Linker.Option.captureCallState("errno"));
    MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
    for (int i = 0; i < 2 * ROUNDS; i++) Trace.add((int) fail.invokeExact(state, i) * state.get(JAVA_INT, 0));
    Trace.print("errno");
  }

  static void heapArrays() throws Throwable {
    if (Runtime.version().feature() < 22) return;
    Linker.Option critical =
        (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
    MethodHandle fill = LINKER.downcallHandle(symbol("fill"), FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), critical);
    int[] values = new int[6];
    MemorySegment outside = ARENA.allocate(16, 4);
    for (int i = 0; i < ROUNDS; i++) {
      fill.invokeExact(MemorySegment.ofArray(values).asSlice(4), 4);
      fill.invokeExact(outside, 4);
    }
    Trace.add(values);
    Trace.add(outside.toArray(JAVA_INT));
    Trace.print("heap arrays");
  }

  static void greet() {
    System.gc();
    System.out.println("on a daemon: " + Thread.currentThread().isDaemon());
  }

  static void newThread() throws Throwable {
    FunctionDescriptor task = FunctionDescriptor.ofVoid();
    try (Arena arena = Arena.ofConfined()) {
      MethodHandle greet = MethodHandles.lookup().findStatic(ForeignCalls.class, "greet", task.toMethodType());
      LINKER.downcallHandle(symbol("onNewThread"), FunctionDescriptor.ofVoid(ADDRESS))
          .invokeExact(LINKER.upcallStub(greet, task, arena));
    }
  }

  public static void main(String[] args) throws Throwable {
    System.loadLibrary("ForeignCalls");
    shapes();
    variadic();
    errno();
    heapArrays();
    newThread();
    MethodHandle abs =
        LINKER.downcallHandle(LINKER.defaultLookup().find("abs").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    System.out.println((int) abs.invokeExact(-5));
  }
}
