package io.paybell.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.paybell.bench.process.Child;
import io.paybell.bench.process.Launch;
import io.paybell.bench.process.Postgres;
import io.paybell.bench.speed.Workload.Order;
import io.paybell.embedded.Ports;
import io.paybell.simulator.Platform;
import io.paybell.simulator.alipay.SimulatedAlipay;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The synchronous handler as a process, with tables of its own that go when it stops. */
final class BaselineRun {
    /** The handler's two forms, named by their paths. */
    static final String STEPS = "steps";

    static final String ONE_STATEMENT = "one-statement";

    private final Cluster cluster;
    private final Workload workload = new Workload();
    private final int port = Ports.free();
    private final Child process;
    private long acknowledged;

    BaselineRun(Cluster cluster, int poolSize) throws IOException {
        this.cluster = cluster;
        cluster.postgres().execute(Resources.toString(Resources.getResource("baseline.sql"), UTF_8));
        Map<String, String> database =
                cluster.postgres().settings(cluster.postgres().port());
        byte[] key =
                cluster.keys().rsa(SimulatedAlipay.PLATFORM_KEY).getPublic().getEncoded();
        Launch launch = Launch.module("tools/bench")
                .arguments("baseline")
                .options("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC")
                .options(Cluster.HUGE_PAGES)
                .ports(port, Ports.free())
                .property("baseline.platform-key", Base64.getEncoder().encodeToString(key))
                .property("quarkus.datasource.jdbc.url", database.get("url") + "?currentSchema=baseline")
                .property("quarkus.datasource.jdbc.min-size", poolSize)
                .property("quarkus.datasource.jdbc.max-size", poolSize)
                // With a thread per connection, requests queue once, in order, and never for the pool.
                .property("quarkus.thread-pool.max-threads", poolSize)
                // As Paybell's services have it.
                .property(
                        "quarkus.vertx.event-loops-pool-size",
                        Math.max(1, Runtime.getRuntime().availableProcessors() - 1))
                .environment("QUARKUS_DATASOURCE_USERNAME", database.getOrDefault("user", ""))
                .environment("QUARKUS_DATASOURCE_PASSWORD", database.getOrDefault("password", ""));
        process = cluster.children().start("baseline", launch).awaitOutput("Listening on");
    }

    Load.Result flatOut(String form, int count) {
        return Load.flatOut(port, prepare(form, count));
    }

    Load.Result atRate(String form, int count, double perSecond) {
        return Load.atRate(port, prepare(form, count), perSecond);
    }

    void checkAndStop() {
        process.kill();
        Postgres postgres = cluster.postgres();
        Agreement.require(
                acknowledged,
                postgres.number("select count(*) from baseline.orders where status = 'paid'"),
                postgres.number("select count(*) from baseline.ledger"));
        postgres.execute("drop schema baseline cascade; checkpoint");
    }

    private List<byte[]> prepare(String form, int count) {
        List<Order> orders = workload.orders(count, Workload.CUSTOMERS);
        cluster.postgres()
                .execute(
                        "insert into baseline.orders select * from unnest(?::text[], ?::text[], ?::bigint[])",
                        orders.stream().map(Order::id).toArray(String[]::new),
                        orders.stream().map(Order::customerId).toArray(String[]::new),
                        orders.stream().mapToLong(Order::amount).toArray());
        acknowledged += count;
        Platform alipay = cluster.simulator().alipay();
        return Workload.callbacks(workload.inPayingOrder(orders), alipay, form, alipay::paid);
    }
}
