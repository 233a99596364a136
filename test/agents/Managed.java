import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import javax.management.ObjectName;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Manages its own VM through the JMX port that its argument gives. */
public class Managed {
  public static void main(String[] args) throws Exception {
    JMXServiceURL url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + args[0] + "/jmxrmi");
    try {
      JMXConnectorFactory.connect(url).close();
    } catch (SecurityException e) {
      System.out.println("a password is needed");
    }
    String[] credentials = {"operator", "secret"};
    try (var connector = JMXConnectorFactory.connect(url, Map.of("jmx.remote.credentials", credentials))) {
      var server = connector.getMBeanServerConnection();
      var diagnostics = ManagementFactory.getPlatformMXBean(server, HotSpotDiagnosticMXBean.class);
      diagnostics.setVMOption("HeapDumpOnOutOfMemoryError", "true");
      System.out.println(diagnostics.getVMOption("HeapDumpOnOutOfMemoryError"));
      try {
        diagnostics.setVMOption("MaxHeapSize", "1");
      } catch (IllegalArgumentException e) {
        System.out.println(e.getMessage());
      }
      String threads = (String) server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
          "threadPrint", new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
      System.out.println(threads.contains("Managed.main"));
    }
  }
}
