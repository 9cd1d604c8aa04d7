package io.paybell.runtime.pipeline;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.paybell.runtime.OutageLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a hop's topics on a thread of its own. A batch is retried in place, and no offset passes it until it is done. */
final class Poller {
    /** A commit that is lost only repeats records, which have no second effect, so commits need not be frequent. */
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(500);

    private static final Duration RETRY_DELAY = Duration.ofMillis(500);
    private static final Map<String, Object> SETTINGS = Map.of(
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false,
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false,
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1_000,
            ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 512 << 10,
            ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5_000,
            // A replica that has died, or cannot reach the database, soon leaves its partitions to the others.
            ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 6_000,
            ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000,
            ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, 30_000);

    interface Handler {
        /**
         * @param rowIds in ascending order
         * @param foreign how many more records named no row
         */
        void handle(List<Long> rowIds, int foreign);
    }

    private final Kafka kafka;
    private final Hop hop;
    private final Handler handler;
    private final OutageLog outage;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread thread;

    Poller(Kafka kafka, Hop hop, Handler handler) {
        this.kafka = kafka;
        this.hop = hop;
        this.handler = handler;
        outage = new OutageLog("Consuming for " + hop.service());
        thread = new Thread(this::pollUntilStopped, hop.service());
        thread.setDaemon(true);
        thread.start();
    }

    void stop() {
        stopping.countDown();
    }

    /** Lets the batch in hand finish before the pool closes. */
    void awaitEnd() throws InterruptedException {
        thread.join(4_000);
    }

    private void pollUntilStopped() {
        do {
            try {
                var consumer =
                        new KafkaConsumer<>(properties(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
                try {
                    consumer.subscribe(hop.topics().stream().map(kafka::name).toList());
                    poll(consumer);
                } finally {
                    consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
                }
            } catch (Throwable failure) {
                outage.failed(failure);
            }
        } while (mayRetry());
    }

    private void poll(KafkaConsumer<byte[], byte[]> consumer) {
        var done = new HashMap<TopicPartition, OffsetAndMetadata>();
        boolean uncommitted = false;
        for (long committedNanos = System.nanoTime(); stopping.getCount() > 0; ) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(COMMIT_INTERVAL);
            done.keySet().retainAll(consumer.assignment());
            if (!records.isEmpty()) {
                if (!handled(records)) {
                    return;
                }
                records.nextOffsets().forEach((partition, next) -> done.put(partition, withoutEpoch(next)));
                uncommitted = true;
            }
            if (uncommitted && System.nanoTime() - committedNanos >= COMMIT_INTERVAL.toNanos()) {
                consumer.commitAsync(Map.copyOf(done), (offsets, failure) -> {});
                committedNanos = System.nanoTime();
                uncommitted = false;
            }
        }
    }

    /**
     * A topic that is made anew counts its leader epochs from 0. Given an offset with the old topic's higher epoch, the
     * client takes the new topic's metadata for stale and never reads the partition again, even after a restart.
     */
    private static OffsetAndMetadata withoutEpoch(OffsetAndMetadata position) {
        return new OffsetAndMetadata(position.offset());
    }

    /** False if the service stops first. */
    private boolean handled(ConsumerRecords<byte[], byte[]> records) {
        List<Long> ids = rowIds(records);
        do {
            try {
                handler.handle(ids, records.count() - ids.size());
                outage.succeeded();
                return true;
            } catch (RuntimeException failure) {
                outage.failed(failure);
            }
        } while (mayRetry());
        return false;
    }

    private boolean mayRetry() {
        return !Uninterruptibles.awaitUninterruptibly(stopping, RETRY_DELAY);
    }

    private Map<String, Object> properties() {
        Map<String, Object> properties = kafka.clientProperties();
        properties.putAll(SETTINGS);
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, kafka.group(hop));
        return properties;
    }

    private static List<Long> rowIds(ConsumerRecords<byte[], byte[]> records) {
        var ids = new ArrayList<Long>(records.count());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Header header = record.headers().lastHeader(Kafka.ROW_HEADER);
            Long id = header == null || header.value() == null
                    ? null
                    : Longs.tryParse(new String(header.value(), US_ASCII));
            if (id != null) {
                ids.add(id);
            }
        }
        ids.sort(null);
        return ids;
    }
}
