import java.lang.invoke.MethodHandles;

/** The verifier must know the elements of a hidden class's own array, though no loader can find the class by name. */
public class HiddenArrays {
  static class Body {
    int value = 7;

    static {
      int first = new Body[] {new Body()}[0].value;
      System.out.println(first + " " + count(new Body[2]));
    }

    static int count(Object[] all) {
      return all.length;
    }
  }

  public static void main(String[] args) throws Exception {
    byte[] file = ClassLoader.getSystemResourceAsStream("HiddenArrays$Body.class").readAllBytes();
    MethodHandles.lookup().defineHiddenClass(file, true);
  }
}
