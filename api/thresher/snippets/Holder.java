package thresher.snippets;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;

/**
 * The class file of a snippet: one static native method. A handle to that is an ordinary direct one, so all that the
 * library does with handles works, and the snippet is freed with its hidden class.
 */
final class Holder {
  private static final int JAVA_17 = 61;
  private static final int UTF8 = 1;
  private static final int CLASS = 7;

  private Holder() {}

  /** Without the characters that a method's name cannot have (JVMS 4.2.2), and those that a terminal acts on. */
  static String methodName(String snippet) {
    return snippet.replaceAll("[.;\\[/<>\\p{Cc}]", "_");
  }

  static byte[] classFile(String method, MethodType type) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(0xCAFEBABE);
      writeShorts(out, 0, JAVA_17, 7);
      String self = Holder.class.getPackageName().replace('.', '/') + "/Snippet";
      for (String text : new String[] {self, "java/lang/Object", method, type.toMethodDescriptorString()}) {
        out.writeByte(UTF8);
        out.writeUTF(text);
      }
      for (int name = 1; name <= 2; name++) {
        out.writeByte(CLASS);
        out.writeShort(name);
      }
      writeShorts(out, Modifier.FINAL, 5, 6, 0, 0); // the class and its superclass; no interfaces or fields
      writeShorts(out, 1, Modifier.STATIC | Modifier.NATIVE, 3, 4, 0); // one method, without attributes
      writeShorts(out, 0);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private static void writeShorts(DataOutputStream out, int... values) throws IOException {
    for (int value : values) out.writeShort(value);
  }
}
