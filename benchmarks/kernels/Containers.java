import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The collections of java.util, with boxed keys, iterators and a sort. */
public class Containers extends Benchmark {
  @Override
  long run() {
    Map<Integer, Integer> counts = new HashMap<>();
    ArrayDeque<Integer> window = new ArrayDeque<>();
    for (int i = 0, state = 1; i < 40_000; i++) {
      state = next(state);
      window.addLast(state >>> 19);
      counts.merge(window.getLast(), 1, Integer::sum);
      if (window.size() > 100 && window.removeFirst() % 16 == 0) counts.remove(window.getFirst());
    }
    List<Map.Entry<Integer, Integer>> entries = new ArrayList<>(new TreeMap<>(counts).entrySet());
    entries.sort(Map.Entry.comparingByValue());
    long checksum = 0;
    for (Map.Entry<Integer, Integer> entry : entries) checksum = checksum * 31 + entry.getKey() + entry.getValue();
    return checksum;
  }
}
