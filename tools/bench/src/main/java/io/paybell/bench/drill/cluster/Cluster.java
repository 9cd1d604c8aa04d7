package io.paybell.bench.drill.cluster;

import io.paybell.bench.process.Children;
import io.paybell.bench.process.Launch;
import io.paybell.bench.process.Postgres;
import io.paybell.embedded.DataFolder;
import io.paybell.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** PostgreSQL, Kafka and two replicas of each service, every one a process of its own on loopback. */
public final class Cluster {
    /** Passing this ends the process, which the drill reports: that is its test of bounded memory. */
    public static final int HEAP_MEGABYTES = 160;

    private final Postgres postgres;
    private final FaultyProxy databaseProxy;
    private final Broker broker;
    private final String token;
    private final Map<Service, List<Replica>> replicas = new EnumMap<>(Service.class);

    /** Returns once everything is ready. The replicas start all at once, and so race to migrate the database. */
    public Cluster(Children children, DataFolder data, Set<Service> services, Map<String, Object> ownSettings)
            throws IOException {
        broker = new Broker(children, data.path().resolve("broker"));
        postgres = new Postgres(children, data);
        databaseProxy = new FaultyProxy(postgres.port());
        token = data.secret("api-token");
        var settings = new HashMap<>(ownSettings);
        settings.put("database", postgres.settings(databaseProxy.port()));
        settings.put("kafka", Map.of("bootstrap-servers", broker.address()));
        Path file = data.path().resolve("paybell.yaml");
        Simulator.writeSettings(file, settings);
        broker.awaitReady();
        for (Service service : services) {
            replicas.put(
                    service,
                    Stream.of("-1", "-2")
                            .map(suffix -> new Replica(service.module() + suffix, launch(service, file), children))
                            .toList());
        }
        replicas().forEach(Replica::awaitReady);
    }

    /** The services reach the database through it; the drill's own statements go straight there. */
    public FaultyProxy databaseProxy() {
        return databaseProxy;
    }

    public Postgres postgres() {
        return postgres;
    }

    public Broker broker() {
        return broker;
    }

    public String token() {
        return token;
    }

    public List<Replica> replicas(Service service) {
        return Objects.requireNonNull(replicas.get(service));
    }

    public List<Replica> replicas() {
        return replicas.values().stream().flatMap(List::stream).toList();
    }

    /** A dozen JVMs share one machine and keep restarting, so they are tuned to start fast and not to run fast. */
    static Launch lean(Launch launch, int heapMegabytes) {
        return launch.options(
                "-Xms" + heapMegabytes + "m",
                "-Xmx" + heapMegabytes + "m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:MetaspaceSize=128m",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote");
    }

    private Launch launch(Service service, Path settings) {
        return lean(Launch.module(service.module()), HEAP_MEGABYTES)
                .environment("PAYBELL_CONFIG", settings)
                .environment("PAYBELL_API_TOKEN", token);
    }
}
