/** Interface calls on many receiver classes, and virtual calls on one or two: an expression tree's evaluator. */
public class Dispatch extends Benchmark {
  interface Node {
    int evaluate(Scope scope);
  }

  static class Scope {
    int value;

    int read() {
      return value;
    }
  }

  static final class Negated extends Scope {
    @Override
    int read() {
      return -value;
    }
  }

  private int state = 7;
  private final Node tree = build(9);

  private Node build(int depth) {
    int choice = state = next(state);
    if (depth == 0) return choice < 0 ? Scope::read : scope -> choice;
    Node left = build(depth - 1);
    Node right = build(depth - 1);
    return switch (choice >>> 30) {
      case 0 -> scope -> left.evaluate(scope) + right.evaluate(scope);
      case 1 -> scope -> left.evaluate(scope) - right.evaluate(scope);
      case 2 -> scope -> left.evaluate(scope) ^ right.evaluate(scope);
      default -> scope -> left.evaluate(scope) * (right.evaluate(scope) | 1);
    };
  }

  @Override
  long run() {
    long checksum = 0;
    for (int i = 0; i < 600; i++) {
      Scope scope = i % 4 == 0 ? new Negated() : new Scope();
      scope.value = i;
      checksum = checksum * 31 + tree.evaluate(scope);
    }
    return checksum;
  }
}
