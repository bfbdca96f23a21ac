import java.nio.file.*;
import java.util.*;
import weka.classifiers.*;
import weka.core.*;

/** For each configuration, prints each row's class as Weka predicts it from the other folds. */
public class WekaFolds {
  public static void main(String[] arguments) throws Exception {
    Instances table = new Instances(Files.newBufferedReader(Path.of(arguments[0])));
    table.setClassIndex(table.numAttributes() - 1);
    int[] folds = Arrays.stream(arguments[1].split(",")).mapToInt(Integer::parseInt).toArray();
    for (String configuration : Arrays.copyOfRange(arguments, 2, arguments.length)) {
      String[] words = configuration.split(" ");
      int[] answers = new int[folds.length];
      for (int fold = 0; fold < 10; fold++) {
        Instances training = new Instances(table, 0);
        for (int row = 0; row < folds.length; row++) if (folds[row] != fold) training.add(table.get(row));
        Classifier classifier =
            AbstractClassifier.forName("weka.classifiers." + words[0], Arrays.copyOfRange(words, 1, words.length));
        classifier.buildClassifier(training);
        for (int row = 0; row < folds.length; row++)
          if (folds[row] == fold) answers[row] = (int) classifier.classifyInstance(table.get(row));
      }
      System.out.println(Arrays.toString(answers));
    }
  }
}
