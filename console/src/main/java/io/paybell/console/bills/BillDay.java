package io.paybell.console.bills;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one day's bill compares with Paybell's books. */
public record BillDay(
        LocalDate date,
        String state,
        String source,
        long rows,
        long matched,
        long recovered,
        long differences,
        long openCases,
        long waiting,
        long unregisteredRows,
        List<Unregistered> unregistered,
        @Nullable String error,
        Instant updatedAt) {
    public record Unregistered(String currency, long gross) {}

    public boolean working() {
        return !state.equals("reconciled") && !state.equals("failed");
    }

    /** The API's {@code reconciled} only means finished. A person wants to know whether the books match. */
    public String verdict() {
        if (!state.equals("reconciled")) {
            return state;
        }
        if (openCases > 0) {
            return "differences";
        }
        if (waiting > 0) {
            return "waiting";
        }
        return differences > 0 ? "explained" : "balanced";
    }
}
