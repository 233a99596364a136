// flags: -XX:SharkPrintLLVM=*
// off: -XX:-UnrollLoops
public class Unrolling {
  // CHECK-LABEL: define {{.*}}Unrolling::subject
  // CHECK-NOT: phi
  // CHECK-COUNT-4: lshr i32
  // OFF-LABEL: define {{.*}}Unrolling::subject
  // OFF: phi
  static int subject(int x) {
    for (int i = 0; i < 4; i++) x = x * 41 ^ x >>> 3;
    return x;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subject(i);
  }
}
