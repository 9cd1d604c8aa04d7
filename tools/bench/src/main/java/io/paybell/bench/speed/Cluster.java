package io.paybell.bench.speed;

import io.paybell.bench.process.Child;
import io.paybell.bench.process.Children;
import io.paybell.bench.process.Launch;
import io.paybell.bench.process.Postgres;
import io.paybell.embedded.DataFolder;
import io.paybell.embedded.KafkaProcess;
import io.paybell.embedded.Ports;
import io.paybell.simulator.KeyFolder;
import io.paybell.simulator.PaybellClient;
import io.paybell.simulator.Simulator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** PostgreSQL, Kafka and the services as they are deployed, a process each, on data that is thrown away at the end. */
public final class Cluster implements AutoCloseable {
    public static final String INGRESS = "ingress-service";
    public static final String ORDERS = "order-consumer";
    public static final String POINTS = "points-consumer";
    public static final String COMPENSATOR = "compensator";
    public static final String WEBHOOKS = "webhook-consumer";
    public static final List<String> PIPELINE = List.of(INGRESS, ORDERS, POINTS, COMPENSATOR, WEBHOOKS);

    /** Only Linux has them. */
    static final String[] HUGE_PAGES = {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages"};

    private static final String KAFKA = "kafka";

    public record Service(Child process, int port, int managementPort) {}

    private final Children children =
            new Children(Path.of(System.getProperty("paybell.home", "."), "tools/bench/target/bench-logs"));
    private final DataFolder data = DataFolder.temporary();
    private final KeyFolder keys = KeyFolder.quick(data.path().resolve("keys"));
    private final Simulator simulator = new Simulator(keys, Clock.systemUTC());
    private final Postgres postgres;
    private final int kafkaPort = Ports.free();
    private final Map<String, Object> settings = new LinkedHashMap<>();
    private final Map<String, Service> running = new LinkedHashMap<>();

    /** Starts PostgreSQL. The broker starts with the first service. */
    public Cluster() {
        children.atEnd(data::close);
        postgres = new Postgres(children, data);
        settings.put("accounts", simulator.accounts());
        settings.put("database", postgres.settings(postgres.port()));
        settings.put("kafka", Map.of("bootstrap-servers", kafkaServers()));
    }

    /** The settings file's sections, to change before {@link #start}. */
    public Map<String, Object> settings() {
        return settings;
    }

    /** Starts modules in 256 MB heaps, and returns once they are ready. */
    public void start(List<String> modules) {
        start(modules, Map.of());
    }

    public void start(List<String> modules, Map<String, String> environment) {
        Path file = data.path().resolve("paybell.yaml");
        try {
            Simulator.writeSettings(file, settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!running.containsKey(KAFKA)) {
            Launch broker = sized(Launch.kafka(data.path().resolve("broker"), kafkaPort));
            running.put(
                    KAFKA, new Service(children.start(KAFKA, broker).awaitOutput(KafkaProcess.READY), kafkaPort, 0));
        }
        for (String module : modules) {
            int port = Ports.free();
            int managementPort = Ports.free();
            Launch launch = sized(Launch.module(module))
                    .ports(port, managementPort)
                    .environment("PAYBELL_CONFIG", file)
                    .environment("PAYBELL_API_TOKEN", token());
            environment.forEach(launch::environment);
            running.put(module, new Service(children.start(module, launch), port, managementPort));
        }
        modules.stream().map(this::service).forEach(service -> service.process.awaitReady(service.managementPort));
    }

    public void stop(List<String> modules) {
        for (String module : modules) {
            service(module).process.kill();
            running.remove(module);
        }
    }

    public Service service(String module) {
        return Objects.requireNonNull(running.get(module), module + " is not running");
    }

    /** With the administrator's token. */
    public PaybellClient client(String module) {
        return new PaybellClient(URI.create("http://" + Launch.LOOPBACK + ":" + service(module).port), token());
    }

    public String token() {
        return data.secret("api-token");
    }

    public String kafkaServers() {
        return Launch.LOOPBACK + ":" + kafkaPort;
    }

    public Postgres postgres() {
        return postgres;
    }

    public Simulator simulator() {
        return simulator;
    }

    /** For files that go with the rest of the data. */
    public Path folder() {
        return data.path();
    }

    @Override
    public void close() {
        children.close();
    }

    KeyFolder keys() {
        return keys;
    }

    Children children() {
        return children;
    }

    Map<String, Service> running() {
        return running;
    }

    /** Starts counting each part's processor time. */
    Map<String, Cpu> countCpu() {
        var parts = new LinkedHashMap<String, Cpu>();
        running.forEach((name, service) -> parts.put(name, Cpu.of(service.process.handle())));
        parts.put("postgresql", Cpu.ofPostgres(data.path()));
        parts.put("load generator", Cpu.of(ProcessHandle.current()));
        return parts;
    }

    private static Launch sized(Launch launch) {
        return launch.options("-Xms256m", "-Xmx256m", "-XX:+UseParallelGC").options(HUGE_PAGES);
    }
}
