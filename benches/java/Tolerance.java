package bench;

/** How far an element may be from stock's, as a share of the largest magnitude in stock's result. */
final class Tolerance {
    static final double EXACT = 0;
    /** A few operations in double, float or half precision. */
    static final double F64 = 1e-10, F32 = 2e-5, F16 = 1e-2;
    /** Long float sums, factorisations, and one pass through a network. */
    static final double PASS = 5e-4;
    /** A network after a few updates. */
    static final double STEPS = 5e-3;
}
