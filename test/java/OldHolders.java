// flags: -Xmx64m -XX:CollectEvery=40
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import support.Trace;

/** Each way to store a reference puts a new object in an old one, which alone keeps it through young collections. */
public class OldHolders {
  static final int SLOTS = 300;
  static final VarHandle FIELD;
  static final Field REFLECTED;

  static {
    try {
      FIELD = MethodHandles.lookup().findVarHandle(Holder.class, "first", Object.class);
      REFLECTED = Holder.class.getDeclaredField("first");
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static final class Holder {
    Object first;
    Object second;
  }

  static final Holder[] HOLDERS = new Holder[SLOTS];
  static final Object[] ELEMENTS = new Object[SLOTS * 100];
  static final int[][] TYPED = new int[SLOTS * 100][];
  static final AtomicReferenceArray<Object> ATOMICS = new AtomicReferenceArray<>(SLOTS);
  static Object shared;
  static Object garbage;

  static Object value(int n) {
    return new int[] {n, ~n};
  }

  static void litter(int n) {
    garbage = new int[] {-1, -1};
    garbage = new long[100 + n % 7];
  }

  static void store(int n) throws ReflectiveOperationException {
    Holder holder = HOLDERS[n % SLOTS];
    int index = n % SLOTS * 100;
    switch (n % 13) {
      case 0 -> holder.first = value(n);
      case 1 -> FIELD.compareAndSet(holder, holder.first, value(n));
      case 2 -> REFLECTED.set(holder, value(n));
      case 3 -> ELEMENTS[index] = value(n);
      case 4 -> System.arraycopy(new Object[] {value(n), value(n + 1)}, 0, ELEMENTS, index, 2);
      case 5 -> Arrays.fill(ELEMENTS, index, index + 100, value(n));
      case 6 -> Array.set(ELEMENTS, index, value(n));
      case 7 -> ATOMICS.getAndSet(n % SLOTS, value(n));
      case 8 -> shared = value(n);
      case 10 -> System.arraycopy(new Object[] {value(n), null, value(n + 1)}, 0, TYPED, index, 3);
      case 9 -> {
        // A collection between the two stores cleans the card of the first.
        holder.first = value(n);
        litter(n);
        holder.second = value(n);
      }
      default -> {
        // It may grow old before it is filled.
        Holder made = new Holder();
        HOLDERS[n % SLOTS] = made;
        litter(n);
        made.first = value(n);
      }
    }
  }

  static int numberOf(Object held) {
    if (held == null) return 0;
    int[] pair = (int[]) held;
    if (pair[0] != ~pair[1]) throw new AssertionError("the cell has been used again");
    return pair[0];
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    for (int i = 0; i < SLOTS; i++) HOLDERS[i] = new Holder();
    System.gc();
    for (int n = 0; n < 20_000; n++) {
      store(n);
      litter(n);
      int other = n * 7 % SLOTS;
      Trace.add(numberOf(HOLDERS[other].first) + numberOf(HOLDERS[other].second) + numberOf(ELEMENTS[other * 100])
          + numberOf(ELEMENTS[other * 100 + 99]) + numberOf(ATOMICS.get(other)) + numberOf(shared)
          + numberOf(TYPED[other * 100 + 2]));
    }
    Trace.print("held");
  }
}
