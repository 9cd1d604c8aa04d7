package io.paybell.bench.scale;

import io.paybell.bench.speed.Cluster;
import io.paybell.bench.speed.Figures;
import io.paybell.simulator.SimulatorServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sweep",
        description = "How queueing open attempts, and querying and closing them, grow with their number.")
public final class SweepCommand implements Callable<Integer> {
    private static final int GROWTH = 10;
    private static final int ATTEMPTS_PER_TIMED_CLOSE = 250;

    private record Seconds(double queueing, double closing) {}

    @Mixin
    Figures figures;

    @Option(
            names = "--attempts",
            paramLabel = "N",
            description = "The large import; the small one has a tenth. Default: ${DEFAULT-VALUE}")
    int attempts = 1_000_000;

    @Override
    public Integer call() throws IOException {
        try (var cluster = new Cluster();
                SimulatorServer platforms = cluster.simulator().serve()) {
            figures.progress("Starting Kafka and the services");
            var orders = new AbandonedOrders(cluster, platforms);
            cluster.start(List.of(Cluster.INGRESS, Cluster.ORDERS, Cluster.COMPENSATOR));
            // A cold small run would flatter the ratios.
            figures.progress("Warming up");
            orders.secondsToQueue(attempts / GROWTH / 2);
            orders.secondsToClose(3 * attempts / ATTEMPTS_PER_TIMED_CLOSE);
            Seconds small = measure("small", orders, attempts / GROWTH);
            Seconds large = measure("large", orders, attempts);
            figures.put("queue_growth", large.queueing / small.queueing);
            figures.put("close_slowdown", large.closing / small.closing);
            orders.check();
        }
        figures.finish();
        return 0;
    }

    private Seconds measure(String size, AbandonedOrders orders, int count) throws IOException {
        figures.progress("An import of " + count + " expired orders");
        figures.put(size + "_attempts", count);
        double queueing = figures.put(size + "_queue_seconds", orders.secondsToQueue(count));
        int closes = attempts / ATTEMPTS_PER_TIMED_CLOSE;
        double closing = orders.secondsToClose(closes);
        figures.put(size + "_closed_per_second", closes / closing);
        return new Seconds(queueing, closing);
    }
}
