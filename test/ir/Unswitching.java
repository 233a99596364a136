// off: -XX:-LoopUnswitching
public class Unswitching {
  // Each copy checks only its own array, before it begins.
  // CHECK-LABEL: graph Unswitching::subjectEither
  // CHECK-NOT: failure=range
  // CHECK-COUNT-2: StoreElement
  // CHECK-NOT: failure=range
  // OFF-LABEL: graph Unswitching::subjectEither
  // OFF: failure=range
  static int subjectEither(int[] out, int[] left, int[] right, boolean isLeft) {
    int last = 0;
    for (int i = 0; i < out.length; i++) out[i] = last = isLeft ? left[i] : right[i];
    return last;
  }

  // CHECK-LABEL: graph Unswitching::subjectVarying
  // CHECK: StoreElement
  // CHECK-NOT: StoreElement
  static void subjectVarying(int[] out, int[] left, int[] right) {
    for (int i = 0; i < out.length; i++) out[i] = i % 2 == 0 ? left[i] : right[i];
  }

  public static void main(String[] args) {
    int[] values = new int[20];
    for (int i = 0; i < 3000; i++) subjectEither(values, values, values, i % 2 == 0);
    for (int i = 0; i < 3000; i++) subjectVarying(values, values, values);
  }
}
