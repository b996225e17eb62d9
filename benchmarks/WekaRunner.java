import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;
import weka.filters.unsupervised.instance.SparseToNonSparse;

/**
 * Drives WEKA through its public interface, so that one JVM serves many experiments.
 *
 * Each input line is tab-separated: file, train percent, seed, classifier, options.
 * Each answer is the seconds to fit and predict, one line of probabilities for each test row,
 * the model as text, and a line that says END. With any argument, rows are made dense.
 */
public class WekaRunner {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            String[] job = line.split("\t");
            Instances data = DataSource.read(job[0]);
            if (arguments.length > 0) {
                Filter unpack = new SparseToNonSparse();
                unpack.setInputFormat(data);
                data = Filter.useFilter(data, unpack);
            }
            data.setClassIndex(data.numAttributes() - 1);
            data.randomize(new Random(Long.parseLong(job[2])));
            int cut = (int) Math.round(data.numInstances() * Double.parseDouble(job[1]) / 100);
            Instances train = new Instances(data, 0, cut);
            Classifier model = Classifier.forName(job[3], Arrays.copyOfRange(job, 4, job.length));

            long start = System.nanoTime();
            model.buildClassifier(train);
            double[][] probabilities = new double[data.numInstances() - cut][];
            for (int row = cut; row < data.numInstances(); row++) {
                probabilities[row - cut] = model.distributionForInstance(data.instance(row));
            }
            System.out.println((System.nanoTime() - start) / 1e9);

            for (double[] row : probabilities) {
                System.out.println(Arrays.toString(row));
            }
            if (job[3].endsWith("J48")) {
                System.out.println(model);
            }
            System.out.println("END");
        }
    }
}
