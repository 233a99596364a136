import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.Instrumentation;

/** Loads an agent into its own VM, as Mockito does. */
public class Attached {
  public static void agentmain(String argument, Instrumentation instrumentation) {
    System.out.println(argument + " " + instrumentation.isModifiableClass(String.class) + " "
        + instrumentation.isModifiableClass(int[].class) + " " + (instrumentation.getObjectSize(new long[100]) > 800));
  }

  public static void main(String[] args) throws Exception {
    VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
    try {
      self.loadAgent("missing.jar");
    } catch (Exception e) {
      System.out.println(e.getClass().getName());
    }
    self.loadAgent("agent.jar", "attached");
    self.detach();
  }
}
