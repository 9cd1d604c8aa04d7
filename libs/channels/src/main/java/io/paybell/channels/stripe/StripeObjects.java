package io.paybell.channels.stripe;

import io.paybell.channels.Account;
import io.paybell.channels.support.Json;
import io.paybell.core.Fact;
import io.paybell.core.Money;
import io.paybell.core.PaymentId;
import io.paybell.core.RefundState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads Stripe's objects for one account, alike in events, replies and bills, and in any API version. */
final class StripeObjects {
    private static final long LATEST_EPOCH_SECOND = 253_402_300_799L;

    private final String merchant;
    private final boolean live;
    private final String referenceField;

    StripeObjects(Account account) {
        merchant = account.merchant();
        live = Stripe.isLive(account.settings());
        referenceField = account.settings().optionalText("reference-field").orElse("order_id");
        if (!referenceField.matches("[^\\[\\]\\p{Cntrl}]{1,40}")) {
            throw account.settings()
                    .error("reference-field", "must be a metadata key: at most 40 characters, without [ or ]");
        }
    }

    String referenceField() {
        return referenceField;
    }

    boolean isOfOtherMode(Json object) {
        return object.flag("livemode") != live;
    }

    @Nullable
    String reference(Json object) {
        Json metadata = object.optionalObject("metadata");
        String reference = metadata == null ? null : metadata.optionalText(referenceField);
        return reference != null ? reference : object.optionalText("client_reference_id");
    }

    /** The payment that a succeeded PaymentIntent, a paid Checkout Session or a captured Charge stands for. */
    Fact.Paid paid(String reference, Json object, @Nullable Instant paidAt) {
        return new Fact.Paid(reference, new PaymentId(merchant, transactionId(object)), amountPaid(object), paidAt);
    }

    /** It has no reference: a refund's metadata is its own, not its payment's. */
    Fact.Refund refund(Json refund, String transactionId) {
        RefundState state = switch (refund.text("status")) {
            case "succeeded" -> RefundState.SUCCEEDED;
            case "pending", "requires_action" -> RefundState.PROCESSING;
            case "failed", "canceled" -> RefundState.FAILED;
            default -> throw refund.invalid("status", "is not a known one");
        };
        return new Fact.Refund(
                null,
                new PaymentId(merchant, transactionId),
                refund.text("id"),
                state,
                StripeAmounts.read(refund, "amount").minor(),
                null,
                created(refund));
    }

    /** The PaymentIntent's id, which every object of one payment shares. Without one, the object stands alone. */
    static String transactionId(Json object) {
        String intent = linkedId(object, "payment_intent");
        return intent != null ? intent : object.text("id");
    }

    static String refundedTransactionId(Json refund) {
        String intent = linkedId(refund, "payment_intent");
        return intent != null ? intent : refund.text("charge");
    }

    static @Nullable Instant created(Json object) {
        Long seconds = object.optionalInteger("created");
        if (seconds != null && (seconds < 0 || seconds > LATEST_EPOCH_SECOND)) {
            throw object.invalid("created", "is not between the years 1970 and 9999");
        }
        return seconds == null ? null : Instant.ofEpochSecond(seconds);
    }

    /** What was collected, which after a partial capture is less than {@code amount}. */
    private static Money amountPaid(Json object) {
        if (object.has("amount_total")) {
            return StripeAmounts.read(object, "amount_total");
        }
        return StripeAmounts.read(object, object.has("amount_captured") ? "amount_captured" : "amount_received");
    }

    private static @Nullable String linkedId(Json object, String field) {
        return object.isObject(field) ? object.object(field).text("id") : object.optionalText(field);
    }
}
