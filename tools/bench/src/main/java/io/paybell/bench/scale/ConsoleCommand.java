package io.paybell.bench.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paybell.bench.process.Child;
import io.paybell.bench.process.Children;
import io.paybell.bench.process.Launch;
import io.paybell.bench.speed.Cluster;
import io.paybell.bench.speed.Figures;
import io.paybell.embedded.Ports;
import io.paybell.simulator.PaybellClient;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "console",
        description = "How long each page of the console and each read of the API takes, with few and many orders.")
public final class ConsoleCommand implements Callable<Integer> {
    private static final int FEW = 10_000;
    private static final int WARM_UP_ROUNDS = 40;
    private static final int ROUNDS = 21;

    @Mixin
    Figures figures;

    @Option(names = "--orders", paramLabel = "N", description = "The larger number. Default: ${DEFAULT-VALUE}")
    int many = 1_000_000;

    @Override
    public Integer call() throws IOException {
        try (var cluster = new Cluster();
                var children = new Children(cluster.folder());
                var shop = new ConsoleShop(cluster)) {
            figures.progress("Starting Kafka and Paybell");
            PaybellClient paybell = serve(cluster, children);
            Map<String, String> reads = shop.trade(paybell);
            String session = Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(cluster.token().getBytes(UTF_8));

            figures.progress("With " + FEW + " orders");
            shop.growTo(paybell, FEW);
            medianMillis(paybell, session, reads, WARM_UP_ROUNDS);
            Map<String, Double> before = medianMillis(paybell, session, reads, ROUNDS);

            figures.progress("With " + many + " orders");
            shop.growTo(paybell, many);
            report(before, medianMillis(paybell, session, reads, ROUNDS));
        }
        figures.finish();
        return 0;
    }

    private void report(Map<String, Double> before, Map<String, Double> after) {
        var worst = new LinkedHashMap<String, Double>();
        after.forEach((name, millis) -> {
            double few = figures.put(name + "_few_ms", Objects.requireNonNull(before.get(name)));
            figures.put(name + "_many_ms", millis);
            String group = name.startsWith("api_") ? "worst_api" : "worst_page";
            worst.merge(group + "_ms", millis, Math::max);
            worst.merge(group + "_times_slower", millis / few, Math::max);
        });
        worst.forEach(figures::put);
    }

    /** One process, because the console needs all the APIs at one address. */
    private static PaybellClient serve(Cluster cluster, Children children) {
        cluster.start(List.of());
        int port = Ports.free();
        Child serve = children.start(
                "serve",
                Launch.module("tools/standalone")
                        // The optimising compiler would go on working for minutes, and flatter the second measurement.
                        .options("-XX:+UseParallelGC", "-Xmx512m", "-XX:TieredStopAtLevel=1")
                        .options("-XX:ReservedCodeCacheSize=256m")
                        .environment("PAYBELL_API_TOKEN", cluster.token())
                        .arguments("serve", "--port", Integer.toString(port))
                        .arguments(
                                "--config",
                                cluster.folder().resolve("paybell.yaml").toString())
                        .arguments("--data", cluster.folder().resolve("serve").toString()));
        serve.awaitOutput("Paybell is ready");
        return new PaybellClient(URI.create("http://" + Launch.LOOPBACK + ":" + port), cluster.token());
    }

    /** The reads take turns, so that a pause of the machine's is spread over all of them. */
    private static Map<String, Double> medianMillis(
            PaybellClient paybell, String session, Map<String, String> reads, int rounds) {
        var nanos = new LinkedHashMap<String, long[]>();
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, String> read : reads.entrySet()) {
                long start = System.nanoTime();
                // The API heeds only the token, and the console only the cookie.
                var response = paybell.send(
                        paybell.authorized(read.getValue()).header("Cookie", "paybell_session=" + session));
                nanos.computeIfAbsent(read.getKey(), name -> new long[rounds])[round] = System.nanoTime() - start;
                // A page that gave up on a panel would be quick, and so would a filter that finds nothing.
                if (response.status() != (read.getKey().startsWith("find_") ? 303 : 200)
                        || response.body().contains("<p class=\"failure\" role=\"alert\">")
                        || (response.body().startsWith("{\"items\":[]")
                                && !read.getKey().endsWith("_nothing"))) {
                    throw new IllegalStateException(read.getKey() + " failed with " + response);
                }
            }
        }
        var medians = new LinkedHashMap<String, Double>();
        nanos.forEach((name, times) -> {
            Arrays.sort(times);
            medians.put(name, times[rounds / 2] / 1e6);
        });
        return medians;
    }
}
