import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** Runs each generated method until it has been compiled and beyond, and prints a digest of all that it did. */
final class Driver {
  private static final int ROUNDS = 90;
  private static final int EARLY_ROUNDS = 75;

  private final Inputs[] inputs = new Inputs[ROUNDS];
  private final Map<String, Function<Inputs, Object>> subjects = new LinkedHashMap<>();

  Driver() {
    Random dice = new Random(Long.getLong("seed"));
    // Otherwise compiled code has never seen a fault, and leaves for the interpreter at each.
    boolean faultsEarly = Boolean.getBoolean("faultsEarly");
    for (int i = 0; i < ROUNDS; i++) {
      boolean isLate = i >= EARLY_ROUNDS;
      inputs[i] = new Inputs(dice, (isLate || faultsEarly) && i % 3 == 0, isLate);
    }
  }

  void add(String title, Function<Inputs, Object> subject) {
    subjects.put(title, subject);
  }

  /** The library's profile is shared, so all are compiled before any meets a late fault. */
  void run() {
    subjects.forEach((title, subject) -> run(title, subject, 0, EARLY_ROUNDS));
    System.out.println("Late rounds");
    subjects.forEach((title, subject) -> run(title, subject, EARLY_ROUNDS, ROUNDS));
  }

  private void run(String title, Function<Inputs, Object> subject, int from, int to) {
    long digest = 0;
    int raised = 0;
    for (int round = from; round < to; round++) {
      Inputs copy = new Inputs(inputs[round]);
      int hash;
      try {
        hash = hashOf(subject.apply(copy));
      } catch (RuntimeException e) {
        hash = e.getClass().getName().hashCode();
        raised++;
      }
      digest = (digest * 1_000_003 + hash) * 1_000_003 + copy.hashOfChanges();
    }
    System.out.println(title + ": " + Long.toHexString(digest) + ", raised " + raised);
  }

  /** Each may be out by an ulp, or by more for a few of them, and zeros and special values must be the same. */
  static boolean isClose(Vector<?> result, Vector<?> first, Vector<?> second, DoubleBinaryOperator function) {
    double[] lanes = result.toDoubleArray();
    double[] a = first.toDoubleArray();
    double[] b = second.toDoubleArray();
    boolean isFloat = result.elementSize() == Float.SIZE;
    for (int i = 0; i < lanes.length; i++) {
      double wanted = function.applyAsDouble(a[i], b[i]);
      if (isFloat) wanted = (float) wanted;
      double slack = 3 * (isFloat ? Math.ulp((float) wanted) : Math.ulp(wanted));
      boolean isSpecial = !Double.isFinite(wanted) || (wanted == 0 && lanes[i] == 0);
      if (isSpecial ? Double.compare(wanted, lanes[i]) != 0 : !(Math.abs(wanted - lanes[i]) <= slack)) {
        throw new AssertionError(a[i] + " and " + b[i] + " give " + lanes[i] + ", and not " + wanted);
      }
    }
    return true;
  }

  /** All NaNs are alike. */
  static int hashOf(Object value) {
    if (value instanceof Object[] values) {
      int hash = 0;
      for (Object each : values) hash = 31 * hash + hashOf(each);
      return hash;
    }
    Object lanes = value;
    if (value instanceof Vector<?> vector) lanes = vector.toArray();
    if (value instanceof VectorMask<?> mask) lanes = mask.toArray();
    if (value instanceof VectorShuffle<?> shuffle) lanes = shuffle.toArray();
    return Arrays.deepHashCode(new Object[] {lanes, value == null ? "" : value.getClass().getName()});
  }
}
