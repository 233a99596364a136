import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** Its own agent. It gives a class a version that writes a static final, which compiled code has folded by then. */
public class LateWrite {
  static Instrumentation instrumentation;

  static class Folded {
    static final int VALUE = Integer.parseInt("1");
    static int other;

    static int plusValue(int x) {
      return x + VALUE;
    }

    static void set(int x) {
      other = x;
    }
  }

  public static void premain(String argument, Instrumentation given) {
    instrumentation = given;
    given.addTransformer(new ClassFileTransformer() {
      /** Only the class files of Java 8 and earlier may write a final late. */
      @Override
      public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file) {
        return "LateWrite$Folded".equals(name) ? ByteBuffer.wrap(file.clone()).putShort(6, (short) 52).array() : null;
      }
    });
  }

  static int indexOf(byte[] file, int first, int second, int afterOperand) {
    for (int at = 0; ; at++) {
      if (file[at] == (byte) first && file[at + 1] == (byte) second && file[at + 4] == (byte) afterOperand) return at;
    }
  }

  static byte[] writingTheFinal(byte[] original) {
    ByteBuffer file = ByteBuffer.wrap(original.clone());
    int read = indexOf(original, 0x1a, 0xb2, 0x60); // iload_0, getstatic, iadd
    int write = indexOf(original, 0x1a, 0xb3, 0xb1); // iload_0, putstatic, return
    return file.putShort(write + 2, file.getShort(read + 2)).array();
  }

  static int sum() {
    int sum = 0;
    for (int i = 0; i < 1_000; i++) sum = Folded.plusValue(sum);
    return sum;
  }

  static int hotSum() {
    for (int i = 0; i < 3_000; i++) sum();
    return sum();
  }

  public static void main(String[] args) throws Exception {
    byte[] original = ClassLoader.getSystemResourceAsStream("LateWrite$Folded.class").readAllBytes();
    System.out.println(hotSum());
    instrumentation.redefineClasses(new ClassDefinition(Folded.class, writingTheFinal(original)));
    for (int value = 2; value < 4; value++) {
      Folded.set(value);
      System.out.println(hotSum());
    }
  }
}
