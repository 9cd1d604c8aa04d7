package io.paybell.bench.drill.load;

import com.google.common.base.Suppliers;
import io.paybell.core.Money;
import io.paybell.simulator.Message;
import io.paybell.simulator.Platform;
import io.paybell.simulator.Simulator;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.Supplier;

/**
 * A seeded stream of orders and their callbacks, shuffled so that a refund may precede its payment, and a payment its
 * order. Most facts are never sent again once acknowledged, because a resend would hide their loss.
 */
public final class Workload {
    private static final int CUSTOMERS = 200;
    private static final int UNPAID_PERCENT = 4;
    private static final int FORGED_PERCENT = 10;
    private static final int REFUNDED_PERCENT = 30;
    private static final int RESENT_PERCENT = 35;
    private static final int MAX_RESENDS = 20;
    /** Signing with RSA would use up the cores that the services need. */
    private static final int CHEAP_PER_RSA_SALE = 4;
    /** How many errands may overtake a first message, and a resend. */
    private static final int SHUFFLE = 200;

    private static final int RESEND_SHUFFLE = 2_000;

    private record Queued(long position, Errand errand) {}

    private final Simulator simulator;
    private final Random random;
    private final List<Platform> rsaPlatforms;
    private final List<Platform> weighted = new ArrayList<>();
    private final Queue<Queued> queue = new PriorityQueue<>(Comparator.comparingLong(Queued::position));
    private final List<Sale> sales = new ArrayList<>();
    private long position;

    public Workload(Simulator simulator, long seed) {
        this.simulator = simulator;
        random = new Random(seed);
        rsaPlatforms = List.of(simulator.alipay(), simulator.weChat(), simulator.unionPay());
        for (Platform platform : simulator.platforms()) {
            weighted.addAll(Collections.nCopies(rsaPlatforms.contains(platform) ? 1 : CHEAP_PER_RSA_SALE, platform));
        }
    }

    public synchronized List<Sale> sales() {
        return List.copyOf(sales);
    }

    /** A new order whose payment the caller sends, padded to the given size. */
    public synchronized Errand.Genuine paddedPayment(int bytes) {
        var platform = simulator.aggregator();
        Trade trade = newTrade(platform);
        var fields = platform.fields(trade);
        fields.put("extParam", "x".repeat(bytes));
        var notice = new Notice(trade.transactionId(), trade.amount().minor());
        register(platform, trade, List.of(notice), List.of());
        return new Errand.Genuine(platform, () -> platform.sign(fields), notice);
    }

    synchronized Errand next() {
        position++;
        while (queue.isEmpty() || queue.element().position > position) {
            addSale();
        }
        return queue.remove().errand;
    }

    /** What is left of the sales that have begun. */
    synchronized Optional<Errand> remaining() {
        return Optional.ofNullable(queue.poll()).map(Queued::errand);
    }

    private void addSale() {
        Platform platform = weighted.get(random.nextInt(weighted.size()));
        Trade trade = newTrade(platform);
        boolean unpaid = chance(UNPAID_PERCENT);
        if (unpaid || chance(FORGED_PERCENT)) {
            Trade claimed = platform.trade(trade.reference(), trade.amount(), trade.paidAt());
            enqueue(new Errand.Forgery(platform, platform.forged(claimed)), SHUFFLE);
        }
        if (unpaid) {
            register(platform, trade, List.of(), List.of());
        } else {
            Notice payment = announce(platform, trade, trade.amount().minor(), () -> platform.paid(trade));
            register(platform, trade, List.of(payment), refund(platform, trade));
        }
    }

    private List<Notice> refund(Platform platform, Trade trade) {
        var refunds = new ArrayList<Notice>();
        long price = trade.amount().minor();
        // A WeChat v2 refund notice is unsigned, and so has no effect without a query.
        long total = platform.equals(simulator.weChatV2()) ? price : 0;
        while (total < price && chance(REFUNDED_PERCENT)) {
            long amount = chance(REFUNDED_PERCENT) ? price - total : 1 + random.nextLong(price - total);
            total += amount;
            var refund =
                    new TradeRefund(trade, trade.reference() + "R" + refunds.size(), amount, total, trade.paidAt());
            refunds.add(announce(platform, trade, amount, () -> platform.refunded(refund)));
        }
        return refunds;
    }

    private Notice announce(Platform platform, Trade trade, long amount, Supplier<Message> signer) {
        var notice = new Notice(trade.transactionId(), amount);
        var errand = new Errand.Genuine(
                platform, rsaPlatforms.contains(platform) ? Suppliers.ofInstance(signer.get()) : signer, notice);
        enqueue(errand, SHUFFLE);
        for (int resends = chance(RESENT_PERCENT) ? 1 + random.nextInt(MAX_RESENDS) : 0; resends > 0; resends--) {
            enqueue(errand, RESEND_SHUFFLE);
        }
        return notice;
    }

    private Trade newTrade(Platform platform) {
        var price = new Money(100 + random.nextInt(100_000), "CNY");
        return platform.trade("DRILL" + (100_000_000 + sales.size()), price, Instant.now());
    }

    private void register(Platform platform, Trade trade, List<Notice> payments, List<Notice> refunds) {
        String customer = "customer-" + random.nextInt(CUSTOMERS);
        sales.add(new Sale(trade.reference(), customer, payments, refunds));
        String terms = """
                {"account": "%s", "amount": %s, "currency": "CNY", "customer_id": "%s"}""".formatted(platform.account(), trade.amount().minor(), customer);
        enqueue(new Errand.Registration(trade.reference(), terms), SHUFFLE / 2);
    }

    private void enqueue(Errand errand, int shuffle) {
        queue.add(new Queued(position + random.nextInt(shuffle), errand));
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }
}
