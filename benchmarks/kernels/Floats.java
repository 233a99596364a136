/** Floating point: the Mandelbrot set, and a matrix product. */
public class Floats extends Benchmark {
  private static final int SIZE = 80;

  private final double[][] matrix = new double[SIZE][SIZE];

  private static double escape(double real, double imaginary) {
    double x = 0;
    double y = 0;
    int steps = 0;
    for (; steps < 250 && x * x + y * y < 4; steps++) {
      double nextX = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = nextX;
    }
    return Math.sqrt(steps + x * x);
  }

  private double squaredRow(double[] row) {
    double[] result = new double[SIZE];
    for (int k = 0; k < SIZE; k++) {
      double[] other = matrix[k];
      for (int j = 0; j < SIZE; j++) result[j] += row[k] * other[j];
    }
    double sum = 0;
    for (double value : result) sum += value;
    return sum;
  }

  @Override
  long run() {
    for (int i = 0; i < SIZE; i++) {
      for (int j = 0; j < SIZE; j++) matrix[i][j] = escape(2.5 * j / SIZE - 2, 2.0 * i / SIZE - 1);
    }
    double total = 0;
    for (double[] row : matrix) total += squaredRow(row);
    return Double.doubleToLongBits(total);
  }
}
