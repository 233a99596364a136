import support.Trace;

/** A stack trace names every frame and its line, whether that was interpreted, compiled or inlined. */
public class InlinedStackTraces {
  interface Step {
    int take(int[] values, int i);

    default int twice(int[] values, int i) {
      return take(values, i)
          + take(values, i + 1);
    }
  }

  static final class Reader implements Step {
    Reader(int i) {
      if (i == -1) throw new IllegalArgumentException("in a constructor");
    }

    @Override
    public synchronized int take(int[] values, int i) {
      return leaf(values, i);
    }
  }

  static int leaf(int[] values, int i) {
    int value = values[i];
    if (value == 7) throw new IllegalStateException("seven");
    if (value == 8) System.arraycopy(values, 0, values, 1, values.length);
    return 100
        / value;
  }

  static int middle(int[] values, int i) {
    Step step = new Reader(i);
    return step.twice(values, i);
  }

  static int recursive(int depth, int[] values, int i) {
    if (depth == 0) return middle(values, i);
    if (depth % 2 == 0) return recursive(depth - 1, values, i) + 1;
    return recursive(depth - 1, values, i) + 2;
  }

  static StackTraceElement[] here(boolean byThread) {
    return byThread
        ? Thread.currentThread().getStackTrace()
        : new Throwable().getStackTrace();
  }

  static StackTraceElement[] viaOne(boolean byThread) {
    return here(byThread);
  }

  static void add(StackTraceElement[] frames, boolean print) {
    for (StackTraceElement frame : frames) {
      String text = frame.getClassName() + "." + frame.getMethodName() + " " + frame.getFileName() + ":"
          + frame.getLineNumber();
      if (print) System.out.println("  " + text);
      Trace.add(text);
    }
  }

  static int depthOfTrace(int depth) {
    return depth == 0 ? new Throwable().getStackTrace().length : depthOfTrace(depth - 1);
  }

  public static void main(String[] args) {
    int[][] inputs = {{1, 2}, {0, 1}, {1, 0}, {1}, null, {1, 7}, {8, 1}};
    for (int i = 0; i < 7000; i++) {
      // First no exception at all, then each kind for the first time, then all of them often enough to be compiled.
      int kind = i < 5000 ? 0 : i % 8;
      try {
        Trace.add(recursive(3, inputs[kind % 7], kind == 7 ? -1 : 0));
      } catch (RuntimeException e) {
        boolean print = i < 5008 || i >= 6992;
        if (print) System.out.println(e.getClass().getName());
        add(e.getStackTrace(), print);
      }
    }
    Trace.print("thrown");
    for (int i = 0; i < 4000; i++) add(viaOne(i % 2 == 0), i >= 3998);
    Trace.print("taken");
    System.out.println(depthOfTrace(500) + " " + depthOfTrace(1500));
  }
}
