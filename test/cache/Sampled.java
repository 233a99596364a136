import java.util.function.IntSupplier;

/** A method that inlines a call which has had many receivers, and passes it only one. */
public class Sampled {
  static final IntSupplier[] SUPPLIERS = {() -> 1, () -> 2, () -> 3, () -> 4, () -> 5, () -> 6};

  static int shared(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  static int caller(IntSupplier supplier) {
    return shared(supplier) + 1;
  }

  public static void main(String[] args) {
    int sum = 0;
    for (int i = 0; i < 600; i++) sum += shared(SUPPLIERS[i % 6]);
    for (int i = 0, calls = Integer.getInteger("calls"); i < calls; i++) sum += caller(SUPPLIERS[5]);
    for (IntSupplier each : SUPPLIERS) sum += caller(each);
    System.out.println(sum);
  }
}
