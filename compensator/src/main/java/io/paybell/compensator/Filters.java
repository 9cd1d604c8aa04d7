package io.paybell.compensator;

import io.paybell.runtime.api.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a list's filters, because a misspelt one must not look like an empty queue. */
public final class Filters {
    private Filters() {}

    /** Null if the filter is absent or empty. */
    public static @Nullable String oneOf(String name, @Nullable String value, List<String> known) {
        if (value == null || value.isEmpty()) {
            return null;
        }
        if (!known.contains(value)) {
            throw Problem.badRequest(name + " must be one of " + String.join(", ", known));
        }
        return value;
    }
}
