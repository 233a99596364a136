// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Assembler.X;
import static support.Assembler.Y;

import jdk.internal.org.objectweb.asm.Label;
import support.Assembler;

/** JVMS 2.11.10: a method leaves no monitor held, and leaves none that its caller has entered. */
public class UnstructuredLocking {
  static final String LOCK = "lock";

  static void tryEach(String name, Assembler assembler) throws ReflectiveOperationException {
    Assembler.Code code = assembler.load();
    String last = "";
    for (int i = 0; i < 1200; i++) {
      String outcome;
      synchronized (i % 2 == 0 ? LOCK : name) {
        try {
          outcome = "gives " + code.run(i < 1000 ? 1 : i % 3, i < 1100 ? 1 : 0);
        } catch (RuntimeException e) {
          outcome = e.getClass().getName();
        }
        outcome += ", " + (Thread.holdsLock(LOCK) == (i % 2 == 0));
      }
      if (i < 2 || i % 100 < 6 && i >= 1000 && !outcome.equals(last)) System.out.println(name + " " + outcome);
      last = outcome;
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    tryEach("returns", new Assembler(V1_5).push(LOCK).op(MONITORENTER, LCONST_1, LRETURN));
    tryEach("exits", new Assembler(V1_5).push(LOCK).op(MONITOREXIT, LCONST_1, LRETURN));
    tryEach("throws", new Assembler(V1_5).push(LOCK).op(MONITORENTER).local(ILOAD, X).local(ILOAD, Y).op(IDIV, I2L)
        .push(LOCK).op(MONITOREXIT, LRETURN));

    // It enters x times, and leaves once.
    Label loop = new Label();
    Label done = new Label();
    tryEach("loops", new Assembler(V1_5).at(loop).local(ILOAD, X).jump(IFLE, done).push(LOCK).op(MONITORENTER)
        .increment(X, -1).jump(GOTO, loop).at(done).push(LOCK).op(MONITOREXIT, LCONST_1, LRETURN));
  }
}
