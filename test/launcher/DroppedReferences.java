import java.io.ByteArrayOutputStream;
import java.lang.ref.WeakReference;

/** Each part fits a heap of 64 MB only if what it has let go is collected. */
public class DroppedReferences {
  static final class Cell {
    Cell rest;

    Cell rest() {
      return rest = new Cell();
    }
  }

  static int walk(Cell cell, int count) {
    for (int i = 0; i < count; i++) cell = cell.rest();
    return count;
  }

  // Some targets pass this argument on the stack.
  static int walkFourth(int first, int second, int count, Cell cell) {
    for (int i = 0; i < count; i++) cell = cell.rest();
    return first + second;
  }

  static Cell pass(Cell value, Object cleared) {
    return value;
  }

  // The head lives across one call, in a callee-saved register or a spill slot, and dies in the next.
  static int walkCleared(Cell head, int count) {
    head.rest();
    return walk(pass(head, head = null), count) + 1;
  }

  static long phases(int length) {
    long sum = 0;
    long[] values = new long[length];
    for (int i = 0; i < length; i++) sum += values[i] += sum ^ i;
    values = null;
    values = new long[length];
    for (int i = 0; i < length; i++) sum += values[i] += sum ^ i;
    values = null;
    values = new long[length];
    for (int i = 0; i < length; i++) sum += values[i] += sum ^ i;
    return sum;
  }

  static int grow(int megabytes) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    byte[] chunk = new byte[1 << 16];
    for (int i = 0; i < megabytes * 16; i++) out.write(chunk, 0, chunk.length);
    return out.toByteArray().length;
  }

  // While there is room, a variable in scope keeps its object, as on HotSpot's interpreter.
  static boolean keepsVariable() {
    Object variable = new Object();
    WeakReference<Object> watched = new WeakReference<>(variable);
    System.gc();
    return watched.get() != null;
  }

  public static void main(String[] args) {
    System.out.println(keepsVariable());
    System.out.println(walk(new Cell(), 6_000_000));
    for (int round = 0; round < 3; round++) {
      System.out.println(walkCleared(new Cell(), 6_000_000));
      for (int i = 0; i < 3000; i++) walkCleared(new Cell(), 2);
    }
    for (int i = 0; i < 3000; i++) walkFourth(1, 2, 2, new Cell());
    System.out.println(walkFourth(1, 2, 6_000_000, new Cell()));
    for (int i = 0; i < 3000; i++) phases(5);
    System.out.println(phases(3_000_000));
    for (int i = 0; i < 6; i++) System.out.println(grow(15));
  }
}
