package io.paybell.channels.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.channels.Account;
import io.paybell.channels.Gateway;
import io.paybell.channels.PlatformHttp;
import io.paybell.channels.support.Json;
import io.paybell.channels.support.Replies;
import io.paybell.core.Fact;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Queries, closing and bills through Stripe's API. */
final class StripeGateway implements Gateway {
    private static final Replies REPLIES = new Replies("Stripe");

    private final PlatformHttp http;
    private final StripeApi api;
    private final StripeObjects objects;

    StripeGateway(Account account, PlatformHttp http) {
        this.http = http;
        api = new StripeApi(account.settings(), http);
        objects = new StripeObjects(account);
    }

    @Override
    public Answer query(Trade trade) throws IOException {
        return REPLIES.checked(() -> {
            var lookup = new Lookup(api, objects, trade);
            return answer(facts(lookup, trade.reference()), lookup.evidence());
        });
    }

    @Override
    public Answer queryRefund(Trade trade, String refundId, Instant refundStartedAt) throws IOException {
        return REPLIES.checked(() -> {
            Optional<Json> refund = api.retrieve("refunds", refundId, Map.of());
            if (refund.isEmpty()) {
                return new Answer(List.of(), new byte[0]);
            }
            String transactionId = StripeObjects.refundedTransactionId(refund.get());
            var facts = new ArrayList<Fact>();
            if (!transactionId.equals(trade.transactionId())) {
                var refunded = new Trade(trade.reference(), trade.startedAt(), transactionId);
                facts.addAll(new Lookup(api, objects, refunded).payments());
                if (facts.isEmpty()) {
                    return new Answer(List.of(), new byte[0]);
                }
            }
            facts.add(objects.refund(refund.get(), transactionId));
            return answer(facts, refund.get().node());
        });
    }

    @Override
    public Answer close(Trade trade) throws IOException {
        return REPLIES.checked(() -> {
            var lookup = new Lookup(api, objects, trade);
            if (!lookup.payments().isEmpty() || lookup.found().isEmpty()) {
                return answer(lookup.payments(), lookup.evidence());
            }
            if (closeAll(lookup)) {
                return answer(List.of(new Fact.AttemptClosed(trade.reference())), lookup.evidence());
            }
            var again = new Lookup(api, objects, trade);
            if (again.payments().isEmpty()) {
                throw new IOException("Stripe cannot close this attempt yet: a payment is in progress");
            }
            return answer(again.payments(), again.evidence());
        });
    }

    @Override
    public BillDownload downloadBill(LocalDate day, Path target) throws IOException {
        Instant end = StripeBills.start(day.plusDays(1));
        if (http.now().isBefore(end)) {
            return BillDownload.NOT_READY;
        }
        long rows =
                REPLIES.checked(() -> new BalanceDownload(api, objects, StripeBills.start(day), end).saveTo(target));
        return rows == 0 ? BillDownload.EMPTY : BillDownload.SAVED;
    }

    /** Whether nothing is left that could still pay. */
    private boolean closeAll(Lookup lookup) throws IOException {
        boolean closed = true;
        for (Lookup.Found found : lookup.found()) {
            if (found instanceof Lookup.Open open) {
                Optional<String> status = api.post(open.closePath()).map(reply -> reply.text("status"));
                status.ifPresent(now -> lookup.evidence().addObject().put(open.closePath(), now));
                closed &=
                        status.filter(List.of("canceled", "expired")::contains).isPresent();
            } else {
                closed &= found instanceof Lookup.Closed;
            }
        }
        return closed;
    }

    private static List<Fact> facts(Lookup lookup, String reference) {
        List<Lookup.Found> found = lookup.found();
        if (!lookup.payments().isEmpty() || found.isEmpty()) {
            return lookup.payments();
        }
        if (found.stream().anyMatch(Lookup.InProgress.class::isInstance)) {
            return List.of(new Fact.Paying(reference));
        }
        return found.stream().allMatch(Lookup.Closed.class::isInstance)
                ? List.of(new Fact.AttemptClosed(reference))
                : List.of();
    }

    private static Answer answer(List<Fact> facts, JsonNode evidence) {
        return new Answer(facts, evidence.toString().getBytes(UTF_8));
    }
}
