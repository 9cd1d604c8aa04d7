package io.paybell.bench.scale;

import io.paybell.bench.process.Await;
import io.paybell.bench.speed.Cluster;
import io.paybell.core.Money;
import io.paybell.simulator.PaybellClient;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A shop with more than a screenful of everything that the console lists, and a past of any size. */
final class ConsoleShop implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final int SCREENFUL = 60;
    private static final long PRICE = 10_050;

    private final Cluster cluster;
    private final PlatformApi alipay;
    private final WebhookSink webhooks;
    private final ConsolePast past;
    private final LocalDate day = LocalDate.now(ZoneOffset.UTC).minusDays(1);

    ConsoleShop(Cluster cluster) throws IOException {
        this.cluster = cluster;
        alipay = cluster.simulator().alipay();
        past = new ConsolePast(cluster, alipay.account(), day);
        webhooks = new WebhookSink(true);
        cluster.settings().put("webhooks", Map.of("shop", webhooks.settings()));
    }

    /** Returns the paths to measure, by name. */
    Map<String, String> trade(PaybellClient paybell) throws IOException {
        var billed = new ArrayList<Trade>();
        for (int i = 0; i < SCREENFUL; i++) {
            Trade paid = register(paybell, "SHOP" + i, PRICE);
            paybell.callback(alipay.account(), alipay.paid(paid));
            paybell.callback(alipay.account(), alipay.forged(paid));
            Trade tooLittle = register(paybell, "SHORT" + i, PRICE - 1);
            paybell.callback(alipay.account(), alipay.paid(tooLittle));
            billed.addAll(List.of(paid, tooLittle, register(paybell, "LOST" + i, PRICE)));
        }
        Trade refunded = billed.get(3);
        paybell.callback(alipay.account(), alipay.refunded(new TradeRefund(refunded, "R1", 50, 50, Instant.now())));
        await("the callbacks are applied", () -> cluster.postgres().number("select count(*) from backlog") == 0);
        Path bill = cluster.folder().resolve("bill");
        alipay.writeBill(day, billed, List.of(), bill);
        String billApi = "/v1/accounts/" + alipay.account() + "/bills/" + day;
        paybell.send(paybell.authorized(billApi).PUT(BodyPublishers.ofFile(bill)));
        await("the bill is reconciled", () -> paybell.get(billApi).body().contains("\"reconciled\""));
        return ConsoleReads.of(paybell, alipay.account(), day, refunded);
    }

    void growTo(PaybellClient paybell, int orders) {
        past.growTo(orders);
        // The compensator copies payments for reports every few minutes. All these orders came at once.
        await("the compensator has caught up", () -> reports(paybell));
        cluster.postgres().execute("vacuum analyze");
        cluster.postgres().execute("checkpoint");
    }

    @Override
    public void close() {
        webhooks.close();
    }

    private boolean reports(PaybellClient paybell) {
        var report = paybell.authorized("/v1/accounts/" + alipay.account() + "/report");
        try {
            return paybell.send(report).status() == 200;
        } catch (UncheckedIOException stillCopying) {
            return false;
        }
    }

    private static void await(String what, BooleanSupplier condition) {
        if (!Await.until(PATIENCE, condition)) {
            throw new IllegalStateException("gave up waiting until " + what);
        }
    }

    private Trade register(PaybellClient paybell, String id, long paid) {
        paybell.call(
                "PUT",
                "/v1/orders/" + id,
                Map.of("account", alipay.account(), "amount", PRICE, "currency", "CNY", "customer_id", "regular"));
        return alipay.trade(id, new Money(paid, "CNY"), alipay.dayStart(day).plus(Duration.ofHours(12)));
    }
}
