// since: 21
// flags: -XX:SharkCompileOnly=*::downcall*
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

// CHECK-LABEL: graph java.lang.invoke.MethodHandle::downcall/fi
// CHECK: CallForeign
public class DirectDowncall {
  public static void main(String[] args) throws Throwable {
    Linker linker = Linker.nativeLinker();
    MethodHandle abs =
        linker.downcallHandle(linker.defaultLookup().find("abs").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    for (int i = 0; i < 3000; i++) {
      if ((int) abs.invokeExact(-i) != i) throw new AssertionError(i);
    }
  }
}
