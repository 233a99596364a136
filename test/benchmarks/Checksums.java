// flags: -XX:+EnableCodeSnippets
/** Prints each benchmark's checksum, as a test: a benchmark that breaks is found without measuring anything. */
public class Checksums {
  public static void main(String[] args) throws Exception {
    Benchmark[] benchmarks = {
      new Allocation(), new Containers(), new Dispatch(), new Exceptions(), new Floats(), new Locks(), new Logic(),
      new Loops(), new Methods(), new Natives(), new Sieve(), new SnippetCall(), new SnippetHash(), new Strings(),
    };
    for (Benchmark benchmark : benchmarks) System.out.println(benchmark.getClass().getName() + " " + benchmark.run());
  }
}
