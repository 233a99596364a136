// packages: jython
// classpath: jython.jar
// flags: -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true -Dpython.import.site=false
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.util.PythonInterpreter;

/** Runs Python: classes, generators, dictionaries, exceptions, long integers and the standard library. */
public class Jython extends Application {
  private static final String SCRIPT = """
      import sys
      sys.dont_write_bytecode = True
      import collections, difflib, heapq, re, textwrap

      class Node(object):
          def __init__(self, weight, label, children=()):
              self.weight, self.label, self.children = weight, label, children

          def __lt__(self, other):
              return (self.weight, self.label) < (other.weight, other.label)

          def codes(self, prefix=''):
              if not self.children:
                  yield self.label, prefix
              for bit, child in enumerate(self.children):
                  for pair in child.codes(prefix + str(bit)):
                      yield pair

      def huffman(words):
          heap = [Node(n, word) for word, n in sorted(collections.Counter(words).items())]
          heapq.heapify(heap)
          while len(heap) > 1:
              a, b = heapq.heappop(heap), heapq.heappop(heap)
              heapq.heappush(heap, Node(a.weight + b.weight, min(a.label, b.label), (a, b)))
          return dict(heap[0].codes())

      def main(text):
          words = re.findall(r'\\w+', text)
          codes = huffman(words)
          bits = []
          for word in words:
              try:
                  bits.append(codes[word[:4]])
              except KeyError:
                  bits.append('0')
          before = textwrap.wrap(text, 40)
          after = [line.upper() if i % 7 == 0 else line for i, line in enumerate(before)]
          patch = '|'.join(difflib.unified_diff(before, after))
          return '%d %s' % (long(''.join(bits), 2) % 1000000007, patch)
      """;

  private final PythonInterpreter python = new PythonInterpreter();
  private final PyObject text = Py.newString(rng().words(input(1_500)));

  public Jython() {
    python.exec(SCRIPT);
  }

  @Override
  long run() {
    return mix(0, python.get("main").__call__(text).toString());
  }

  @Override
  void close() {
    python.close();
  }
}
