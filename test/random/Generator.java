import java.util.ArrayList;
import java.util.List;

/**
 * Usage: Generator CLASS-NAME SEED. Prints a random Java program that is deterministic and ends soon.
 *
 * <p>Every loop has a small bound that its body cannot change, and a method calls only earlier ones, within a budget,
 * or itself to a small depth. The program runs tamely at first, so that Shark compiles it for the paths that it has
 * seen. Then the field `wild` opens the other paths, with nulls, short arrays and new receiver classes.
 */
public class Generator {
  private static final int METHODS = 24;
  private static final int IDIOMS = 6;
  private static final String PRELUDE = """
      import support.Edges;
      import support.Trace;

      public class %s {
        static class Node implements Cloneable {
          int i; long l; float f; double d; byte b; char c; short s; volatile int v;
          Node next = this;
          Node(int i, long l) { this.i = i; this.l = l; }
          int apply(int x) { return x + i; }
          Node copy() { try { return (Node) clone(); } catch (CloneNotSupportedException e) { throw new Error(e); } }
          int i() { return i; } long l() { return l; } float f() { return f; } double d() { return d; }
          byte b() { return b; } char c() { return c; } short s() { return s; } Node next() { return next; }
        }
        record Pair(int i, Node node) {}
        static class Twice extends Node {
          Twice(int i) { super(i, 2); }
          int apply(int x) { return x * 2 - b++; }
        }
        static final class Divide extends Twice {
          Divide(int i) { super(i); }
          int apply(int x) { return i / (x & 7); }
        }

        static boolean wild;
        static int si; static long sl; static float sf; static double sd;
        static Node escaped = new Node(1, 2);
        static Pair pair;
        static final byte[] BYTES = new byte[16];
        static final char[] CHARS = new char[16];
        static final short[] SHORTS = new short[16];
        static final long[] LONGS = new long[16];
        static final float[] FLOATS = new float[16];
        static final double[] DOUBLES = new double[16];
        static final String[] WORDS = {"", "a", "b", "abcd", "abcde", "abcdefgh", "abcdefgx", "abcdefghi", "abcdefghx",
            "xbcdefghi", "abcdefghijklmnop", "abcdefghijklmnox", "abcdefghijklmnopq", "abcdefghijklmnopx",
            "a\\0", "b\\0"};
        static final String[] COPIES = new String[16];
        static {
          for (int i = 0; i < 16; i++) COPIES[i] = new String(WORDS[i].toCharArray());
        }

        static void run(int method, int round) {
          wild = round >= 250 && round %% 3 != 0;
          int[] array = wild && round %% 31 == 0 ? null : new int[wild ? 9 + round %% 11 : 16];
          for (int i = 0; array != null && i < array.length; i++) array[i] = round * 7 - i * i;
          Node node = !wild ? new Node(round, -round) : round %% 2 == 0 ? new Twice(round) : new Divide(round);
          if (wild && round %% 17 == 0) node.next = null;
          int i = wild ? Edges.INTS[round %% Edges.INTS.length] : round;
          long l = wild ? Edges.LONGS[round %% Edges.LONGS.length] : round * 1001L;
          double d = wild ? Edges.DOUBLES[round %% Edges.DOUBLES.length] : round / 8.0;
          pair = new Pair(round, node);
          try {
            Trace.add(call(method, i, l, d, array, node));
          } catch (RuntimeException e) {
            Trace.add(e.getClass().getName());
          }
          if (array != null) Trace.add(array);
          Trace.add(node.i + node.l + node.b + node.c + node.s + node.v + escaped.i + escaped.l + si + sl);
          Trace.add(node.f); Trace.add(node.d); Trace.add(sf); Trace.add(sd);
          for (int k = round & 3; k < 16; k += 4) {
            Trace.add(BYTES[k] + CHARS[k] + SHORTS[k] + LONGS[k]); Trace.add(FLOATS[k]); Trace.add(DOUBLES[k]);
            // NaN and infinity would otherwise spread, and hide every later result.
            FLOATS[k] = k - round / 4f; DOUBLES[k] = k * 0.3 + round;
          }
          sf = round; sd = -round; escaped = new Node(round, 3);
        }

        public static void main(String[] args) {
          for (int method = 0; method < %d; method++) {
            for (int round = 0; round < 600; round++) run(method, round);
            Trace.print("m" + method);
          }
        }
      """;

  public static void main(String[] args) {
    System.out.print(program(args[0], Long.parseLong(args[1])));
  }

  static String program(String name, long seed) {
    Dice dice = new Dice(seed);
    StringBuilder out = new StringBuilder(PRELUDE.formatted(name, METHODS + IDIOMS));
    List<Integer> costs = new ArrayList<>();
    for (int method = 0; method < METHODS; method++) costs.add(new Statements(dice, costs, out).method("m" + method));
    for (int idiom = 0; idiom < IDIOMS; idiom++) new Idioms(dice, out).method("m" + (METHODS + idiom));

    out.append("\n  static long call(int method, int i, long l, double d, int[] array, Node node) {\n");
    out.append("    switch (method) {\n");
    for (int method = 0; method < METHODS + IDIOMS; method++) {
      out.append("      case %d: return m%d(i, l, d, array, node);\n".formatted(method, method));
    }
    return out.append("      default: throw new AssertionError(method);\n    }\n  }\n}\n").toString();
  }
}
