// flags: -Xmx64m -Dmarker=yes
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** What the platform's beans must say on any VM. */
public class ManagementBeans {
  static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

  static void show(String what, Object value) {
    System.out.println(what + ": " + value);
  }

  static void runtime() {
    RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    show("pid", runtime.getPid() == ProcessHandle.current().pid());
    show("arguments", runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-Dmarker=yes")));
    show("started", runtime.getStartTime() <= System.currentTimeMillis() && runtime.getUptime() > 0);
    show("classes", ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 300);
    HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    show("option", diagnostic.getVMOption("MaxHeapSize").getValue());
    show("origin", diagnostic.getVMOption("MaxRAMPercentage").getOrigin());
    try {
      diagnostic.getVMOption("NoSuchOption");
    } catch (IllegalArgumentException e) {
      show("unknown", e.getMessage());
    }
  }

  static void memory() {
    System.gc();
    MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    show("heap", heap.getUsed() > 0 && heap.getMax() <= 64 << 20);
    show("not heap", ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);
    show("peaks", ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(
        pool -> pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed() && pool.getMemoryManagerNames().length > 0));
    show("collected", ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream().anyMatch(
        collector -> collector.getCollectionCount() > 0 && collector.getLastGcInfo().getDuration() >= 0));
  }

  static void notifications() throws InterruptedException {
    BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
    for (Object collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector).addNotificationListener((news, unused) -> heard.add(news), null, null);
    }
    System.gc();
    Notification news = heard.take();
    var details = GarbageCollectionNotificationInfo.from((CompositeData) news.getUserData());
    show(news.getType(), details.getGcInfo().getId() > 0);
  }

  static Thread start(String name, Runnable body) {
    Thread thread = new Thread(body, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void meet(CountDownLatch latch) {
    latch.countDown();
    while (latch.getCount() > 0) Thread.yield();
  }

  static void deadlock() {
    show("no deadlock", threads.findDeadlockedThreads());
    Object monitor = new Object();
    ReentrantLock lock = new ReentrantLock();
    CountDownLatch latch = new CountDownLatch(2);
    Thread parked = start("parked", () -> {
      synchronized (monitor) {
        meet(latch);
        lock.lock();
      }
    });
    Thread blocked = start("blocked", () -> {
      lock.lock();
      meet(latch);
      synchronized (monitor) {}
    });
    while (parked.getState() != Thread.State.WAITING || blocked.getState() != Thread.State.BLOCKED) Thread.yield();

    show("of monitors", threads.findMonitorDeadlockedThreads());
    long[] ids = threads.findDeadlockedThreads();
    Arrays.sort(ids);
    for (ThreadInfo info : threads.getThreadInfo(ids, true, true)) {
      show(info.getThreadName(), List.of(info.getThreadState(), info.getLockInfo().getClassName(),
          info.getLockOwnerName(), info.getLockedMonitors().length, info.getLockedSynchronizers().length,
          info.getStackTrace()[0].getMethodName()));
    }
    show("depth", threads.getThreadInfo(parked.getId(), 2).getStackTrace().length);
    show("absent", threads.getThreadInfo(1 << 20));
    show("time", threads.getCurrentThreadCpuTime() > 0 && threads.getThreadUserTime(parked.getId()) >= 0);
    show("counts", threads.getThreadCount() > threads.getDaemonThreadCount() && threads.getPeakThreadCount() >= 3);
  }

  static void contention() throws InterruptedException {
    long self = Thread.currentThread().getId();
    show("measured", threads.isThreadContentionMonitoringEnabled());
    show("unmeasured", threads.getThreadInfo(self).getWaitedTime());
    threads.setThreadContentionMonitoringEnabled(true);
    Object monitor = new Object();
    synchronized (monitor) {
      Thread entrant = start("entrant", () -> {
        synchronized (monitor) {}
      });
      while (entrant.getState() != Thread.State.BLOCKED) Thread.yield();
      Thread.sleep(30);
      ThreadInfo info = threads.getThreadInfo(entrant.getId());
      show("still blocked", (info.getBlockedTime() >= 20) + " " + info.getWaitedTime());
    }
    show("has slept", threads.getThreadInfo(self).getWaitedTime() >= 20);
    threads.setThreadContentionMonitoringEnabled(false);
    threads.setThreadContentionMonitoringEnabled(true);
    show("afresh", threads.getThreadInfo(self).getWaitedTime());
  }

  /** A console reads every attribute. Those of optional features may say that they are unsupported. */
  static void readEverything() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    for (ObjectName name : server.queryNames(null, null)) {
      for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
        try {
          server.getAttribute(name, attribute.getName());
        } catch (RuntimeMBeanException e) {
          if (!(e.getCause() instanceof UnsupportedOperationException) || e.getMessage().contains("Thresher")) {
            show(name + " " + attribute.getName(), e);
          }
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    runtime();
    memory();
    notifications();
    deadlock();
    contention();
    readEverything();
  }
}
