package dev.nativeops.nd4j.execution;

import dev.nativeops.Internal;
import java.util.Locale;

/** The kinds of packed calls; {@code nd_packed_kind} says what each takes. */
public enum Kind {
    CUSTOM,
    TRANSFORM_SAME, TRANSFORM_FLOAT, TRANSFORM_STRICT, TRANSFORM_BOOL, TRANSFORM_ANY,
    PAIRWISE, PAIRWISE_BOOL, BROADCAST, BROADCAST_BOOL, SCALAR, SCALAR_BOOL,
    REDUCE_FLOAT, REDUCE_SAME, REDUCE_BOOL, REDUCE_LONG, INDEX_REDUCE, REDUCE3, SUMMARY_STATS, RANDOM,
    DOT, NRM2, ASUM, IAMAX, AXPY, SCAL, COPY, SWAP, ROT, SORT,
    PASS, ENTER, EXIT, NEXT_ITERATION, MERGE, SWITCH;

    public final long number;

    Kind() {
        long[] found = new long[1];
        Internal.nd_packed_kind(name().toLowerCase(Locale.ROOT), found);
        number = found[0];
    }
}
