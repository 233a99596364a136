// flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import jdk.internal.misc.Unsafe;
import support.Edges;
import support.Trace;

/** Unsafe on fields, arrays and raw memory. Its accesses alias ordinary ones, and those of other widths. */
public class UnsafeAccess {
  static final Unsafe U = Unsafe.getUnsafe();
  static final long BYTE = U.objectFieldOffset(UnsafeAccess.class, "b");
  static final long SHORT = U.objectFieldOffset(UnsafeAccess.class, "s");
  static final long INT = U.objectFieldOffset(UnsafeAccess.class, "i");
  static final long LONG = U.objectFieldOffset(UnsafeAccess.class, "l");
  static final long DOUBLE = U.objectFieldOffset(UnsafeAccess.class, "d");
  static final long REFERENCE = U.objectFieldOffset(UnsafeAccess.class, "reference");
  static final long BYTES = baseOffset("BYTE");
  static final long INTS = baseOffset("INT");
  static final long LONGS = baseOffset("LONG");
  static final long OBJECTS = baseOffset("OBJECT");

  static int shared;
  byte b;
  byte neighbour = 9;
  short s;
  int i;
  long l;
  double d;
  Object reference;

  static void fields(long value) {
    UnsafeAccess o = new UnsafeAccess();
    o.i = 1;
    U.putInt(o, INT, U.getInt(o, INT) + (int) value);
    U.putLongVolatile(o, LONG, o.i * value);
    U.putDoubleRelease(o, DOUBLE, value);
    U.putByte(o, BYTE, (byte) value);
    o.s = (short) value;
    Trace.add(o.i + o.l + o.b + o.neighbour + U.getShortAcquire(o, SHORT) + U.getChar(o, SHORT));
    Trace.add(o.d + U.getLong(o, DOUBLE));
  }

  void atomics(long value) {
    Trace.add(U.compareAndSetInt(this, INT, value < 0 ? i : i + 1, (int) value));
    Trace.add(U.compareAndExchangeLong(this, LONG, value % 2 == 0 ? l : 5, value));
    Trace.add(U.compareAndSetByte(this, BYTE, b, (byte) value));
    Trace.add(U.compareAndSetReference(this, REFERENCE, null, "set"));
    Trace.add((String) U.getAndSetReference(this, REFERENCE, value > 3 ? null : "swapped"));
    Trace.add(U.getAndAddInt(this, INT, 3) + U.getAndAddLong(this, LONG, value) + U.getAndBitwiseOrInt(this, INT, 8));
    Trace.add(U.getAndAddShort(this, SHORT, (short) value));
    while (!U.weakCompareAndSetLong(this, LONG, l, l + 1)) U.fullFence();
    Trace.add(i + l + b + s + neighbour);
  }

  /** One site sees a byte array, a long array and raw memory. */
  static void bytes(Object base, long offset, long value, boolean bigEndian) {
    U.setMemory(base, offset, 24, (byte) value);
    U.putLongUnaligned(base, offset + 3, value, bigEndian);
    U.putCharUnaligned(base, offset + 9, (char) value, bigEndian);
    U.copyMemory(base, offset + 2, base, offset + 6, 12);
    // The ranges overlap in both directions, and only some are aligned.
    int size = 2 << (value & 0xFF) % 3;
    U.copySwapMemory(base, offset, base, offset + 8, 16, size);
    U.copySwapMemory(base, offset + 7, base, offset + 2, 16, size);
    Trace.add(U.getIntUnaligned(base, offset + 7, !bigEndian) + U.getByte(base, offset + 14));
    Trace.add(U.getLongUnaligned(base, offset + 13, bigEndian) + U.getShortUnaligned(base, offset + 5, bigEndian));
  }

  static int elements(int[] ints, String[] strings, int index) {
    ints[index] = 1;
    U.putInt(ints, INTS + (long) index * Unsafe.ARRAY_INT_INDEX_SCALE, index + 5);
    U.putReference(strings, OBJECTS + (long) index * Unsafe.ARRAY_OBJECT_INDEX_SCALE, "abc");
    return ints[index] + strings[index].length();
  }

  /** The constant is an int in one release and a long in another. */
  static long baseOffset(String element) {
    try {
      return Unsafe.class.getField("ARRAY_" + element + "_BASE_OFFSET").getLong(null);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    UnsafeAccess object = (UnsafeAccess) U.allocateInstance(UnsafeAccess.class);
    Object staticBase = U.staticFieldBase(UnsafeAccess.class.getDeclaredField("shared"));
    long staticOffset = U.staticFieldOffset(UnsafeAccess.class.getDeclaredField("shared"));
    long memory = U.allocateMemory(24);
    for (int n = 0; n < 4000; n++) {
      long value = Edges.LONGS[n % Edges.LONGS.length];
      fields(value);
      object.atomics(value);
      if (n < 3500 || n % 3 == 0) bytes(new byte[24], BYTES, value, n % 7 < 3);
      else if (n % 3 == 1) bytes(new long[3], LONGS, value, true);
      else bytes(null, memory, value, false);
      Trace.add(elements(new int[4], new String[4], n & 3));
      shared++;
      Trace.add(U.getAndAddInt(staticBase, staticOffset, n) + shared);
      if (n % 1000 == 999) Trace.print(n);
    }
    U.freeMemory(memory);
  }
}
