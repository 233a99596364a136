// javac: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** The argument names what to do to the heap. */
public class HeapShapes {
  static final int MEGABYTE = 1 << 20;
  static Object held;

  static long megabytesOf(String file, String figure) throws IOException {
    String line = Files.readAllLines(Path.of(file)).stream().filter(each -> each.startsWith(figure)).findFirst().get();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
  }

  /** Each size fills most of the heap, and leaves survivors all over it. */
  static void changeSizes() {
    List<byte[]> survivors = new ArrayList<>();
    long room = Runtime.getRuntime().maxMemory() / 3;
    for (int length = 40; length < 3 * MEGABYTE; length *= 3) {
      byte[][] phase = new byte[(int) (room / (length + 24))][];
      for (int i = 0; i < phase.length; i++) phase[i] = new byte[length];
      for (int i = 0; i < phase.length; i += 40) survivors.add(phase[i]);
    }
    System.out.println("kept " + survivors.size());
  }

  static void growAndShrink() throws IOException {
    held = new byte[200_000][1000];
    System.out.println("full " + megabytesOf("/proc/self/status", "VmRSS"));
    System.out.println("huge " + megabytesOf("/proc/self/smaps_rollup", "AnonHugePages"));
    held = null;
    System.gc();
    System.out.println("empty " + megabytesOf("/proc/self/status", "VmRSS"));
  }

  static final class Cell {
    Object link;
    Object load;
  }

  /** Cycles grow old and die, each on the card of a live cell that is stored to all the time. */
  static void dropBesideBusyCells() {
    Cell[] busy = new Cell[1000];
    Cell[] recent = new Cell[32];
    long most = 0;
    for (int round = 0; round < busy.length; round++) {
      Cell cycle = recent[round % recent.length] = new Cell();
      busy[round] = new Cell();
      cycle.link = cycle;
      cycle.load = new byte[MEGABYTE / 4];
      for (int i = 0; i <= round; i++) busy[i].link = busy;
      for (int i = 0; i < 200; i++) held = new byte[4000];
      most = Math.max(most, Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }
    System.out.println("most " + most / MEGABYTE);
  }

  static long addressOf(Object object) {
    Unsafe unsafe = Unsafe.getUnsafe();
    Object[] holder = {object};
    long first = Unsafe.ARRAY_OBJECT_BASE_OFFSET;
    if (Unsafe.ARRAY_OBJECT_INDEX_SCALE == Long.BYTES) return unsafe.getLong(holder, first);
    return Integer.toUnsignedLong(unsafe.getInt(holder, first)) * (Unsafe.ADDRESS_SIZE == Long.BYTES ? 8 : 1);
  }

  /** Each cell is made far from its load, and among garbage. */
  static Cell[] makeAmongGarbage(int count) {
    Cell[] cells = new Cell[count];
    for (int i = 0; i < count; i++) {
      cells[i] = new Cell();
      cells[i].load = new byte[400];
      held = new byte[2000];
    }
    return cells;
  }

  static void measureCloseness() {
    makeAmongGarbage(10_000);
    Cell[] cells = makeAmongGarbage(10_000);
    for (int i = 0; i < 20_000; i++) held = new byte[2000];
    int close = 0;
    for (Cell cell : cells) close += Math.abs(addressOf(cell.load) - addressOf(cell)) <= 32 ? 1 : 0;
    System.out.println("close " + 100 * close / cells.length);
  }

  /** Fills the heap, and then frees only gaps between the objects that were moved first. */
  static void refillPackedGaps() {
    Cell[] cells = makeAmongGarbage((int) (Runtime.getRuntime().maxMemory() / 1100));
    Cell rest = null;
    try {
      for (;;) {
        Cell next = new Cell();
        next.link = rest;
        rest = next;
      }
    } catch (OutOfMemoryError full) {
      for (int i = 0; i < cells.length; i++) {
        if (i % 4 != 0) cells[i].load = null;
      }
    }
    for (int i = 0; i < cells.length; i += 2) {
      cells[i].link = new byte[40];
      held = new byte[400];
    }
    System.out.println("refilled " + (rest != null));
  }

  /** Copies a reference as a number, which passes no barrier. */
  static void damage(int shift) {
    Unsafe unsafe = Unsafe.getUnsafe();
    Object[] old = new Object[1000];
    held = old;
    System.gc();
    Object[] young = {new long[4]};
    long middle = Unsafe.ARRAY_OBJECT_BASE_OFFSET + 500L * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
    if (Unsafe.ARRAY_OBJECT_INDEX_SCALE == Integer.BYTES) {
      unsafe.putInt(old, middle, unsafe.getInt(young, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET) + shift);
    } else {
      unsafe.putLong(old, middle, unsafe.getLong(young, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET) + shift);
    }
    System.gc();
  }

  public static void main(String[] args) throws IOException {
    switch (args[0]) {
      case "sizes" -> changeSizes();
      case "shrink" -> growAndShrink();
      case "neighbours" -> dropBesideBusyCells();
      case "closeness" -> measureCloseness();
      case "gaps" -> refillPackedGaps();
      case "unmarked" -> damage(0);
      case "dangling" -> damage(1);
      default -> System.out.println(Unsafe.ARRAY_OBJECT_INDEX_SCALE);
    }
  }
}
