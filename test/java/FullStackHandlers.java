// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// flags: -Xbatch -XX:-TieredCompilation -XX:SharkCompileOnly=*::subject*
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * Compiled code takes a new path where the interpreter's stack has no room for its frames. Whether or not
 * StackOverflowError comes, every finally block runs, with its calls, and every monitor is released.
 */
public class FullStackHandlers {
  static final int HOT = 40000;
  static final Object LOCK = new Object();
  static int open;
  static int unwound;
  static long sum;

  /** Each method of this class is given a very deep operand stack. */
  static final class Wide {
    static void probe() {}

    static void subjectAlone(boolean rare) {
      synchronized (LOCK) {
        count(1);
        try {
          if (rare) collect();
        } finally {
          count(-1);
        }
      }
    }

    static synchronized void subjectInlining(boolean rare) {
      count(1);
      try {
        subjectAlone(rare);
      } finally {
        count(-1);
      }
    }

    /** It is called once. In its last round it leaves compiled code, and then throws. */
    static synchronized void subjectLooping() {
      synchronized (LOCK) {
        count(1);
        try {
          for (int i = HOT; ; i--) sum += divide(i);
        } finally {
          count(-1);
        }
      }
    }

    static int divide(int i) {
      if (i == 0) collect();
      return HOT / i;
    }
  }

  static void count(int step) {
    open += step;
  }

  static void collect() {
    System.gc();
  }

  static void widen() throws Exception {
    ClassWriter writer = new ClassWriter(0);
    try (InputStream in = FullStackHandlers.class.getResourceAsStream("FullStackHandlers$Wide.class")) {
      new ClassReader(in.readAllBytes()).accept(new ClassVisitor(Opcodes.ASM8, writer) {
        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
          return new MethodVisitor(Opcodes.ASM8, super.visitMethod(access, name, type, signature, thrown)) {
            @Override
            public void visitMaxs(int operands, int locals) {
              super.visitMaxs(name.equals("probe") ? 6200 : 6000, locals);
            }
          };
        }
      }, 0);
    }
    MethodHandles.lookup().defineClass(writer.toByteArray());
  }

  /** Runs the subject near the end of the stack. A loop starts in the interpreter, and so needs room for that. */
  static void dive(int subject) {
    try {
      dive(subject);
    } catch (StackOverflowError overflow) {
      if (unwound++ < 10) throw overflow;
      if (subject == 2) Wide.probe();
      try {
        if (subject == 0) Wide.subjectAlone(true);
        if (subject == 1) Wide.subjectInlining(true);
        if (subject == 2) Wide.subjectLooping();
      } catch (StackOverflowError | ArithmeticException e) {
        sum = 0;
      }
    }
  }

  public static void main(String[] args) throws Exception {
    widen();
    collect();
    // No class is left to be resolved at the end of the stack.
    System.out.println(StackOverflowError.class + " " + new ArithmeticException());
    for (int i = 0; i < HOT; i++) Wide.subjectInlining(false);
    for (int subject = 0; subject < 3; subject++) {
      unwound = 0;
      dive(subject);
      System.out.println(open + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Wide.class));
    }
  }
}
