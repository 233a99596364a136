/** Start-up: the least that a program can do. */
public class StartBare {
  public static void main(String[] args) {
    System.out.println("Hello");
  }
}
