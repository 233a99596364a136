// flags: -XX:+TieredCompilation -XX:+PrintCompilation -XX:SharkPrintGraph=none -XX:SharkDraftBacklog=0
public class Drafts {
  // CHECK: {{ 1 +}}Drafts::subjectHot (
  // CHECK-NEXT: {{ 3 +}}Drafts::subjectHot (
  // CHECK-NEXT: {{ 4 +}}Drafts::subjectHot (
  static int subjectHot(int x) {
    return x * 3;
  }

  // CHECK-NEXT: {{ 1 +}}Drafts::subjectWarm (
  // CHECK-NEXT: {{ 3 +}}Drafts::subjectWarm (
  static int subjectWarm(int x) {
    return x * 5;
  }

  // Each call does too much for a draft.
  // CHECK-NEXT: {{ 1 +}}Drafts::subjectLong (
  // CHECK-NEXT: {{ 4 +}}Drafts::subjectLong (
  static int subjectLong(int rounds) {
    int sum = 0;
    for (int i = 0; i < rounds; i++) {
      sum += (i * sum + 1) * (i ^ sum) * (i - sum) * (i | sum) * (i & sum) * (sum >> i) * (sum << i) * (sum >>> i);
      sum -= (i * sum + 2) * (i ^ sum) * (i - sum) * (i | sum) * (i & sum) * (sum >> i) * (sum << i) * (sum >>> i);
      sum ^= (i * sum + 3) * (i ^ sum) * (i - sum) * (i | sum) * (i & sum) * (sum >> i) * (sum << i) * (sum >>> i);
    }
    return sum;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 200_000; i++) subjectHot(i);
    for (int i = 0; i < 50_000; i++) subjectWarm(i);
    for (int i = 0; i < 400; i++) subjectLong(i < 300 ? i % 2 : 1000);
  }
}
