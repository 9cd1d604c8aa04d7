package io.paybell.channels.stripe;

import io.paybell.channels.Account;
import io.paybell.channels.Callback;
import io.paybell.channels.KeyInfo;
import io.paybell.channels.Receiver;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.Reply;
import io.paybell.channels.support.Genuine;
import io.paybell.channels.support.Json;
import io.paybell.core.Fact;
import io.paybell.core.InvalidValueException;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** One Stripe webhook endpoint. */
final class StripeReceiver implements Receiver {
    private static final Reply OK = Reply.text(200, "ok");

    private final StripeSignatures signatures;
    private final StripeObjects objects;
    private final StripeEvents events;

    StripeReceiver(Account account) {
        signatures = new StripeSignatures(account.settings());
        objects = new StripeObjects(account);
        events = new StripeEvents(objects);
    }

    @Override
    public Set<String> headerNames() {
        return Set.of(StripeSignatures.HEADER);
    }

    @Override
    public List<Fact> read(Callback callback) throws Refusal {
        signatures.verify(callback);
        Json event;
        String eventId;
        try {
            event = Json.parse(callback.body());
            eventId = event.optionalText("id");
            if (objects.isOfOtherMode(event)) {
                throw new Refusal(Reason.NOT_OURS, "the event's livemode differs from the account's live setting");
            }
        } catch (InvalidValueException e) {
            return Genuine.read(
                    null, callback.body(), id -> List.of(new Fact.Unreadable(id, String.valueOf(e.getMessage()))));
        }
        List<Fact> facts = Genuine.read(eventId, callback.body(), id -> events.facts(event, callback.receivedAt()));
        // A connected account could put any order's reference on a payment to itself.
        if (event.has("account") && !facts.stream().allMatch(Fact.Ignored.class::isInstance)) {
            throw new Refusal(Reason.NOT_OURS, "the event is from a connected account, not from this one");
        }
        return facts;
    }

    @Override
    public Reply acknowledge(Callback callback) {
        return OK;
    }

    @Override
    public Reply fail(Callback callback, int status, String reason) {
        return Reply.text(status, reason);
    }

    @Override
    public List<KeyInfo> keys() {
        return List.of();
    }

    @Override
    public List<String> warnings(Instant now) {
        return signatures.warnings();
    }
}
