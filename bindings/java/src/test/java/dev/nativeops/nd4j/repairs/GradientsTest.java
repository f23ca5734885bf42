package dev.nativeops.nd4j.repairs;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** SameDiff's gradients are those that finite differences give, before and after saving and loading. */
class GradientsTest {
    private static final PrintStream OUT = System.out;

    /** SameDiff prints a line for each node that it differentiates. */
    @BeforeAll
    static void silence() {
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    }

    @AfterAll
    static void restore() {
        System.setOut(OUT);
    }

    @TestFactory
    Stream<DynamicTest> gradients() {
        return new GradientTable().cases.stream().map(row -> DynamicTest.dynamicTest(row.name, () -> {
            try {
                row.check();
            } catch (AssertionError | RuntimeException cause) {
                // Surefire reports a dynamic test by its number alone.
                throw new AssertionError(row.name + ": " + cause.getMessage(), cause);
            }
        }));
    }
}
