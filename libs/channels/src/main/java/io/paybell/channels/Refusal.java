package io.paybell.channels;

import io.paybell.core.Ids;

/** A callback is not shown to be genuine and ours. The message holds no secret, signature or buyer detail. */
public final class Refusal extends Exception {
    public enum Reason {
        MALFORMED(400),
        BAD_SIGNATURE(401),
        UNKNOWN_KEY(401),
        STALE(401),
        /** A platform's deliberate test with a wrong signature: expected, and no cause for alarm. */
        PROBE(401),
        /** Signed by the platform, but for another merchant, app or mode. */
        NOT_OURS(403),
        ADDRESS_NOT_ALLOWED(403),
        WRONG_URL_TOKEN(403),
        ACCOUNT_DISABLED(403);

        private final int status;

        Reason(int status) {
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    private final Reason reason;

    public Refusal(Reason reason, String message) {
        // No stack trace: a flood of forgeries should cost no more than genuine traffic.
        super(Ids.printable(message, 400), null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
