// flags: -ea:StackInspection$Checked -da
import java.io.FilePermission;
import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandles;
import java.security.*;
import java.util.*;
import java.util.concurrent.Callable;
import javax.security.auth.Subject;

/** StackWalker, callers, and the access controller's view of the stack. */
@SuppressWarnings("removal")
public class StackInspection {
  static class Checked {}

  static class Context extends SecurityManager {
    List<Class<?>> classes() {
      return List.of(getClassContext());
    }
  }

  static class Callee {
    static Class<?> caller() {
      return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }
  }

  static Object below(int depth, Callable<Object> body) throws Exception {
    return depth == 0 ? body.call() : below(depth - 1, body);
  }

  static String check() {
    try {
      AccessController.checkPermission(new FilePermission("/", "write"));
      return "granted";
    } catch (AccessControlException e) {
      return "denied";
    }
  }

  public static void main(String[] args) throws Exception {
    System.out.println(below(2, () -> StackWalker.getInstance().walk(frames -> frames.toList())));
    System.out.println(below(500, () -> StackWalker.getInstance().walk(frames -> frames.count())));
    StackWalker withClasses = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);
    System.out.println(withClasses.walk(frames -> frames.findFirst().get().getDescriptor()).toString());
    System.out.println(Callee.class.getDeclaredMethod("caller").invoke(null));
    System.out.println(((MethodHandles.Lookup) MethodHandles.class.getMethod("lookup").invoke(null)).lookupClass());
    System.out.println(new Context().classes());
    System.out.println(Checked.class.desiredAssertionStatus() + " " + Callee.class.desiredAssertionStatus());

    // From then on there is no access controller.
    if (Runtime.version().feature() >= 24) return;
    Subject subject = new Subject();
    PrivilegedAction<Subject> current = () -> Subject.getSubject(AccessController.getContext());
    int found = 0;
    for (int i = 0; i < 5000; i++) {
      if (Subject.doAs(subject, current) == subject && current.run() == null) found++;
    }
    System.out.println(found);

    System.out.println(check());
    Policy.setPolicy(new Policy() {
      @Override
      public boolean implies(ProtectionDomain domain, Permission permission) {
        return domain == StackInspection.class.getProtectionDomain();
      }
    });
    ProtectionDomain[] strangers = {new ProtectionDomain(null, null)};
    AccessControlContext powerless = new AccessControlContext(strangers);
    PrivilegedAction<String> plain = StackInspection::check;
    PrivilegedAction<String> nested = () -> AccessController.doPrivileged(plain);
    System.out.println(check());
    System.out.println(AccessController.doPrivileged(plain, powerless));
    System.out.println(AccessController.doPrivileged(nested, powerless));
  }
}
