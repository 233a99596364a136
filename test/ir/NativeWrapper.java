// flags: -XX:SharkCompileOnly=java.lang.StrictMath::sin
public class NativeWrapper {
  // CHECK-LABEL: graph java.lang.StrictMath::sin
  // CHECK: CallNative {{.*}} resultType=D
  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) StrictMath.sin(i);
  }
}
