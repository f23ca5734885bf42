import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** A matrix in plain Java, which says what the backend's answers must be. */
final class Matrix {
    interface Elements {
        double at(int row, int column);
    }

    final int rows, columns;
    private final double[] values;

    Matrix(int rows, int columns, Elements elements) {
        this.rows = rows;
        this.columns = columns;
        values = new double[rows * columns];
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                values[row * columns + column] = elements.at(row, column);
            }
        }
    }

    /** Integers from -8 to 8, which every signed dtype holds, and whose sums and products are exact in float32. */
    static Matrix random(int rows, int columns, SplittableRandom random) {
        return new Matrix(rows, columns, (row, column) -> random.nextInt(-8, 9));
    }

    double at(int row, int column) {
        return values[row * columns + column];
    }

    double[] row(int row) {
        return Arrays.copyOfRange(values, row * columns, (row + 1) * columns);
    }

    Matrix map(DoubleUnaryOperator function) {
        return new Matrix(rows, columns, (row, column) -> function.applyAsDouble(at(row, column)));
    }

    Matrix transpose() {
        return new Matrix(columns, rows, (row, column) -> at(column, row));
    }

    Matrix plusRow(Matrix addend) {
        return new Matrix(rows, columns, (row, column) -> at(row, column) + addend.at(0, column));
    }

    /** A column with the result for each row. */
    Matrix reduceRows(DoubleBinaryOperator function) {
        return new Matrix(rows, 1, (row, column) -> Arrays.stream(row(row)).reduce(function).orElseThrow());
    }

    Matrix times(Matrix other) {
        return new Matrix(rows, other.columns, (row, column) -> {
            double sum = 0;
            for (int inner = 0; inner < columns; inner++) {
                sum += at(row, inner) * other.at(inner, column);
            }
            return sum;
        });
    }

    INDArray toArray(DataType type) {
        return Nd4j.createFromArray(values).reshape(rows, columns).castTo(type);
    }

    void check(INDArray actual) {
        check(actual, 0);
    }

    void check(INDArray actual, double tolerance) {
        if (!Arrays.equals(actual.shape(), new long[] {rows, columns})) {
            throw new AssertionError(Arrays.toString(actual.shape()) + " is not " + rows + " by " + columns);
        }
        double[] found = actual.dup('c').data().asDouble();
        for (int index = 0; index < values.length; index++) {
            if (!(Math.abs(found[index] - values[index]) <= tolerance)) {
                throw new AssertionError("Element " + index + " of " + rows + " by " + columns + " "
                        + actual.dataType() + " is " + found[index] + ", not " + values[index]);
            }
        }
    }
}
