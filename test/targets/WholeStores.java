// flags: -Xbatch -XX:CompileThreshold=100 -XX:SharkCompileOnly=*::subject* -XX:SharkPrintAssembly=*

/** A store of only the bytes that change could leave a value that no thread wrote. */
public class WholeStores {
  long bits;
  long low;
  float real;

  // CHECK: WholeStores::subject
  // CHECK-NOT: {{(or|xor|and|mov)b[[:space:]]+\$}}
  void subject() {
    bits |= 1;
    low &= ~0xffL;
    real = -real;
  }

  public static void main(String[] args) {
    WholeStores fields = new WholeStores();
    for (int i = 0; i < 3000; i++) fields.subject();
  }
}
