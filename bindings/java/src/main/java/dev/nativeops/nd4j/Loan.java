package dev.nativeops.nd4j;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * For code that passes bare addresses to the library, as stock's does: each buffer whose {@code addressPointer()} this
 * thread takes during the loan is held until its end, and no longer.
 */
final class Loan {
    private final List<Storage> entered = new ArrayList<>();

    private Loan() {}

    /** The thread's loan, or null. */
    static Loan current() {
        return Frame.current().loan;
    }

    static void run(Runnable work) {
        call(() -> {
            work.run();
            return null;
        });
    }

    static <T> T call(Supplier<T> work) {
        Frame frame = Frame.current();
        Loan outer = frame.loan, loan = new Loan();
        frame.loan = loan;
        try {
            T result = work.get();
            loan.entered.forEach(Storage::confirm);
            return result;
        } finally {
            frame.loan = outer;
            loan.entered.forEach(Storage::leave);
        }
    }

    void add(Storage storage) {
        storage.confirm();
        storage.enter();
        entered.add(storage);
    }
}
