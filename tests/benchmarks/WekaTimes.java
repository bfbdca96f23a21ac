import java.nio.file.*;
import java.util.*;
import weka.attributeSelection.*;
import weka.classifiers.*;
import weka.core.*;

/** For each task, prints the seconds of one run on a warm JVM, and the subsets that it scored. */
public class WekaTimes {
  static int subsets;

  public static void main(String[] arguments) throws Exception {
    Instances table = new Instances(Files.newBufferedReader(Path.of(arguments[0])));
    table.setClassIndex(table.numAttributes() - 1);
    for (String task : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      String[] words = task.split(" ");
      double seconds = Double.MAX_VALUE;
      // The best of some rounds, so that the JVM has warmed up.
      for (long end = System.nanoTime() + 6_000_000_000L; System.nanoTime() < end; ) {
        long began = System.nanoTime();
        int runs = 0;
        do run(table, words, ++runs);
        while (System.nanoTime() - began < 1e9);
        seconds = Math.min(seconds, (System.nanoTime() - began) / 1e9 / runs);
      }
      System.out.println(seconds + " " + subsets);
    }
  }

  static void run(Instances table, String[] words, int seed) throws Exception {
    Classifier classifier =
        AbstractClassifier.forName("weka.classifiers." + words[1], Arrays.copyOfRange(words, 2, words.length));
    subsets = 0;
    if (words[0].equals("validate")) {
      Evaluation evaluation = new Evaluation(table);
      evaluation.crossValidateModel(classifier, table, 10, new Random(seed));
      evaluation.weightedAreaUnderROC();
      return;
    }
    WrapperSubsetEval wrapper =
        new WrapperSubsetEval() {
          @Override
          public double evaluateSubset(BitSet subset) throws Exception {
            subsets++;
            return super.evaluateSubset(subset);
          }
        };
    wrapper.setClassifier(classifier);
    wrapper.buildEvaluator(table);
    new GreedyStepwise().search(wrapper, table);
  }
}
