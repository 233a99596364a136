// off: -XX:-InlineByBenefit
public class CallRanking {
  static int mix(int x) {
    x = (x ^ x >>> 3) * 11 + (x ^ x >>> 5) * 13 + (x ^ x >>> 7) * 17 + (x ^ x >>> 9) * 19;
    x = (x ^ x >>> 4) * 21 + (x ^ x >>> 6) * 23 + (x ^ x >>> 8) * 27 + (x ^ x >>> 10) * 29;
    return (x ^ x >>> 2) * 31 + (x ^ x >>> 11) * 33 + (x ^ x >>> 12) * 37 + (x ^ x >>> 13) * 39;
  }

  static int mixOften(int x) {
    return mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(x))))))))));
  }

  static int step(int x) {
    return (x ^ x >>> 14) * 777 + (x ^ x >>> 15) * 779;
  }

  // The calls before the loop would take up the whole budget.
  // CHECK-LABEL: graph CallRanking::subjectLateLoop
  // CHECK: Call <CallRanking::mix
  // CHECK-NOT: Call <CallRanking::step>
  // CHECK: Multiply {{.*}} 777
  // OFF-LABEL: graph CallRanking::subjectLateLoop
  // OFF: Call <CallRanking::step>
  static int subjectLateLoop(int x) {
    x = mixOften(mixOften(mixOften(mixOften(mixOften(mixOften(mixOften(mixOften(x))))))));
    for (int i = 0; i < 20; i++) x = step(x);
    return x;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectLateLoop(i);
  }
}
