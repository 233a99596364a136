import support.Trace;

/** Which handler catches, what its locals hold, and how `finally` and resources unwind. */
public class Handlers {
  static class Quiet extends RuntimeException {
    private static final long serialVersionUID = 1;

    Quiet(String message) {
      super(message, null, true, false);
    }
  }

  static final class Quieter extends Quiet {
    private static final long serialVersionUID = 1;

    Quieter() {
      super("quieter");
    }
  }

  static final class Resource implements AutoCloseable {
    final int fault;

    Resource(int fault) {
      this.fault = fault;
    }

    @Override
    public void close() {
      Trace.add(fault);
      raise(fault);
    }
  }

  static int effects;

  static int raise(int fault) {
    int[] none = null;
    Object text = "text";
    return switch (fault) {
      case 1 -> throw new Quiet("quiet");
      case 2 -> throw new Quieter();
      case 3 -> 1 / (fault - 3);
      case 4 -> none.length;
      case 5 -> (new int[2])[fault];
      case 6 -> (Integer) text;
      case 7 -> throw new AssertionError("error");
      case 8 -> throw null;
      default -> ++effects;
    };
  }

  static long locals(int fault, int at) {
    int step = 0;
    long wide = 1;
    double real = 0.5;
    try {
      step = 1;
      wide += raise(at == 0 ? fault : 0);
      step = 2;
      real *= wide;
      try {
        wide <<= 20;
        raise(at == 1 ? fault : 0);
        step = 3;
      } catch (Quieter | ArithmeticException e) {
        step += 10;
        raise(fault + 1);
      } finally {
        step += 100;
      }
      raise(at == 2 ? fault : 0);
      step = 4;
    } catch (Quiet e) {
      step += 1000;
    } catch (RuntimeException e) {
      Trace.add(e);
    }
    return step + wide * 10000 + (long) real;
  }

  @SuppressWarnings("finally")
  static int overridden(int fault) {
    int result = 0;
    for (int i = 0; i < 4; i++) {
      try {
        if (i == 3) return result;
        result += raise(fault);
      } finally {
        result += 7;
        if (i < 2) continue;
        if (fault % 2 == 1) return -result;
      }
    }
    return 0;
  }

  static int resources(int body, int closing) {
    try (Resource outer = new Resource(0); Resource inner = new Resource(closing)) {
      return raise(body) + outer.fault + inner.fault;
    }
  }

  static int unwind(int depth, int fault) {
    try {
      return depth == 0 ? raise(fault) : unwind(depth - 1, fault) + 1;
    } catch (Quieter e) {
      if (depth < 5) throw e;
      return -depth;
    } finally {
      effects += depth;
    }
  }

  static void run(int which, int fault, int i) {
    try {
      Trace.add(switch (which) {
        case 0 -> locals(fault, i / 9 % 3);
        case 1 -> overridden(fault);
        case 2 -> resources(fault, fault == 0 ? 0 : i / 9 % 3);
        default -> unwind(i % 8, fault);
      });
    } catch (Throwable e) {
      Trace.add(e);
      for (Throwable suppressed : e.getSuppressed()) Trace.add(suppressed);
    }
    Trace.add(effects);
  }

  public static void main(String[] args) {
    for (int which = 0; which < 4; which++) {
      for (int i = 0; i < 6000; i++) run(which, i < 4000 ? 0 : i % 9, i);
      Trace.print(which);
    }
  }
}
