package io.paybell.bench.scale;

import io.paybell.bench.process.Await;
import io.paybell.bench.speed.Cluster;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.SimulatorServer;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Imported orders that have expired unpaid. Each takes a query and a close at the platform, and a trip through the
 * pipeline. The platform is WeChat Pay v2, whose cheap signatures leave Paybell's own work to be measured.
 */
final class AbandonedOrders {
    private static final int USUAL_CALLS_PER_SECOND = 20;
    private static final int MOST_CALLS_PER_SECOND = 100_000;
    private static final Duration SETTINGS_RELOAD = Duration.ofSeconds(3);

    /** More than the usual rate closes while the settings reload. */
    private static final int UNTIMED_CLOSES = 100;

    private final Cluster cluster;
    private final SimulatorServer server;
    private final PlatformApi platform;
    private int imported;

    AbandonedOrders(Cluster cluster, SimulatorServer server) {
        this.cluster = cluster;
        this.server = server;
        platform = cluster.simulator().weChatV2();
        configure("1h", USUAL_CALLS_PER_SECOND);
    }

    /** Imports more orders while none is due, then makes them all due at once. */
    double secondsToQueue(int count) throws IOException {
        configure("1h", USUAL_CALLS_PER_SECOND);
        Await.pause(SETTINGS_RELOAD);
        int first = imported;
        importOrders(count);
        configure("1s", USUAL_CALLS_PER_SECOND);
        return secondsBetween(() -> isQueued(first), () -> isQueued(imported - 1));
    }

    /** Lifts the limit on calls. The rest of the orders stay in the queue. */
    double secondsToClose(int count) {
        long from = events() + UNTIMED_CLOSES;
        configure("1s", MOST_CALLS_PER_SECOND);
        return secondsBetween(() -> events() >= from, () -> events() >= from + count);
    }

    void check() {
        long wrong = cluster.postgres().number("""
                select (select count(*) from events where type <> 'order.closed')
                     + (select count(*) from platform_calls where outcome <> 'nothing')
                     + (select count(*) from orders where status <> 'closed'
                        and not exists (select from platform_checks where reference = id))""");
        if (wrong > 0) {
            throw new IllegalStateException(wrong + " unexpected events, failed calls or orders that were not queued");
        }
    }

    private void configure(String firstAfter, int callsPerSecond) {
        var account = new HashMap<>(server.settings(platform));
        account.put("calls-per-second", callsPerSecond);
        account.put("download-bills", false);
        cluster.settings().put("accounts", Map.of(platform.account(), account));
        cluster.settings().put("compensator", Map.of("queries", Map.of("first-after", firstAfter)));
        cluster.start(List.of());
    }

    private void importOrders(int count) throws IOException {
        Path file = cluster.folder().resolve("orders");
        String terms = "," + platform.account() + ",100,CNY," + Instant.now().minus(Duration.ofHours(1)) + "\n";
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id,account,amount,currency,expires_at\n");
            for (int i = 0; i < count; i++) {
                out.write(id(imported++) + terms);
            }
        }
        new Requests(cluster).importOrders(file, count);
    }

    /** It may have left the queue again. */
    private boolean isQueued(int index) {
        return !cluster.postgres()
                .texts("""
                        select 1 from platform_checks where account = ? and reference = ?
                        union all select 1 from events where subject = ?""", platform.account(), id(index), id(index))
                .isEmpty();
    }

    /** Each is an order that has closed. */
    private long events() {
        return cluster.postgres().number("select coalesce(max(id), 0) from events");
    }

    private static String id(int index) {
        return "S" + (1_000_000_000L + index);
    }

    private static double secondsBetween(BooleanSupplier begun, BooleanSupplier ended) {
        long start = nanosWhen(begun);
        return (nanosWhen(ended) - start) / 1e9;
    }

    private static long nanosWhen(BooleanSupplier condition) {
        if (!Await.until(Requests.LIMIT, condition)) {
            throw new IllegalStateException("the sweep has stalled");
        }
        return System.nanoTime();
    }
}
