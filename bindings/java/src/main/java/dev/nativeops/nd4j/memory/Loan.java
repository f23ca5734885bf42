package dev.nativeops.nd4j.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * For code that passes bare addresses to the library, as stock's does: each buffer whose {@code addressPointer()} this
 * thread takes during the loan is held until its end, and no longer.
 */
public final class Loan {
    private final List<Storage> entered = new ArrayList<>();

    private Loan() {}

    /** The thread's loan, or null. */
    public static Loan current() {
        return ThreadState.current().loan;
    }

    public static void run(Runnable work) {
        call(() -> {
            work.run();
            return null;
        });
    }

    public static <T> T call(Supplier<T> work) {
        ThreadState state = ThreadState.current();
        Loan outer = state.loan, loan = new Loan();
        state.loan = loan;
        try {
            T result = work.get();
            loan.entered.forEach(Storage::confirm);
            return result;
        } finally {
            state.loan = outer;
            loan.entered.forEach(Storage::leave);
        }
    }

    public void add(Storage storage) {
        storage.confirm();
        storage.enter();
        entered.add(storage);
    }
}
