// packages: librhino-java
// classpath: js.jar
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.Scriptable;

/** Runs one JavaScript program twice: compiled to JVM classes, and in Rhino's own interpreter. */
public class Rhino extends Application {
  private static final String SCRIPT = """
      function Trie() { this.children = {}; this.count = 0; }
      Trie.prototype.add = function (word) {
        var node = this;
        for (var i = 0; i < word.length; i++) {
          var letter = word.charAt(i);
          node = node.children[letter] || (node.children[letter] = new Trie());
        }
        node.count++;
      };
      Trie.prototype.walk = function (prefix, visit) {
        if (this.count) visit(prefix, this.count);
        Object.keys(this.children).sort().forEach(function (letter) {
          this.children[letter].walk(prefix + letter, visit);
        }, this);
      };
      function distance(a, b) {
        var row = [];
        for (var j = 0; j <= b.length; j++) row.push(j);
        for (var i = 1; i <= a.length; i++) {
          var next = [i];
          for (j = 1; j <= b.length; j++) {
            next[j] = Math.min(row[j] + 1, next[j - 1] + 1, row[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
          }
          row = next;
        }
        return row[b.length];
      }
      function main(text) {
        var trie = new Trie(), entries = [];
        text.match(/[a-z]+/g).forEach(function (word) { trie.add(word); });
        trie.walk('', function (word, count) {
          entries.push({word: word, count: count, distance: distance(word, 'tamale')});
        });
        return JSON.parse(JSON.stringify(entries))
          .filter(function (e) { return e.distance < 6; })
          .map(function (e) { return e.word.replace(/[aeiou]/g, '_') + e.count * e.distance; })
          .join();
      }
      """;

  private final Context context = Context.enter();
  private final Function compiled = load(9);
  private final Function interpreted = load(-1);
  private final Object[] arguments = {rng().words(input(400))};

  private Function load(int optimizationLevel) {
    context.setOptimizationLevel(optimizationLevel);
    Scriptable scope = context.initStandardObjects();
    context.evaluateString(scope, SCRIPT, "main.js", 1, null);
    return (Function) scope.get("main", scope);
  }

  @Override
  long run() {
    return mix(mix(0, call(compiled)), call(interpreted));
  }

  private String call(Function main) {
    return Context.toString(main.call(context, main.getParentScope(), main.getParentScope(), arguments));
  }

  @Override
  void close() {
    Context.exit();
  }
}
