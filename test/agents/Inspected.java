/** Asks its native agent about its threads, locks and heap. */
public class Inspected {
  static final class Node {
    Node next;
  }

  static Node list;

  static native void describeThread(Thread thread);

  static native void describeHeap(Class<?> type, Object tagged);

  static native int countEvents();

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 100; i++) {
      Node node = new Node();
      node.next = list;
      list = node;
    }
    describeHeap(Node.class, list.next);
    Thread blocked = new Thread("blocked") {
      @Override
      public void run() {
        synchronized (list.next) {
          synchronized (list) {
            list.next = null;
          }
        }
      }
    };
    synchronized (list) {
      blocked.start();
      while (countEvents() == 0 || blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
      describeThread(blocked);
    }
    blocked.join();
  }
}
