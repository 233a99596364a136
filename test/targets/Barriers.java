// The barriers that Java's memory model needs on weakly ordered processors, which an emulator on x86 cannot show to be
// missing. Each prefix of the checks is a target's name, and they hold for both tiers. Those that end in
// -inlined hold for optimised code.
//
// flags: -Xbatch -XX:CompileThreshold=100 -XX:SharkCompileOnly=Barriers::*
// flags: -XX:SharkPrintAssembly=Barriers::* --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
// javac: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import jdk.internal.misc.Unsafe;

public class Barriers {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  static final long FLAG = UNSAFE.objectFieldOffset(Barriers.class, "flag");

  int plain;
  volatile int flag;
  volatile int other;
  volatile long wide;
  volatile float real;
  Object shared;
  volatile Object announced;
  final int frozen;

  // CHECK-LABEL: Barriers::<init>":
  // arm64: mov [[VALUE:w[0-9]+]], #4321
  // arm64: str [[VALUE]], [x{{[0-9]+}}, #
  // arm64: dmb ish
  // armhf: movw [[VALUE:r[0-9]+]], #4321
  // armhf: str [[VALUE]], [r{{[0-9]+}}, #
  // armhf: dmb ish
  // ppc64el: li [[VALUE:[0-9]+]], 4321
  // ppc64el: stw [[VALUE]],
  // ppc64el: lwsync
  // riscv64: addi{{w?}} [[VALUE:[a-z0-9]+]], {{.*}}, 225
  // riscv64: sw [[VALUE]],
  // riscv64: fence rw, w
  Barriers() {
    frozen = 4321;
  }

  // CHECK-LABEL: Barriers::checkPlain":
  // CHECK-NOT: {{dmb|sync|ldar|stlr|fence}}
  int checkPlain(int value) {
    int old = plain;
    plain = value;
    return old;
  }

  // CHECK-LABEL: Barriers::checkVolatileLoad":
  // arm64: ldar
  // armhf: ldr
  // armhf: dmb ish{{$}}
  // ppc64el: {{^.}}sync
  // ppc64el: lwz
  // ppc64el: {{isync|lwsync}}
  // riscv64: fence rw, rw
  // riscv64: lw
  // riscv64: fence r, rw
  int checkVolatileLoad() {
    return flag;
  }

  // CHECK-LABEL: Barriers::checkVolatileStore":
  // arm64: stlr
  // armhf: dmb ish
  // armhf: str
  // armhf: dmb ish{{$}}
  // ppc64el: {{^.}}sync
  // ppc64el: stw
  // riscv64: fence rw, w
  // riscv64: sw
  void checkVolatileStore(int value) {
    flag = value;
  }

  // CHECK-LABEL: Barriers::checkVolatileFloat":
  // arm64-NOT: NZCV
  // arm64: stlr w
  // arm64: ldar w
  // armhf: dmb ish
  // ppc64el: {{^.}}sync
  // riscv64: fence rw, w
  // riscv64: sw
  // riscv64: fence rw, rw
  // riscv64: lw
  // riscv64: fence r, rw
  float checkVolatileFloat(float value) {
    real = value;
    return real;
  }

  // CHECK-LABEL: Barriers::checkStoreThenLoad":
  // arm64: stlr
  // arm64: ldar
  // armhf: dmb ish
  // armhf: str
  // armhf: dmb ish{{$}}
  // armhf: ldr
  // armhf: dmb ish{{$}}
  // ppc64el: {{^.}}sync
  // ppc64el: stw
  // ppc64el: {{^.}}sync
  // ppc64el: lwz
  // ppc64el: {{isync|lwsync}}
  // riscv64: fence rw, w
  // riscv64: sw
  // riscv64: fence rw, rw
  // riscv64: lw
  // riscv64: fence r, rw
  int checkStoreThenLoad(int value) {
    flag = value;
    return other;
  }

  // CHECK-LABEL: Barriers::checkVolatileLong":
  // arm64: ldar x
  // arm64: stlr x
  // armhf: ldrexd
  // armhf: dmb ish{{$}}
  // armhf: strexd
  // armhf: dmb ish{{$}}
  // ppc64el: {{^.}}sync
  // ppc64el: ld
  // ppc64el: {{isync|lwsync}}
  // ppc64el: {{^.}}sync
  // ppc64el: std
  // riscv64: fence rw, rw
  // riscv64: ld
  // riscv64: fence r, rw
  // riscv64: fence rw, w
  // riscv64: sd
  long checkVolatileLong(long value) {
    long old = wide;
    wide = value;
    return old;
  }

  // CHECK-LABEL: Barriers::checkArrayPublication":
  // arm64: str w{{[0-9]+}}, [x{{[0-9]+}}, #12]
  // arm64: dmb ish
  // arm64: str w{{[0-9]+}}, [x{{[0-9]+}}, #
  // arm64: strb
  // armhf: str {{r[0-9]+}}, [{{r[0-9]+}}, #12]
  // armhf: dmb ish
  // armhf: str
  // ppc64el: stw {{[0-9]+}}, 12(
  // ppc64el: lwsync
  // ppc64el: stw
  // ppc64el: stb
  // riscv64: sw {{[a-z0-9]+}}, 12(
  // riscv64: fence rw, w
  // riscv64: sw
  // riscv64: sb
  void checkArrayPublication() {
    shared = new int[3];
  }

  // CHECK-LABEL: Barriers::checkFinalPublication":
  // arm64-inlined: mov [[VALUE:w[0-9]+]], #4321
  // arm64-inlined: str [[VALUE]], [x{{[0-9]+}}, #
  // arm64-inlined-NOT: strb
  // arm64-inlined: dmb ish
  // arm64-inlined: str w{{[0-9]+}}, [x{{[0-9]+}}, #
  // arm64-inlined: strb
  // ppc64el-inlined: li [[VALUE:[0-9]+]], 4321
  // ppc64el-inlined: stw [[VALUE]],
  // ppc64el-inlined-NOT: stb
  // ppc64el-inlined: lwsync
  // ppc64el-inlined: stw
  // ppc64el-inlined: stb
  // riscv64-inlined: addi{{w?}} [[VALUE:[a-z0-9]+]], {{.*}}, 225
  // riscv64-inlined: sw [[VALUE]],
  // riscv64-inlined-NOT: sb
  // riscv64-inlined: fence rw, w
  // riscv64-inlined: sw
  // riscv64-inlined: sb
  // armhf-inlined: movw [[VALUE:r[0-9]+]], #4321
  // armhf-inlined: str [[VALUE]], [r{{[0-9]+}}, #
  // armhf-inlined: dmb ish
  // armhf-inlined: str
  void checkFinalPublication() {
    shared = new Barriers();
  }

  // A thread that finds the object by a race must not read a value from before a later volatile load of this one.
  // CHECK-LABEL: Barriers::checkVolatileBeforePublication":
  // armhf: movw [[VALUE:r[0-9]+]], #8765
  // armhf: str [[VALUE]], [r{{[0-9]+}}
  // armhf-NOT: str
  // armhf: dmb ish{{$}}
  void checkVolatileBeforePublication() {
    Barriers made = new Barriers();
    made.flag = 8765;
    shared = made;
  }

  // The collector's barrier needs no fence, as long as the thread cannot stop, in a call, before it marks the card.
  // CHECK-LABEL: Barriers::checkCardMark":
  // arm64: str w{{[0-9]+}}, [x{{[0-9]+}}, #
  // arm64-NOT: {{dmb|blr}}
  // arm64: strb
  // ppc64el: stw
  // ppc64el-NOT: {{sync|bctrl}}
  // ppc64el: stb
  // riscv64: sw
  // riscv64-NOT: {{fence|jalr}}
  // riscv64: sb
  void checkCardMark(Object value) {
    shared = value;
  }

  // CHECK-LABEL: Barriers::checkVolatileCardMark":
  // arm64: stlr w
  // arm64-NOT: blr
  // arm64: strb
  // ppc64el: {{^.}}sync
  // ppc64el: stw
  // ppc64el-NOT: bctrl
  // ppc64el: stb
  // riscv64: fence rw, w
  // riscv64: sw
  // riscv64-NOT: jalr
  // riscv64: sb
  void checkVolatileCardMark(Object value) {
    announced = value;
  }

  // A biased lock needs none. A shared one is released behind a branch. Then come the entry and the exit that compare
  // and swap. Quick code has the same, in another order.
  // CHECK-LABEL: Barriers::checkLock":
  // arm64-inlined-NOT: dmb
  // arm64-inlined: cmp {{.*}}, #260
  // arm64-inlined: dmb ish{{$}}
  // arm64-inlined: str w
  // arm64-inlined: ldaxr
  // arm64-inlined: stlxr
  // armhf-inlined-NOT: dmb
  // armhf-inlined: cmp {{.*}}, #260
  // armhf-inlined: dmb ish{{$}}
  // armhf-inlined: str{{[^e]}}
  // armhf-inlined: strex
  // armhf-inlined: dmb ish{{$}}
  // armhf-inlined: dmb ish{{$}}
  // armhf-inlined: strex
  // ppc64el-inlined-NOT: sync
  // ppc64el-inlined: cmp{{.*}}, 260
  // ppc64el-inlined: lwsync
  // ppc64el-inlined: stw{{[^c]}}
  // ppc64el-inlined: stwcx.
  // ppc64el-inlined: {{isync|lwsync}}
  // ppc64el-inlined: lwsync
  // ppc64el-inlined: stwcx.
  // riscv64-inlined-NOT: fence
  // riscv64-inlined: li {{.*}}, 260
  // riscv64-inlined: fence rw, w
  // riscv64-inlined: sw {{[a-z0-9]+}}, 4(
  // riscv64-inlined: lr.w.aq
  // riscv64-inlined: sc.w.rl
  void checkLock(int value) {
    synchronized (this) {
      plain = value;
    }
  }

  // CHECK-LABEL: Barriers::checkCompareAndSet":
  // arm64: ldaxr
  // arm64: stlxr
  // armhf: dmb ish
  // armhf: strex
  // armhf: dmb ish{{$}}
  // ppc64el-NOT: lwarx
  // ppc64el: {{^.}}sync
  // ppc64el: lwarx
  // ppc64el: stwcx.
  // ppc64el: {{isync|lwsync}}
  // riscv64: lr.w.aqrl
  // riscv64: sc.w.rl
  boolean checkCompareAndSet(int expected, int value) {
    return UNSAFE.compareAndSetInt(this, FLAG, expected, value);
  }

  public static void main(String[] arguments) {
    for (int round = 0; round < 150; round++) {
      Barriers subject = new Barriers();
      subject.checkPlain(round);
      subject.checkVolatileLoad();
      subject.checkVolatileStore(round);
      subject.checkVolatileFloat(round);
      subject.checkStoreThenLoad(round);
      subject.checkVolatileLong(round);
      subject.checkArrayPublication();
      subject.checkFinalPublication();
      subject.checkVolatileBeforePublication();
      subject.checkCardMark(arguments);
      subject.checkVolatileCardMark(arguments);
      subject.checkLock(round);
      subject.checkCompareAndSet(round, 1);
    }
  }
}
