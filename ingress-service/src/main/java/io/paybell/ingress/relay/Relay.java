package io.paybell.ingress.relay;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.paybell.runtime.OutageLog;
import io.paybell.runtime.db.Sql;
import io.paybell.runtime.pipeline.Kafka;
import io.paybell.runtime.pipeline.Outbox;
import io.paybell.runtime.pipeline.Topic;
import io.quarkus.runtime.Shutdown;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;

/**
 * Keeps one relay running among the ingress replicas. Whatever goes wrong, the cure is the same: let go of everything,
 * stand for election again, and begin by sending the backlog.
 */
@Singleton
public final class Relay {
    private static final Logger LOG = Logger.getLogger(Relay.class);
    private static final long ELECTION_LOCK = 0x70617962656c6cL;
    private static final int TICKS_PER_TOPIC_CHECK = 3;

    public enum State {
        STARTING,
        /** Another replica is the relay. */
        STANDBY,
        ACTIVE,
        /** PostgreSQL or Kafka is out of reach. */
        RETRYING
    }

    private final RelayDatabase database;
    private final Kafka kafka;
    private final Clock clock;
    private final int partitions;
    private final OutageLog outage = new OutageLog("The relay to Kafka");
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread supervisor = new Thread(this::supervise, "relay");
    private volatile State state = State.STARTING;

    Relay(
            RelayDatabase database,
            Kafka kafka,
            Clock clock,
            MeterRegistry meters,
            @ConfigProperty(name = "paybell.partitions", defaultValue = "6") int partitions) {
        this.database = database;
        this.kafka = kafka;
        this.clock = clock;
        this.partitions = partitions;
        Gauge.builder("paybell.relay.active", () -> state == State.ACTIVE ? 1 : 0)
                .description("1 on the replica that is relaying the outbox")
                .register(meters);
    }

    public State state() {
        return state;
    }

    boolean supervised() {
        return supervisor.getState() != Thread.State.TERMINATED;
    }

    @Startup
    void start() {
        supervisor.setDaemon(true);
        supervisor.start();
    }

    @Shutdown
    void stop() throws InterruptedException {
        stopping.countDown();
        supervisor.join(4_000);
    }

    private void supervise() {
        try {
            do {
                try (Connection connection = database.connect()) {
                    var sql = new Sql(connection);
                    if (elected(sql)) {
                        lead(sql);
                    }
                } catch (SQLException | ExecutionException | RuntimeException e) {
                    state = State.RETRYING;
                    outage.failed(e);
                }
            } while (nextTick());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The lock lasts as long as the session, and the server ends a session that has frozen. */
    private boolean elected(Sql sql) throws InterruptedException {
        sql.execute("set idle_session_timeout = '15s'");
        while (sql.ids("select 1 where pg_try_advisory_lock(?)", ELECTION_LOCK).isEmpty()) {
            state = State.STANDBY;
            outage.succeeded();
            if (!nextTick()) {
                return false;
            }
        }
        return true;
    }

    private void lead(Sql sql) throws ExecutionException, InterruptedException {
        var slot = new Slot(sql);
        slot.takeOver();
        try (var topics = new Topics(kafka, partitions)) {
            Map<Topic, String> topicIds = topics.ensure();
            slot.createIfMissing();
            try (var publisher = new Publisher(kafka)) {
                var refill = new Refill(sql, publisher);
                refill.newTopics(topicIds, clock.instant());
                refill.backlog();
                try (var reader = new LogReader(database.forDebezium(), slot.name(), publisher)) {
                    watch(sql, reader, topics, topicIds);
                }
            }
        }
    }

    private void watch(Sql sql, LogReader reader, Topics topics, Map<Topic, String> topicIds)
            throws ExecutionException, InterruptedException {
        for (long tick = 1; nextTick(); tick++) {
            sql.execute("select relay(?, '')", Outbox.HEARTBEAT);
            reader.requireAlive();
            if (tick % TICKS_PER_TOPIC_CHECK == 0 && !topics.ensure().equals(topicIds)) {
                throw new IllegalStateException("a topic was deleted");
            }
            if (state != State.ACTIVE && reader.streaming()) {
                state = State.ACTIVE;
                outage.succeeded();
                LOG.info("This replica is the relay");
            }
        }
    }

    /** False once the service is stopping. */
    private boolean nextTick() throws InterruptedException {
        return !stopping.await(1, TimeUnit.SECONDS);
    }
}
