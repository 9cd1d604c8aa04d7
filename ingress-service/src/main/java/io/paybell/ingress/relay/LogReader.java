package io.paybell.ingress.relay;

import com.google.common.primitives.Ints;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import io.paybell.runtime.pipeline.Outbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One run of the embedded Debezium engine, from the slot to Kafka. After any failure a new one is made. */
final class LogReader implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(LogReader.class);
    private static final int MAX_BATCH_ROWS = 512;
    private static final Duration MAX_SILENCE = Duration.ofSeconds(20);
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("name", "paybell-relay"),
            Map.entry("connector.class", RestingConnector.class.getName()),
            Map.entry("plugin.name", "pgoutput"),
            Map.entry("topic.prefix", "paybell"),
            Map.entry("publication.name", Slot.PUBLICATION),
            Map.entry("publication.autocreate.mode", "disabled"),
            Map.entry("table.include.list", ".*\\.outbox"),
            // Any database user can emit a logical message; only the table's rows are ours.
            Map.entry("message.prefix.exclude.list", ".*"),
            Map.entry("snapshot.mode", "no_data"),
            // The slot alone says where to resume: Debezium can skip rows when it resumes from a stored offset.
            Map.entry("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore"),
            Map.entry("offset.flush.interval.ms", "1000"),
            Map.entry("status.update.interval.ms", "1000"),
            // The engine's own retry can lose the batch in hand.
            Map.entry("errors.max.retries", "0"),
            Map.entry("slot.max.retries", "1"),
            Map.entry("slot.retry.delay.ms", "500"),
            Map.entry("poll.interval.ms", "10"),
            Map.entry("max.batch.size", Integer.toString(MAX_BATCH_ROWS)),
            Map.entry("max.queue.size", "1024"),
            Map.entry("max.queue.size.in.bytes", Integer.toString(16 << 20)),
            Map.entry("record.processing.threads", "1"),
            Map.entry("record.processing.shutdown.timeout.ms", "100"),
            Map.entry("extended.headers.enabled", "false"));

    private final Publisher publisher;
    private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
    private volatile long lastHeardNanos = System.nanoTime();
    private volatile boolean streaming;
    private volatile @Nullable Throwable ended;

    LogReader(Properties connection, String slot, Publisher publisher) {
        this.publisher = publisher;
        var properties = new Properties();
        properties.putAll(connection);
        properties.putAll(SETTINGS);
        properties.put("slot.name", slot);
        engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(properties)
                .using(LogReader.class.getClassLoader())
                .notifying(this::relay)
                .using((success, message, error) -> ended = error != null ? error : new IllegalStateException(message))
                .build();
        start("debezium", engine);
    }

    boolean streaming() {
        return streaming;
    }

    void requireAlive() {
        if (ended != null) {
            throw new IllegalStateException("Debezium stopped", ended);
        }
        if (System.nanoTime() - lastHeardNanos > MAX_SILENCE.toNanos()) {
            throw new IllegalStateException("no heartbeat came through the replication stream");
        }
    }

    /** Waits only briefly: an engine on a hanging connection takes long to stop, and its successor need not wait. */
    @Override
    public void close() {
        try {
            start("debezium-close", this::closeEngine).join(2_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void closeEngine() {
        try {
            engine.close();
        } catch (IOException | RuntimeException e) {
            LOG.debug("Debezium had already stopped", e);
        }
    }

    private void relay(
            List<RecordChangeEvent<SourceRecord>> changes,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer)
            throws InterruptedException {
        var rows = new ArrayList<Outbox.Row>();
        for (RecordChangeEvent<SourceRecord> change : changes) {
            lastHeardNanos = System.nanoTime();
            streaming = true;
            if (change.record().value() instanceof Struct value
                    && value.schema().field("after") != null) {
                Struct row = value.getStruct("after");
                if (!row.getString("topic").equals(Outbox.HEARTBEAT)) {
                    rows.add(Outbox.Row.parse(row.getString("topic"), row.getString("records")));
                }
            }
        }
        try {
            publisher.publish(rows);
        } catch (ExecutionException e) {
            throw new IllegalStateException("Kafka did not take the records", e);
        }
        for (RecordChangeEvent<SourceRecord> change : changes) {
            committer.markProcessed(change);
        }
        committer.markBatchFinished();
        if (changes.size() < MAX_BATCH_ROWS) {
            Thread.sleep(gatheringMillis(
                    rows.stream().mapToInt(row -> row.lines().size()).sum()));
        }
    }

    /** Under heavy load, fewer and larger batches spare the broker and every consumer. Otherwise there is no wait. */
    private static long gatheringMillis(int recordsJustSent) {
        return Ints.constrainToRange((recordsJustSent - 100) / 7, 0, 150);
    }

    private static Thread start(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
