// packages: weka
// classpath: weka.jar
import java.io.IOException;
import java.io.StringReader;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.lazy.IBk;
import weka.classifiers.rules.JRip;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Cross-validates a decision tree, rules, naive Bayes and nearest neighbours on a generated table. */
public class Weka extends Application {
  private final Instances table;

  public Weka() throws IOException {
    Rng rng = rng();
    StringBuilder text = new StringBuilder("@relation orders\n");
    for (int i = 0; i < 6; i++) text.append("@attribute n").append(i).append(" numeric\n");
    text.append("@attribute day {mon,tue,wed}\n@attribute kind {small,large,odd}\n@data\n");
    for (int row = input(400); row > 0; row--) {
      int[] numbers = rng.ints(6, 100);
      for (int number : numbers) text.append(number).append(',');
      int score = numbers[0] + numbers[1] / 2 + rng.nextInt(30);
      text.append(new String[] {"mon,", "tue,", "wed,"}[rng.nextInt(3)]);
      text.append(numbers[2] > 85 ? "odd\n" : score > 90 ? "large\n" : "small\n");
    }
    table = new Instances(new StringReader(text.toString()));
    table.setClassIndex(table.numAttributes() - 1);
  }

  @Override
  long run() throws Exception {
    long sum = 0;
    for (Classifier classifier : new Classifier[] {new J48(), new JRip(), new NaiveBayes(), new IBk(3)}) {
      Evaluation evaluation = new Evaluation(table);
      evaluation.crossValidateModel(classifier, table, 3, new Random(1));
      sum = mix(sum, (long) evaluation.correct());
    }
    return sum;
  }
}
