package io.paybell.bench.drill.check;

import com.google.common.collect.Sets;
import io.paybell.bench.drill.check.Evidence.Entry;
import io.paybell.bench.drill.check.Evidence.Event;
import io.paybell.bench.drill.check.Evidence.Order;
import io.paybell.bench.drill.check.Evidence.Webhook;
import io.paybell.bench.drill.load.Notice;
import io.paybell.bench.drill.load.Sale;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Compares the sender's record with the evidence, by plain arithmetic that shares nothing with the product. What was
 * acknowledged must have happened once; what was sent but never acknowledged may have.
 */
public final class Checker {
    private static final long FEN_PER_POINT = 100;

    private record Earner(String customerId, String orderId) {}

    private final Evidence evidence;
    private final Violations violations;
    private final Map<String, List<Event>> eventsByOrder;
    private final Map<Earner, Long> points = new HashMap<>();

    private Checker(Evidence evidence, Violations violations) {
        this.evidence = evidence;
        this.violations = violations;
        eventsByOrder = evidence.topic().stream()
                .collect(Collectors.groupingBy(event -> event.data().id(), HashMap::new, Collectors.toList()));
    }

    public static void check(List<Sale> sales, Evidence evidence, Violations violations) {
        var checker = new Checker(evidence, violations);
        evidence.customers().forEach(checker::checkLedger);
        sales.forEach(checker::checkSale);
        checker.checkRepeats();
        checker.checkWebhooks();
        checker.points.keySet().forEach(earner -> violations.add(Violation.FORGED, "points for no sale: " + earner));
        checker.eventsByOrder.keySet().forEach(id -> violations.add(Violation.EVENT, "events for no sale: " + id));
    }

    private void checkLedger(String customer, Evidence.Account account) {
        long sum = account.ledger().stream().mapToLong(Entry::points).sum();
        if (sum != account.balance()) {
            violations.add(Violation.LEDGER, customer + " has " + account.balance() + ", its ledger " + sum);
        }
        account.ledger()
                .forEach(entry -> points.merge(new Earner(customer, entry.orderId()), entry.points(), Long::sum));
    }

    private void checkSale(Sale sale) {
        Order order = evidence.orders().get(sale.orderId());
        if (order == null) {
            violations.add(Violation.LOST, sale.orderId() + " does not exist");
            return;
        }
        List<String> genuine =
                sale.payments().stream().map(Notice::transactionId).toList();
        if (!order.payments().stream().allMatch(payment -> genuine.contains(payment.transactionId()))) {
            violations.add(Violation.FORGED, "a payment that no platform made: " + order);
        }
        List<Notice> refunds = order.payments().isEmpty() ? List.of() : sale.refunds();
        compare(
                order,
                "payments",
                order.payments().size(),
                acknowledged(sale.payments()).size(),
                genuine.size());
        compare(order, "paid", order.paidAmount(), sum(acknowledged(sale.payments())), sum(sale.payments()));
        compare(order, "refunded", order.refundedAmount(), sum(acknowledged(refunds)), sum(refunds));
        // Registration makes version 1, and each fact adds one.
        long unchanged = 1L + order.payments().size();
        compare(
                order,
                "version",
                order.version(),
                unchanged + acknowledged(refunds).size(),
                unchanged + refunds.size());
        if (!order.status().equals(status(order))) {
            violations.add(Violation.LOST, "the status does not follow the amounts: " + order);
        }
        checkPoints(sale, order);
        checkEvents(order);
    }

    private void checkPoints(Sale sale, Order order) {
        long due = (order.paidAmount() - order.refundedAmount()) / FEN_PER_POINT;
        Long earned = points.remove(new Earner(sale.customerId(), order.id()));
        compare(order, "points", earned == null ? 0 : earned, due, due);
    }

    private void checkEvents(Order order) {
        List<Event> events = eventsByOrder.getOrDefault(order.id(), List.of());
        eventsByOrder.remove(order.id());
        Map<Long, Long> idsByVersion = events.stream()
                .map(event -> Map.entry(event.data().version(), event.id()))
                .distinct()
                .collect(Collectors.groupingBy(Map.Entry::getKey, Collectors.counting()));
        if (idsByVersion.values().stream().anyMatch(ids -> ids > 1)) {
            violations.add(Violation.DOUBLED, "one change was announced under two ids: " + order);
        }
        var changes = LongStream.rangeClosed(2, order.version()).boxed().collect(Collectors.toSet());
        if (!idsByVersion.keySet().equals(changes)) {
            violations.add(Violation.EVENT, "events for versions " + idsByVersion.keySet() + " of " + order);
        }
        for (Event event : events) {
            long version = event.data().version();
            if (event.type().equals("order.paid") != (version == 2)
                    || (version == order.version() && !event.data().equals(order))) {
                violations.add(Violation.EVENT, event.document() + " contradicts " + order);
            }
        }
    }

    private void checkRepeats() {
        var documents = new HashMap<String, String>();
        evidence.topic().forEach(event -> documents.put(event.id(), event.document()));
        Stream.concat(evidence.topic().stream(), evidence.deletedTopics().stream())
                .filter(event -> !event.document().equals(documents.get(event.id())))
                .forEach(event -> violations.add(Violation.EVENT, "not the same when repeated: " + event.document()));
    }

    private void checkWebhooks() {
        Set<Webhook> due = evidence.topic().stream()
                .map(event -> new Webhook(event.id(), event.document()))
                .collect(Collectors.toSet());
        Sets.difference(due, evidence.webhooks())
                .forEach(call -> violations.add(Violation.WEBHOOK, "never came: " + call));
        Sets.difference(evidence.webhooks(), due)
                .forEach(call -> violations.add(Violation.WEBHOOK, "not on the topic: " + call));
    }

    private void compare(Order order, String what, long actual, long least, long most) {
        if (actual < least) {
            violations.add(Violation.LOST, what + " is " + actual + ", not " + least + ": " + order);
        } else if (actual > most) {
            violations.add(Violation.DOUBLED, what + " is " + actual + ", not " + most + ": " + order);
        }
    }

    private static String status(Order order) {
        if (order.refundedAmount() == 0) {
            return order.paidAmount() == 0 ? "pending" : "paid";
        }
        return order.refundedAmount() < order.paidAmount() ? "partially_refunded" : "refunded";
    }

    private static List<Notice> acknowledged(List<Notice> notices) {
        return notices.stream().filter(notice -> notice.acknowledged().get()).toList();
    }

    private static long sum(List<Notice> notices) {
        return notices.stream().mapToLong(Notice::amount).sum();
    }
}
