// flags: -XX:+TieredCompilation -XX:SharkCompileOnly=Contexts::subject*
// off: -XX:-UseContextProfile
import java.util.function.IntSupplier;

public class Contexts {
  static final IntSupplier[] SUPPLIERS = {() -> 101, () -> 102, () -> 103, () -> 104, () -> 105, () -> 106};

  static int shared(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  // The quick code comes first, then a draft.
  // CHECK-LABEL: graph Contexts::subjectOne
  // CHECK-LABEL: graph Contexts::subjectOne
  // CHECK: Sample
  // CHECK-LABEL: graph Contexts::subjectOne
  // CHECK-NOT: {{Sample|Guard}}
  // CHECK: Phi 106 {{v[0-9]+}}
  // OFF-NOT: {{Sample|Phi.* 106}}
  static int subjectOne(IntSupplier supplier) {
    return shared(supplier) + 1;
  }

  // Its calls are few, so the draft counts in the loop. The samples come from every round.
  // CHECK-LABEL: graph Contexts::subjectLoop
  // CHECK: Sample
  // CHECK-NEXT: Count
  // CHECK-LABEL: graph Contexts::subjectLoop
  // CHECK-NOT: Sample
  // CHECK: Phi {{(105 106|106 105) v[0-9]+}}
  static int subjectLoop(IntSupplier[] suppliers) {
    int sum = 0;
    for (int i = 0; i < 100; i++) sum += shared(suppliers[4 + i % 2]);
    return sum;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 1_000_000; i++) shared(SUPPLIERS[i % 4]);
    for (int i = 0; i < 2_000; i++) shared(SUPPLIERS[4 + i % 2]);
    for (int i = 0; i < 200_000; i++) subjectOne(SUPPLIERS[5]);
    for (int i = 0; i < 3_000; i++) subjectLoop(SUPPLIERS);
  }
}
