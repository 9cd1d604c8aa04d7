package io.paybell.channels.stripe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.paybell.channels.Gateway;
import io.paybell.channels.support.Json;
import io.paybell.core.Fact;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what Stripe has for one attempt, which may be any number of PaymentIntents and Checkout Sessions. */
final class Lookup {
    static final String SESSIONS = "checkout/sessions";

    private static final String INTENTS = "payment_intents";
    private static final String SETTLEMENT = "latest_charge.balance_transaction";
    private static final Duration USUAL_DELAY = Duration.ofMinutes(2);
    private static final int MAX_SESSION_PAGES = 20;

    private final StripeApi api;
    private final StripeObjects objects;
    private final String reference;
    private final Map<String, Found> byTransactionId = new LinkedHashMap<>();
    private final ArrayNode evidence = JsonNodeFactory.instance.arrayNode();

    /** How one PaymentIntent, or the session that owns it, stands. */
    sealed interface Found {}

    record Paid(Fact.Paid fact) implements Found {}

    /** The buyer has done their part; the bank or the merchant's capture is awaited. */
    record InProgress() implements Found {}

    record Open(String closePath) implements Found {}

    record Closed() implements Found {}

    Lookup(StripeApi api, StripeObjects objects, Gateway.Trade trade) throws IOException {
        this.api = api;
        this.objects = objects;
        reference = trade.reference();
        if (trade.transactionId() != null) {
            findById(trade.transactionId());
            return;
        }
        searchIntents();
        // Sessions cannot be searched, only listed by time. Nearly all begin with their attempt, so look there first.
        Instant start = trade.startedAt();
        if (payments().isEmpty() && !findSessions(start.minus(USUAL_DELAY), start.plus(USUAL_DELAY))) {
            findSessions(start.minus(Duration.ofHours(1)), start.plus(Duration.ofDays(1)));
        }
    }

    List<Found> found() {
        return List.copyOf(byTransactionId.values());
    }

    List<Fact> payments() {
        return found().stream()
                .filter(Paid.class::isInstance)
                .<Fact>map(found -> ((Paid) found).fact())
                .toList();
    }

    /** This attempt's objects alone: a page of sessions also describes other buyers. */
    ArrayNode evidence() {
        return evidence;
    }

    private void findById(String id) throws IOException {
        if (id.startsWith("cs_")) {
            Optional<Json> session = api.retrieve(SESSIONS, id, Map.of()).filter(this::isOurs);
            if (session.isPresent()) {
                addSession(session.get());
            }
        } else if (id.startsWith("ch_") || id.startsWith("py_")) {
            api.retrieve("charges", id, Map.of()).filter(this::isOurs).ifPresent(this::addCharge);
        } else {
            Optional<Json> intent = intent(id);
            intent.filter(this::isOurs).ifPresent(this::addIntent);
            if (intent.isPresent() && payments().isEmpty()) {
                addSessions(api.get(SESSIONS, Map.of("payment_intent", id)).objects("data"));
            }
        }
    }

    private void searchIntents() throws IOException {
        String query = "metadata[" + quoted(objects.referenceField()) + "]:" + quoted(reference);
        Json result =
                api.get(INTENTS + "/search", Map.of("query", query, "limit", "100", "expand[]", "data." + SETTLEMENT));
        // Search ignores letter case.
        result.objects("data").stream().filter(this::isOurs).forEach(this::addIntent);
        if (result.flag("has_more") && payments().isEmpty()) {
            throw new IOException("Stripe has more than 100 PaymentIntents with this reference");
        }
    }

    /** Whether there is one that has not expired. */
    private boolean findSessions(Instant from, Instant to) throws IOException {
        var sessions = new ArrayList<Json>();
        api.list(
                SESSIONS,
                StripeApi.createdBetween(from, to),
                MAX_SESSION_PAGES,
                page -> page.stream().filter(this::isOurs).forEach(sessions::add));
        addSessions(sessions);
        return sessions.stream().anyMatch(session -> !session.text("status").equals("expired"));
    }

    private void addSessions(List<Json> sessions) throws IOException {
        for (Json session : sessions) {
            if (isOurs(session)) {
                addSession(session);
            }
        }
    }

    /** A session overrides its PaymentIntent, which Stripe does not let anyone cancel. */
    private void addSession(Json session) throws IOException {
        String id = StripeObjects.transactionId(session);
        String status = session.text("status");
        if (status.equals("open")) {
            add(session, new Open(StripeApi.path(SESSIONS, session.text("id")) + "/expire"));
        } else if (status.equals("expired")) {
            add(session, new Closed());
        } else if (session.has("payment_intent")) {
            Json intent = intent(id).orElseThrow(() -> session.invalid("payment_intent", "does not exist"));
            add(session, new InProgress());
            switch (intent.text("status")) {
                case "succeeded", "canceled" -> addIntent(intent);
                // A completed session cannot be paid again after its bank debit has failed.
                case "requires_payment_method" -> add(intent, new Closed());
                default -> add(intent, new InProgress());
            }
        } else if (session.text("payment_status").equals("paid")) {
            add(session, new Paid(objects.paid(reference, session, null)));
        }
    }

    private void addIntent(Json intent) {
        add(
                intent,
                switch (intent.text("status")) {
                    case "succeeded" -> new Paid(objects.paid(reference, intent, paidAt(intent)));
                    case "processing", "requires_capture" -> new InProgress();
                    case "requires_payment_method", "requires_confirmation", "requires_action" ->
                        new Open(StripeApi.path(INTENTS, intent.text("id")) + "/cancel");
                    case "canceled" -> new Closed();
                    default -> throw intent.invalid("status", "is not a known one");
                });
    }

    private void addCharge(Json charge) {
        if (charge.text("status").equals("succeeded") && charge.flag("captured")) {
            add(charge, new Paid(objects.paid(reference, charge, StripeObjects.created(charge))));
        }
    }

    private void add(Json object, Found found) {
        if (objects.isOfOtherMode(object)) {
            throw object.invalid("livemode", "differs from the account's live setting");
        }
        byTransactionId.put(StripeObjects.transactionId(object), found);
        // Whoever holds a client secret can act on the payment.
        evidence.add(object.node().deepCopy().<JsonNode>without("client_secret"));
    }

    private Optional<Json> intent(String id) throws IOException {
        return api.retrieve(INTENTS, id, Map.of("expand[]", SETTLEMENT));
    }

    private boolean isOurs(Json object) {
        return reference.equals(objects.reference(object));
    }

    /** The balance transaction's time is the one that decides which day's bill has the payment. */
    private static @Nullable Instant paidAt(Json intent) {
        if (!intent.isObject("latest_charge")) {
            return null;
        }
        Json charge = intent.object("latest_charge");
        return StripeObjects.created(
                charge.isObject("balance_transaction") ? charge.object("balance_transaction") : charge);
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
