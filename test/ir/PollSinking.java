// off: -XX:-SinkPolls
public class PollSinking {
  static class Link {
    Link next;
  }

  // CHECK-LABEL: graph PollSinking::subject
  // CHECK-NOT: {{ Poll( |$)}}
  // CHECK: Branch
  // CHECK: {{ Poll( |$)}}
  // OFF-LABEL: graph PollSinking::subject
  // OFF: {{ Poll( |$)}}
  // OFF: Branch
  static int subject(Link first) {
    int length = 0;
    for (Link each = first; each != null; each = each.next) length++;
    return length;
  }

  public static void main(String[] args) {
    Link first = new Link();
    first.next = new Link();
    for (int i = 0; i < 3000; i++) subject(first);
  }
}
