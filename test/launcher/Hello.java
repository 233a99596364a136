public class Hello {
  public static void main(String[] args) {
    System.out.println(System.getProperty("greeting", "Hello"));
    for (String argument : args) System.out.println("[" + argument + "]");
  }
}
