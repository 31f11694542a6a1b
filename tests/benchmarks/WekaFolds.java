import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import weka.classifiers.bayes.NaiveBayes;
import weka.core.Instances;

/** Given an ARFF file and each row's fold, prints the accuracy of NaiveBayes, -K and -D. */
public class WekaFolds {
    public static void main(String[] arguments) throws Exception {
        Instances rows = new Instances(Files.newBufferedReader(Path.of(arguments[0])));
        rows.setClassIndex(rows.numAttributes() - 1);
        List<String> folds = Files.readAllLines(Path.of(arguments[1]));
        for (String setting : List.of("", "-K", "-D")) {
            int correct = 0;
            for (String fold : folds.stream().distinct().toList()) {
                Instances training = new Instances(rows, 0), test = new Instances(rows, 0);
                for (int row = 0; row < folds.size(); row++) {
                    (folds.get(row).equals(fold) ? test : training).add(rows.instance(row));
                }
                NaiveBayes model = new NaiveBayes();
                model.setOptions(new String[] {setting});
                model.buildClassifier(training);
                for (int row = 0; row < test.numInstances(); row++) {
                    if (model.classifyInstance(test.instance(row)) == test.instance(row).classValue()) {
                        correct++;
                    }
                }
            }
            System.out.println((double) correct / folds.size());
        }
    }
}
