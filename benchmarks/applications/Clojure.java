// packages: libclojure-java
// classpath: clojure.jar
import clojure.lang.IFn;

/** Runs Clojure: persistent collections, lazy sequences, protocols, multimethods, STM and eval. */
public class Clojure extends Application {
  private static final String SCRIPT = """
      (ns benchmark (:require [clojure.string :as string] [clojure.walk :as walk]))

      (defprotocol Weighted (weight [this]))
      (defrecord Term [word uses] Weighted (weight [_] (* uses (count word))))

      (defmulti label (comp count :word))
      (defmethod label 2 [term] (keyword (:word term)))
      (defmethod label :default [term] (string/capitalize (:word term)))

      (defn neighbours [[x y]]
        (for [dx [-1 0 1] dy [-1 0 1] :when (not= 0 dx dy)] [(+ x dx) (+ y dy)]))

      (defn life [cells]
        (into #{} (keep (fn [[cell n]] (when (or (= n 3) (and (= n 2) (cells cell))) cell)))
              (frequencies (mapcat neighbours cells))))

      (defn shuffle-funds [amounts]
        (let [accounts (mapv ref (repeat 8 0))]
          (doseq [[a b] (partition 2 amounts)]
            (dosync (alter (accounts (mod a 8)) - b) (alter (accounts (mod b 8)) + a)))
          (mapv deref accounts)))

      (fn [text]
        (let [words (string/split text #" ")
              numbers (map #(.hashCode ^String %) words)
              terms (map (fn [[word uses]] (->Term word uses)) (frequencies words))
              top (take 200 (sort-by (juxt (comp - weight) :word) terms))
              index (reduce #(update %1 (first (:word %2)) (fnil conj []) (weight %2)) (sorted-map) top)
              cells (set (map (fn [n] [(mod n 23) (mod n 19)]) (take 200 numbers)))]
          (pr-str (map label top)
                  (walk/postwalk #(if (number? %) (/ % 3) %) index)
                  (sort (nth (iterate life cells) 25))
                  (shuffle-funds numbers)
                  (eval `(reduce + (for [n# (range ~(count top))] (* n# n#)))))))
      """;

  private final IFn main = (IFn) clojure.java.api.Clojure.var("clojure.core", "load-string").invoke(SCRIPT);
  private final String text = rng().words(input(4_000));

  @Override
  long run() {
    return mix(0, (String) main.invoke(text));
  }
}
