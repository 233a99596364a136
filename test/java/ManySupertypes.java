import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import support.Trace;

/** Type tests on classes that have more interfaces than slots for them. */
public class ManySupertypes {
  interface A {} interface B {} interface C {} interface D {} interface E {} interface F {} interface G {}
  interface H {} interface I {} interface J {} interface K {} interface L {} interface M {} interface N {}
  interface O {} interface P {} interface Q {} interface R {} interface S {} interface T {} interface U {}
  interface V {} interface W {} interface X {} interface Y {} interface Z {}
  interface Vowels extends A, E, I, O, U {}

  static int count(Object o) {
    return (o instanceof A ? 1 : 0) + (o instanceof K ? 2 : 0) + (o instanceof Z ? 4 : 0)
        + (o instanceof Vowels ? 8 : 0);
  }

  public static void main(String[] args) {
    List<Class<?>> all = new ArrayList<>(List.of(ManySupertypes.class.getDeclaredClasses()));
    all.sort((a, b) -> a.getName().compareTo(b.getName()));
    Random random = new Random(1);
    for (int size = 1; size <= all.size(); size++) {
      Collections.shuffle(all, random);
      Object object = Proxy.newProxyInstance(
          ManySupertypes.class.getClassLoader(), all.subList(0, size).toArray(Class<?>[]::new), (p, m, a) -> null);
      for (int round = 0; round < 10; round++) {
        for (Class<?> each : all) Trace.add(each.isInstance(object) ? count(object) : -1);
      }
    }
    Trace.print("subsets");
  }
}
