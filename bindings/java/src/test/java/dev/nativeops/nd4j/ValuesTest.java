package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.vector;
import static java.lang.Double.NaN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.indexing.conditions.Conditions.epsNotEquals;
import static org.nd4j.linalg.indexing.conditions.Conditions.greaterThan;
import static org.nd4j.linalg.indexing.conditions.Conditions.lessThan;
import static org.nd4j.linalg.indexing.conditions.Conditions.notFinite;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.BooleanIndexing;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.indexing.conditions.And;
import org.nd4j.linalg.indexing.conditions.BaseCondition;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.ConditionEquals;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.indexing.conditions.Not;
import org.nd4j.linalg.indexing.conditions.Or;

/** Array methods whose Java gives a wrong value or a refusal on stock. */
class ValuesTest {
    private static final Condition INSIDE = new And(greaterThan(-1), lessThan(5));
    private static final Condition EVEN = new BaseCondition(0) {
        @Override public Conditions.ConditionMode conditionType() { return Conditions.ConditionMode.AGGREGATE; }
        @Override public Boolean apply(Number value) { return value.longValue() % 2 == 0; }
    };

    private static INDArray sample() {
        return matrix(DOUBLE, 2, -7, 0, 3, 8);
    }

    private static void assertLongs(INDArray array, long... expected) {
        assertArrayEquals(expected, array.dup('c').data().asLong());
    }

    /** The last has the bits of a signalling NaN. */
    @ParameterizedTest
    @ValueSource(longs = {(1L << 53) + 1, -(1L << 60) - 3, 0x7FF0000000000001L})
    void wideIntegersStayExact(long big) {
        INDArray pair = Nd4j.createFromArray(big, 0L), one = Nd4j.scalar(big);
        assertEquals(big, pair.sumNumber());
        assertEquals(big, big > 0 ? pair.maxNumber() : pair.minNumber());
        assertEquals(Math.abs(big), pair.amaxNumber());
        assertEquals(big, Nd4j.createFromArray(big, 1L).prodNumber());
        assertEquals(big, one.element());
        assertLongs(pair.get(Nd4j.createFromArray(1, 0)), 0, big);
        assertLongs(one.broadcast(2), big, big);
        assertLongs(Nd4j.zeros(INT64, 2).put(1, one), 0, big);
        assertLongs(Nd4j.zeros(INT64, 2).putSlice(0, pair), big, 0);
        assertLongs(Nd4j.zeros(INT64, 2, 2).getRow(1, true).put(0, 1, big), 0, big);
        assertLongs(Nd4j.zeros(INT64, 2, 2).put(1, 0, one), 0, 0, big, 0);
        assertLongs(Nd4j.zeros(INT64, 2).put(new INDArrayIndex[] {NDArrayIndex.point(1)}, big), 0, big);
        assertLongs(Nd4j.zeros(INT64, 2, 1).addRowVector(one), big, big);
        assertLongs(pair.reshape(1, 2).mmul(Nd4j.ones(INT64, 2, 1)), big);
        assertHolds(Nd4j.createFromArray(big - 1, big).cond(Conditions.equals(big)), 0, 1);
        assertHolds(Nd4j.createFromArray(big - 1, big).cond(lessThan(big)), 1, 0);
        assertFalse(pair.equals(Nd4j.createFromArray(big - 1, 0L)));

        DataBuffer buffer = Nd4j.createBuffer(INT64, 2, true);
        buffer.assign(big);
        assertEquals(big, buffer.getLong(1));
        buffer.assign(pair.data());
        assertArrayEquals(new long[] {big, 0}, buffer.asLong());
    }

    @Test
    void numbersAreDoublesWhereThatIsExactAndTotalsDoNotWrap() {
        assertEquals(3.0, Nd4j.createFromArray(1L, 2L).sumNumber());
        assertEquals(2.0 * Integer.MAX_VALUE, Nd4j.createFromArray(Integer.MAX_VALUE, Integer.MAX_VALUE).sumNumber());
    }

    @Test
    void theUpperHalfOfUint64IsPositive() {
        INDArray array = Nd4j.create(UINT64, 2).putScalar(0, 0x1p63 + 2048);
        assertEquals(0x1p63 + 2048, array.getDouble(0));
        assertEquals(BigInteger.TWO.pow(63).add(BigInteger.valueOf(2049)), array.add(1).getNumber(0));
    }

    @Test
    void puttingANumberAtListedIndicesWritesThem() {
        assertHolds(Nd4j.zeros(FLOAT, 4).put(new INDArrayIndex[] {NDArrayIndex.indices(3, 1)}, 7), 0, 7, 0, 7);
    }

    @Test
    void anElementOfAViewAndAMeanAlongAnAxisAreTheOnesAskedFor() {
        assertHolds(sample().getRow(1, true).getScalar(0, 1), 8);
        assertHolds(sample().amean(1), 3.5, 5.5);
    }

    @Test
    void aScalarNanIsNotReplaced() {
        assertHolds(vector(FLOAT, 1, 2).add(NaN), NaN, NaN);
        assertHolds(vector(FLOAT16, 1, 2).muli(NaN), NaN, NaN);
    }

    @Test
    void combinedAndCustomConditionsServeEveryMethod() {
        assertHolds(sample().cond(INSIDE), 0, 1, 1, 0);
        assertHolds(sample().transpose().cond(new Or(EVEN, lessThan(0))), 1, 0, 1, 1);
        assertHolds(sample().cond(new ConditionEquals(EVEN, INSIDE)), 1, 1, 0, 0);
        assertEquals(2.0, sample().scan(new Not(INSIDE)));
        assertHolds(sample().match(0, EVEN), 0, 1, 0, 1);
        assertHolds(sample().getWhere(0, EVEN), 0, 8);
        assertNull(sample().getWhere(0, new And(EVEN, new Not(EVEN))));
        assertHolds(sample().putWhere(0, 1, INSIDE), -7, 1, 1, 8);
        assertHolds(sample().replaceWhere(matrix(DOUBLE, 2, 1, 2, 4, 5), EVEN), -7, 2, 3, 5);
        assertHolds(sample().assignIf(matrix(DOUBLE, 2, 1, 2, 4, 5), EVEN), -7, 2, 4, 8);
        assertHolds(Nd4j.math.firstIndex(sample(), INSIDE, 1), 1, 0);
        assertHolds(BooleanIndexing.lastIndex(sample(), EVEN), 3);
    }

    @Test
    void thePartsOfACombinationMeanWhatTheyMeanAlone() {
        assertHolds(vector(DOUBLE, NaN, 1e300).cond(new Not(notFinite())), 0, 1);
        assertHolds(vector(DOUBLE, 1, 2).cond(new And(epsNotEquals(1))), 0, 1);
    }

    @Test
    void graphsTakeSuchConditions() {
        SameDiff graph = SameDiff.create();
        SDVariable x = graph.constant(sample());
        assertHolds(graph.matchCondition(x, INSIDE).eval(), 0, 1, 1, 0);
        assertHolds(graph.replaceWhere(x, 9, INSIDE).eval(), -7, 9, 9, 8);
        assertHolds(graph.replaceWhere(x, x.neg(), EVEN).eval(), -7, 0, 3, -8);
    }

    @Test
    void anOpThatDropsItsConditionSaysSo() {
        assertRefused("INDArray.cond", () -> BooleanIndexing.or(sample(), EVEN));
    }

    @Test
    void arithmeticKeepsTheShapeOfAnEmptyArray() {
        List<UnaryOperator<INDArray>> methods = List.of(x -> x.add(x), x -> x.rdiv(2), x -> x.muli(3), x -> x.gt(0),
                x -> x.neq(0), INDArray::neg, INDArray::isNaN, x -> x.cond(INSIDE));
        for (INDArray empty : List.of(Nd4j.create(FLOAT, 0, 3), Nd4j.create(INT32, 3, 0), Nd4j.empty(DOUBLE))) {
            for (UnaryOperator<INDArray> method : methods) {
                INDArray result = method.apply(empty);
                assertTrue(result.isEmpty());
                assertArrayEquals(empty.shape(), result.shape());
            }
        }
        assertEquals(BOOL, Nd4j.empty(FLOAT).gt(0).dataType());
        assertTrue(Nd4j.create(FLOAT, 3, 0).addRowVector(Nd4j.create(FLOAT, 1, 0)).isEmpty());
    }

    @Test
    void reductionsOfNoElementsGiveTheirIdentityOrAnError() {
        INDArray none = Nd4j.create(FLOAT, 0, 2);
        assertEquals(0.0, none.sumNumber());
        assertHolds(none.prod(0), 1, 1);
        assertHolds(none.mean(0), NaN, NaN);
        assertHolds(none.transpose().mmul(none), 0, 0, 0, 0);
        assertArrayEquals(new long[] {0}, none.max(1).shape());
        assertRefused("empty", () -> none.max(0));
        assertRefused("empty", none::medianNumber);
    }
}
