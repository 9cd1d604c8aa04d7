package io.paybell.channels;

import io.paybell.core.Fact;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Verifies and translates one account's callbacks. Thread-safe, and does no I/O: it runs on the event loop. */
public interface Receiver {
    /** The lower-case names of the headers that {@link #read} needs. */
    Set<String> headerNames();

    /**
     * What a genuine callback says: at least one fact. A genuine message that makes no sense is a
     * {@link Fact.Unreadable}, not a refusal. No input makes this throw anything else.
     */
    List<Fact> read(Callback callback) throws Refusal;

    /** Tells the platform to stop resending. */
    Reply acknowledge(Callback callback);

    /** Tells the platform to send again. {@code reason} is a fixed phrase that is safe to show. */
    Reply fail(Callback callback, int status, String reason);

    /** Verifies the form or query with which a buyer's browser comes back, and gives the attempt's reference. */
    default String returnedReference(byte[] parameters, Instant receivedAt) throws Refusal {
        throw new Refusal(Refusal.Reason.MALFORMED, "this platform does not sign the buyer's return");
    }

    /** The public keys and certificates in use. Shared secrets are not listed. */
    List<KeyInfo> keys();

    /** Settings that work but are probably a mistake, in a merchant's words. */
    default List<String> warnings(Instant now) {
        return List.of();
    }
}
