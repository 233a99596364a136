/** On-stack replacement: methods that are called once, and get hot in a loop with all kinds of state around it. */
public class LoopEntry {
  static final int HOT = 60000;

  static String everyType(byte b, float f, long l, String s, double d) {
    int[] array = new int[4];
    Object sometimesNull = null;
    char c = 'a';
    for (int i = 0; i < HOT; i++) {
      b += 3;
      f += 0.25f;
      l = l * 31 + i;
      d += f;
      c ^= (char) i;
      array[i & 3] += b;
      sometimesNull = sometimesNull == null ? s : null;
    }
    return b + " " + (int) f + " " + l + " " + (long) d + " " + (int) c + " " + array[3] + " " + sometimesNull;
  }

  static long nested() {
    long sum = 0;
    for (int i = 0; i < 5; i++) {
      long row = i;
      for (int j = 0; j < 5; j++) {
        for (int k = 0; k < HOT / 10; k++) row += k ^ j;
        row *= 3;
      }
      sum = sum * 7 + row;
    }
    return sum;
  }

  /** The loops use the same slots for locals of different types. */
  static long oneAfterAnother() {
    long result = 0;
    for (double d = 0; d < HOT; d++) result += (long) (d * 1.5);
    for (String s = "ab"; result % HOT != 1; result++) result += s.length() - 2;
    for (int i = HOT, j = 0; i > j; i--, j++) result ^= (long) i * j;
    return result;
  }

  static synchronized boolean holdingLocks(Object lock) {
    int held = 0;
    synchronized (lock) {
      for (int i = 0; i < HOT; i++) {
        synchronized (lock) {
          held++;
        }
      }
      lock.notify();
    }
    return held == HOT && !Thread.holdsLock(lock) && Thread.holdsLock(LoopEntry.class);
  }

  static long leftByException(int[] values) {
    long sum = 0;
    int i = 0;
    try {
      synchronized (values) {
        while (true) sum += values[i] + i++;
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      for (int j = 0; j < HOT; j++) sum += j;
      return Thread.holdsLock(values) ? -1 : sum + i;
    }
  }

  static synchronized int throwsOut() {
    for (int i = HOT, sum = 0; ; i--) sum += HOT / i;
  }

  /** The loop runs while the left operand waits on the operand stack. */
  static long withOperands(long left, int selector) {
    return left * 3 + switch (selector) {
      case 0 -> 0;
      default -> {
        long sum = 0;
        for (int i = 0; i < HOT; i++) sum += i ^ left;
        yield sum;
      }
    };
  }

  /** Each phase takes a new branch, so the one frame goes back and forth between the engines. */
  static long phases() {
    long sum = 1;
    for (int i = 0; i < 6 * HOT / 2; i++) {
      switch (i / (HOT / 2)) {
        case 0 -> sum += i;
        case 1 -> sum ^= sum << 3;
        case 2 -> sum -= new int[i & 3].length;
        case 3 -> sum += (long) Math.sqrt(i);
        case 4 -> sum *= 3;
        default -> sum += sum >>> 9;
      }
    }
    return sum;
  }

  static long recursive(int depth) {
    long sum = 0;
    for (int i = 0; i < HOT / 2; i++) sum += i == HOT / 3 && depth > 0 ? recursive(depth - 1) : depth;
    return sum;
  }

  public static void main(String[] args) {
    System.out.println(everyType((byte) 1, 2f, 3L, "four", 5d));
    System.out.println(nested());
    System.out.println(oneAfterAnother());
    System.out.println(holdingLocks(new Object()));
    System.out.println(leftByException(new int[HOT]));
    try {
      throwsOut();
    } catch (ArithmeticException e) {
      System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[0]);
      System.out.println(Thread.holdsLock(LoopEntry.class));
    }
    System.out.println(withOperands(1L << 40, 1));
    System.out.println(phases());
    System.out.println(recursive(3));
  }
}
