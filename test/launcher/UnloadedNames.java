import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;

/** Classes with names of their own come and go. The memory of the names goes with them, and shared names stay. */
public class UnloadedNames {
  static final String PADDING = "x".repeat(20_000);
  static final int BATCH = 50;

  static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  // A class with one static field, and constants that nothing uses.
  static Class<?> define(int number) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(0xCAFEBABE00000037L);
    String[] texts = {"p" + number + PADDING + "/Named", "java/lang/Object", fieldName(number), "I"};
    int unused = 8;
    out.writeShort(1 + texts.length + 2 + unused);
    for (int i = 0; i < texts.length + 2 + unused; i++) {
      boolean isClass = i == texts.length || i == texts.length + 1;
      out.write(isClass ? 7 : 1);
      if (isClass) out.writeShort(i - texts.length + 1);
      else out.writeUTF(i < texts.length ? texts[i] : number + " " + i + PADDING);
    }
    int[] rest = {Modifier.PUBLIC, 5, 6, 0, 1, Modifier.PUBLIC | Modifier.STATIC, 3, 4, 0, 0, 0};
    for (int each : rest) out.writeShort(each);
    return new Loader().define(bytes.toByteArray());
  }

  // Classes on both sides of a collection share it.
  static String fieldName(int number) {
    return "field" + number / (2 * BATCH);
  }

  static long churn(int from, int to) throws IOException, ReflectiveOperationException {
    long sum = 0;
    for (int number = from; number < to; number++) {
      Class<?> type = define(number);
      if (number % BATCH == 0) System.gc();
      sum += type.getField(fieldName(number)).getInt(null) + type.arrayType().getName().length();
    }
    return sum;
  }

  static long residentMegabytes() throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.replaceAll("(?s).*RssAnon:\\s*(\\d+).*", "$1")) >> 10;
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    System.out.println(churn(0, 200));
    long before = residentMegabytes();
    System.out.println(churn(200, 1200));
    long growth = residentMegabytes() - before;
    // The names take over 200 MB.
    if (growth > 120) throw new AssertionError("grew by " + growth + " MB");
  }
}
