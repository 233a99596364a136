// since: 21
import static java.lang.foreign.MemoryLayout.structLayout;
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
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import support.Trace;

/** Each C function is called directly, and through an upcall that calls it in turn. */
public class ForeignCalls {
  static final Linker LINKER = Linker.nativeLinker();
  static final Arena ARENA = Arena.ofAuto();
  static final Map<MemoryLayout, List<Long>> SIZES = new IdentityHashMap<>();
  static final int ROUNDS = 1200;

  static MemorySegment symbol(String name) {
    return SymbolLookup.loaderLookup().find(name).orElseThrow();
  }

  /** The sizes of its values, in order. The only padding here is at the end. */
  static List<Long> sizes(MemoryLayout layout) {
    if (layout instanceof GroupLayout group) {
      return group.memberLayouts().stream().flatMap(each -> sizes(each).stream()).toList();
    }
    if (layout instanceof SequenceLayout array) {
      return Collections.nCopies((int) array.elementCount(), array.elementLayout().byteSize());
    }
    return layout instanceof ValueLayout ? List.of(layout.byteSize()) : List.of();
  }

  static Object sample(MemoryLayout layout, int seed) {
    if (layout instanceof GroupLayout) {
      MemorySegment struct = ARENA.allocate(layout);
      long at = 0;
      for (long size : SIZES.computeIfAbsent(layout, ForeignCalls::sizes)) {
        if (size == 4) struct.set(JAVA_FLOAT, at, 2 + seed / 1000f + at);
        if (size == 8) struct.set(JAVA_DOUBLE, at, 2 + seed / 1000.0 + at);
        at += size;
      }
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

  /** Value by value, so that byte order does not show. */
  static void record(MemoryLayout layout, Object result) {
    if (layout instanceof GroupLayout) {
      MemorySegment struct = (MemorySegment) result;
      long at = 0;
      for (long size : SIZES.computeIfAbsent(layout, ForeignCalls::sizes)) {
        Trace.add(size == 4 ? struct.get(JAVA_INT, at) : struct.get(JAVA_LONG, at));
        at += size;
      }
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

  static void shapes() throws Throwable {
    for (MemoryLayout narrow : List.of(JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN)) {
      check("untidy", narrow, JAVA_INT);
    }
    check("widen", JAVA_INT, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN);
    check("half", JAVA_FLOAT, JAVA_FLOAT);
    check("many", JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_BYTE, JAVA_LONG, JAVA_LONG, JAVA_LONG,
        JAVA_SHORT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_INT,
        JAVA_DOUBLE);
    GroupLayout mixed = structLayout(JAVA_DOUBLE, JAVA_INT, MemoryLayout.paddingLayout(4));
    GroupLayout longs = structLayout(JAVA_LONG, JAVA_LONG);
    GroupLayout floats = structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
    GroupLayout large = structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    check("mixed", mixed, mixed);
    check("longs", longs, longs);
    check("floats", floats, floats);
    check("large", large, large, JAVA_INT);
    GroupLayout halves = structLayout(JAVA_FLOAT, JAVA_INT);
    GroupLayout pair = structLayout(JAVA_FLOAT, JAVA_FLOAT);
    GroupLayout single = structLayout(JAVA_FLOAT);
    GroupLayout doubles = structLayout(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE);
    GroupLayout seven = structLayout(MemoryLayout.sequenceLayout(7, JAVA_FLOAT));
    check("halves", halves, halves);
    check("pair", pair, pair);
    check("single", single, single, JAVA_FLOAT);
    check("doubles", doubles, doubles, JAVA_LONG);
    check("sevens", seven, seven, seven, JAVA_FLOAT, JAVA_INT);
    GroupLayout eight = structLayout(MemoryLayout.sequenceLayout(8, JAVA_DOUBLE));
    check("eight", eight, eight);
    check("afterDoubles", JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG,
        JAVA_FLOAT, JAVA_INT);
  }

  static void variadic() throws Throwable {
    MethodHandle sum = LINKER.downcallHandle(symbol("variadic"),
        FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_LONG, JAVA_DOUBLE, JAVA_LONG, JAVA_DOUBLE),
        Linker.Option.firstVariadicArg(1));
    for (int i = 0; i < 2 * ROUNDS; i++) Trace.add((double) sum.invokeExact(2, (long) i, i / 4.0, -3L * i, 0.5));
    Trace.print("variadic");

    FunctionDescriptor longer = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
    List<Object> arguments = new ArrayList<>(List.of(10));
    for (int i = 0; i < 10; i++) {
      longer = longer.appendArgumentLayouts(JAVA_LONG, JAVA_DOUBLE);
      arguments.addAll(List.of(-7L * i, i / 8.0));
    }
    sum = LINKER.downcallHandle(symbol("variadic"), longer, Linker.Option.firstVariadicArg(1));
    for (int i = 0; i < ROUNDS; i++) Trace.add((double) sum.invokeWithArguments(arguments));
    Trace.print("variadic, beyond the registers");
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

  static native void throwAndCall(long task);

  static void newThread() throws Throwable {
    FunctionDescriptor task = FunctionDescriptor.ofVoid();
    try (Arena arena = Arena.ofConfined()) {
      MethodHandle greet = MethodHandles.lookup().findStatic(ForeignCalls.class, "greet", task.toMethodType());
      LINKER.downcallHandle(symbol("onNewThread"), FunctionDescriptor.ofVoid(ADDRESS))
          .invokeExact(LINKER.upcallStub(greet, task, arena));
      throwAndCall(LINKER.upcallStub(greet, task, arena).address());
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
