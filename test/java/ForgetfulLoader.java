import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;

/** JVMS 5.3.2: a loader is asked once for a name, even by the accessors that reflection generates. */
public class ForgetfulLoader extends ClassLoader {
  private static final String NAME = "ForgetfulLoader$Subject";

  private final byte[] bytes;

  public static class Subject {
    public static int one() {
      return 1;
    }
  }

  ForgetfulLoader() throws IOException {
    try (InputStream in = ForgetfulLoader.class.getResourceAsStream(NAME + ".class")) {
      bytes = in.readAllBytes();
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.equals(NAME) ? defineClass(name, bytes, 0, bytes.length) : super.loadClass(name, resolve);
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Method one = new ForgetfulLoader().loadClass(NAME).getMethod("one");
    int sum = 0;
    for (int i = 0; i < 50; i++) sum += (int) one.invoke(null);
    System.out.println(sum);
  }
}
