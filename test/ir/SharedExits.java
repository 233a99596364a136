// flags: -XX:SharkPrintGraph=none -XX:SharkPrintLLVM=*
public class SharedExits {
  static int first;
  static int second;
  static int third;

  // Each of the three exits needs the longs, and one piece of code stores them.
  // CHECK: define {{.*}}SharedExits::subjectPruned
  // CHECK-COUNT-2: store i64 %{{[0-9]+}}, ptr %{{[0-9]+}},
  // CHECK-NOT: store i64 %{{[0-9]+}}, ptr %{{[0-9]+}},
  static long subjectPruned(int x, long a, long b) {
    first++;
    if (x == -1) return a - b;
    second++;
    if (first == -2) return a * b;
    third++;
    if (second == -3) return a ^ b;
    return a + b;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectPruned(i, i, i);
  }
}
