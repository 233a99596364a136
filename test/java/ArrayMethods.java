import java.util.Arrays;
import support.Edges;
import support.Trace;

/** System.arraycopy, clone and Arrays: overlap, each way to fail, and what has been copied by then. */
public class ArrayMethods {
  static Object make(int kind) {
    return switch (kind) {
      case 0 -> new int[] {1, 2, 3, 4, 5, 6};
      case 1 -> new byte[] {1, 2, 3, 4, 5, 6};
      case 2 -> new char[] {1, 2, 3, 4, 5, 6};
      case 3 -> new long[] {1, 2, 3, 4, 5, 6};
      case 4 -> new String[] {"a", "b", "c", "d", "e", "f"};
      case 5 -> new Object[] {"u", null, "w", 4, "y", "z"};
      case 6 -> new Integer[6];
      case 7 -> "not an array";
      default -> null;
    };
  }

  static int hash(Object array) {
    if (array instanceof int[] ints) return Arrays.hashCode(ints.clone());
    if (array instanceof byte[] bytes) return Arrays.hashCode(bytes.clone());
    if (array instanceof char[] chars) return Arrays.hashCode(chars.clone());
    if (array instanceof long[] longs) return Arrays.hashCode(longs.clone());
    return array instanceof Object[] objects ? Arrays.hashCode(objects.clone()) : 0;
  }

  static void untyped(Object from, int fromIndex, Object to, int toIndex, int length) {
    try {
      System.arraycopy(from, fromIndex, to, toIndex, length);
    } catch (RuntimeException e) {
      Trace.add(e);
    }
    Trace.add(hash(to));
  }

  /** The types are known here, and a load after the copy must see it. */
  static void typed(int[] ints, Object[] from, Object[] to, int fromIndex, int toIndex, int length) {
    try {
      int before = ints[2];
      System.arraycopy(ints, fromIndex, ints, toIndex, length);
      Trace.add(before * 10 + ints[2]);
      System.arraycopy(from, fromIndex, to, toIndex, length);
    } catch (RuntimeException e) {
      Trace.add(e);
    }
    Trace.add(hash(ints) + hash(to));
  }

  /** Counts that are constant, and ranges that overlap either way. */
  static void fewBytes(byte[] bytes, int from, int to) {
    try {
      System.arraycopy(bytes, from, bytes, to, 1);
      System.arraycopy(bytes, from + 1, bytes, to + 2, 3);
      System.arraycopy(bytes, from + 5, bytes, to, 4);
      System.arraycopy(bytes, from, bytes, to + 3, 7);
      Trace.add(bytes[to + 4]);
      System.arraycopy(bytes, from + 2, bytes, to, 13);
      Trace.add(bytes[to + 4]);
      System.arraycopy(bytes, from, bytes, to, 16);
    } catch (RuntimeException e) {
      Trace.add(e);
    }
    Trace.add(Arrays.hashCode(bytes));
  }

  static void compare(int length, int differsAt) {
    byte[] bytes = new byte[length];
    long[] longs = new long[length];
    Arrays.fill(bytes, (byte) -3);
    Arrays.fill(longs, length / 2, length, -1L);
    byte[] otherBytes = Arrays.copyOf(bytes, length + differsAt % 2);
    long[] otherLongs = Arrays.copyOfRange(longs, 0, length);
    if (differsAt < length) {
      otherBytes[differsAt] = 3;
      otherLongs[differsAt] ^= 1L << differsAt;
    }
    Trace.add(Arrays.mismatch(bytes, otherBytes) + 100 * Arrays.mismatch(longs, otherLongs));
    Trace.add(Arrays.compare(bytes, otherBytes) + 1000 * Arrays.compareUnsigned(bytes, otherBytes));
    Trace.add(Arrays.equals(bytes, otherBytes) ^ Arrays.equals(longs, otherLongs));
  }

  static void resize(Object[] from, int start, int end, Class<? extends Object[]> type) {
    try {
      Object[] copy = Arrays.copyOfRange(from, start, end, type);
      Trace.add(hash(copy) + copy.getClass().getName() + hash(Arrays.copyOf(from, end)));
    } catch (RuntimeException e) {
      Trace.add(e.getClass().getName());
    }
  }

  /** Each call of the library has a method of its own, so that one's failure leaves the other compiled. */
  static Object[] range(Object[] from, int start, int end) {
    return Arrays.copyOfRange(from, start, end);
  }

  static Object[] prefix(Object[] from, int length) {
    return Arrays.copyOf(from, length);
  }

  static void copyInOwnClass(int[] places) {
    for (int n = 0; n < 5000; n++) {
      Object[] from = n == 4990 ? null : (Object[]) make(4 + n % 3);
      int start = n < 4000 ? n % 4 : places[n % places.length];
      int end = n < 4000 ? start + n % 200 : places[n / 11 % places.length];
      try {
        // A copy of two billion elements would fail for want of memory.
        if (end - start > 1000 || end > 1000) continue;
        Object[] copy = n % 2 == 0 ? range(from, start, end) : prefix(from, end);
        Trace.add(hash(copy) + copy.getClass().getName() + copy.length);
      } catch (RuntimeException e) {
        Trace.add(e.getClass().getName());
      }
    }
    Trace.print("copy in own class");
  }

  public static void main(String[] args) {
    int[] places = {0, 1, 2, 3, 6, 7, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, 4, 5};
    for (int n = 0; n < 8000; n++) {
      int kinds = n < 4000 ? 1 : 9;
      int range = n < 4000 ? 4 : places.length;
      Object from = make(n % kinds);
      Object to = n % 2 == 0 ? from : make(n / 9 % kinds);
      untyped(from, places[n / 7 % range], to, places[n / 5 % 4], places[n % range]);
    }
    Trace.print("untyped");
    for (int n = 0; n < 6000; n++) {
      int range = n < 4000 ? 4 : places.length;
      typed((int[]) make(0), (Object[]) make(n < 4000 ? 4 : 5), (Object[]) make(n < 4000 ? 4 : 4 + n % 3),
          places[n / 7 % 4], places[n / 5 % range], places[n % range]);
    }
    Trace.print("typed");
    for (int n = 0; n < 3500; n++) compare(n % 70, n % 53);
    Trace.print("compare");
    for (int n = 0; n < 4000; n++) {
      if (n < 3500) resize((Object[]) make(4), n % 3, 3 + n % 5, Object[].class);
      else resize((Object[]) make(4 + n % 2), n % 9 - 1, n % 11 - 1, n % 5 < 2 ? String[].class : Object[].class);
    }
    Trace.print("resize");
    copyInOwnClass(places);
    for (int n = 0; n < 6000; n++) {
      byte[] bytes = new byte[n < 5900 ? 24 : 20];
      for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (i * 37 + n);
      fewBytes(bytes, n % 9, n / 9 % 9);
    }
    Trace.print("few bytes");
    int[] ints = new int[3000];
    for (int i = 0; i < ints.length; i++) ints[i] = Edges.INTS[i % Edges.INTS.length] * i;
    Arrays.sort(ints);
    Trace.add(ints);
    Trace.add(Arrays.binarySearch(ints, 12345));
    Trace.print("sort");
  }
}
