/** Java source under construction, indented by its braces. */
final class Source {
  private final StringBuilder text = new StringBuilder();
  private int depth;

  /** Adds one line or several. */
  Source add(String lines) {
    lines.lines().forEach(line -> text.append(line.isEmpty() ? "" : "  ".repeat(depth)).append(line).append('\n'));
    return this;
  }

  Source add(String format, Object... arguments) {
    return add(format.formatted(arguments));
  }

  Source open(String format, Object... arguments) {
    add(format + " {", arguments);
    depth++;
    return this;
  }

  Source close() {
    depth--;
    return add("}");
  }

  static String block(String head, String body) {
    return head + " {\n" + body.indent(2) + "}\n";
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
