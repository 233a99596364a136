// since: 21
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;
import support.Trace;

/** Loops over memory segments, whose checks compiled code makes before the loop, and closing under them. */
public class Segments {
  static final ValueLayout.OfLong LITTLE_LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  static long byIndex(MemorySegment segment, int from, int to) {
    for (int i = from; i < to; i++) segment.setAtIndex(JAVA_INT, i, segment.getAtIndex(JAVA_INT, i) * 3 + i);
    return to;
  }

  static long byOffset(MemorySegment segment, long from, long to) {
    long sum = 0;
    for (long offset = from; offset < to; offset += 4) sum += segment.get(JAVA_INT, offset);
    return sum;
  }

  static long downwards(MemorySegment segment, long base, int from) {
    long sum = 0;
    for (int i = from; i >= 0; i--) sum += segment.get(JAVA_INT, base + i * 8);
    return sum;
  }

  static long everyOther(MemorySegment segment, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) sum += segment.get(JAVA_INT, i * 2L);
    return sum;
  }

  /** The segment and the array are the same memory. */
  static long mixed(MemorySegment segment, byte[] bytes) {
    long sum = 0;
    for (int i = 0; i < bytes.length - 8; i++) {
      sum += bytes[3];
      segment.set(LITTLE_LONG, i, sum * 0x0101010101L + i);
      sum += bytes[i + 1];
    }
    return sum;
  }

  static void attempt(MemorySegment segment, LongSupplier work) {
    try {
      Trace.add(work.getAsLong());
    } catch (RuntimeException e) {
      Trace.add(e.getClass().getName());
    }
    Trace.add(segment.toArray(JAVA_INT));
  }

  static void loops() {
    MemorySegment segment = Arena.ofAuto().allocate(128, 8);
    byte[] bytes = new byte[24];
    for (int i = 0; i < 2500; i++) {
      Trace.add(byIndex(segment, 0, 8) + byOffset(segment, 0, 32) + downwards(segment, 4, 7) + everyOther(segment, 1));
      Trace.add(mixed(MemorySegment.ofArray(bytes), bytes));
    }
    Trace.print("tame");
    attempt(segment, () -> byIndex(segment, 20, 33));
    attempt(segment, () -> byIndex(segment, -1, 3));
    attempt(segment, () -> byIndex(segment.asReadOnly(), 0, 3));
    attempt(segment, () -> byOffset(segment, 2, 30));
    attempt(segment, () -> byOffset(segment, 0, Long.MAX_VALUE));
    attempt(segment, () -> byOffset(segment, Long.MIN_VALUE, 8));
    attempt(segment, () -> byOffset(segment, Long.MAX_VALUE, Long.MIN_VALUE));
    attempt(segment, () -> downwards(segment, 0, 1 << 29));
    attempt(segment, () -> downwards(segment, -8, 3));
    attempt(segment, () -> everyOther(segment, 3));
    attempt(segment, () -> byIndex(MemorySegment.ofArray(new int[4]), 0, 5));
    Trace.print("wild");
  }

  static long scan(MemorySegment segment) {
    long sum = 0;
    for (int i = 0; i < 64; i++) sum += segment.get(JAVA_BYTE, i << 12);
    return sum;
  }

  /** Large enough that closing gives the pages back, so a late read is a crash. */
  static void closing() throws InterruptedException {
    for (int round = 0; round < 10; round++) {
      Arena arena = Arena.ofShared();
      MemorySegment segment = arena.allocate(33 << 20, 8);
      CountDownLatch running = new CountDownLatch(1);
      boolean inOneLoop = round % 2 == 0;
      Thread reader = new Thread(() -> {
        long sum = 0;
        try {
          for (int i = 0; i < 20; i++) sum += scan(segment);
          running.countDown();
          while (sum == 0) sum += inOneLoop ? segment.get(JAVA_BYTE, 4096) : scan(segment);
        } catch (IllegalStateException e) {
          Trace.add(e);
        }
      });
      reader.start();
      running.await();
      Thread.sleep(5);
      close(arena);
      reader.join();
    }
    Trace.print("closing");
  }

  /** In JDK 21 HotSpot may refuse while an access is under way. */
  static void close(Arena arena) {
    while (true) {
      try {
        arena.close();
        return;
      } catch (IllegalStateException e) {
        Thread.yield();
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    loops();
    closing();
  }
}
