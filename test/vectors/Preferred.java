// javac: --add-modules=jdk.incubator.vector
// flags: --add-modules=jdk.incubator.vector -ea -esa -Xbatch -XX:CompileThreshold=100 -XX:-TieredCompilation
// flags: -XX:SharkCompileOnly=*::subject*
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;

/** Prints the preferred size, what the bean tells a library, and a result that depends on that size. */
public class Preferred {
  static long subject(double x) {
    DoubleVector lanes = DoubleVector.broadcast(DoubleVector.SPECIES_PREFERRED, x);
    return Math.round(lanes.lanewise(VectorOperators.EXP).reduceLanes(VectorOperators.ADD));
  }

  public static void main(String[] args) {
    long lanes = 0;
    for (int i = 0; i < 300; i++) lanes = subject(0);
    System.out.println("lanes " + lanes);
    System.out.println("bytes " + DoubleVector.SPECIES_PREFERRED.vectorByteSize());
    HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    for (String name : new String[] {"MaxVectorSize", "EnableVectorSupport", "UseAVX", "UseFMA"}) {
      System.out.println(name + " " + bean.getVMOption(name).getValue());
    }
  }
}
