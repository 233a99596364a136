// flags: -Xmx128m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Thresholds, the causes of collections, and allocation by thread, as any collector must report them. */
public class MemoryPools {
  static final int MEGABYTE = 1 << 20;
  static Object held;

  static void listen(Object bean, BlockingQueue<Notification> heard) {
    ((NotificationEmitter) bean).addNotificationListener((news, unused) -> heard.add(news), null, null);
  }

  static void thresholds() throws InterruptedException {
    MemoryPoolMXBean tenured = ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
    BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
    listen(ManagementFactory.getMemoryMXBean(), heard);
    tenured.setCollectionUsageThreshold(30 * MEGABYTE);
    System.gc();
    System.out.println("below: " + tenured.isCollectionUsageThresholdExceeded());
    held = new byte[40 * MEGABYTE];
    System.gc();
    System.out.println(heard.take().getType() + ": " + tenured.isCollectionUsageThresholdExceeded());
    tenured.setCollectionUsageThreshold(0);

    tenured.setUsageThreshold(30 * MEGABYTE);
    System.gc();
    Notification news = heard.take();
    while (!news.getType().equals(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED)) news = heard.take();
    MemoryNotificationInfo details = MemoryNotificationInfo.from((CompositeData) news.getUserData());
    System.out.println(details.getPoolName().equals(tenured.getName()) + " " + details.getCount() + " "
        + (details.getUsage().getUsed() >= 40 * MEGABYTE));
    tenured.setUsageThreshold(0);
  }

  static void causes() throws InterruptedException {
    BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
    for (Object collector : ManagementFactory.getGarbageCollectorMXBeans()) listen(collector, heard);
    System.gc();
    GarbageCollectionNotificationInfo details;
    do {
      details = GarbageCollectionNotificationInfo.from((CompositeData) heard.take().getUserData());
    } while (!details.getGcCause().equals("System.gc()"));
    System.out.println(details.getGcAction());
  }

  static void allocation() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    for (int length : new int[] {400, 100_000}) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 20_000_000 / length; i++) held = new byte[length];
      System.out.println(Math.round((threads.getCurrentThreadAllocatedBytes() - before) / 2e6) * 2 + " MB");
    }
  }

  public static void main(String[] args) throws InterruptedException {
    thresholds();
    causes();
    allocation();
  }
}
