import support.Trace;

/** A cast in an inlined method keeps its check when the call that feeds it is not inlined. */
public class CastsInInlinedMethods {
  interface Source {
    Object next();
  }

  static final class Holder implements Source {
    Object value;

    @Override
    public Object next() {
      return value;
    }
  }

  static String text(Source source) {
    return (String) source.next();
  }

  static int[] numbers(Source source) {
    return (int[]) source.next();
  }

  static int lengthOfText(Source source) {
    return text(source).length();
  }

  static int firstNumber(Source source) {
    return numbers(source)[0];
  }

  static void run(String section, Object tame, java.util.function.ToIntFunction<Source> subject) {
    Holder holder = new Holder();
    holder.value = tame;
    Source[] sources = {() -> tame, () -> tame, () -> tame, () -> tame, holder};
    for (int i = 0; i < 3000; i++) Trace.add(subject.applyAsInt(sources[i % sources.length]));
    for (Object wrong : new Object[] {new Object[] {new byte[77], new byte[77]}, new long[] {-1}, null}) {
      holder.value = wrong;
      try {
        Trace.add(subject.applyAsInt(holder));
      } catch (ClassCastException | NullPointerException e) {
        Trace.add(e);
      }
    }
    Trace.print(section);
  }

  public static void main(String[] args) {
    run("text", "four", CastsInInlinedMethods::lengthOfText);
    run("numbers", new int[] {7}, CastsInInlinedMethods::firstNumber);
  }
}
