package io.paybell.runtime.pipeline;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import io.paybell.embedded.DataFolder;
import io.paybell.embedded.EmbeddedKafka;
import io.paybell.embedded.Ports;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PollerTest {
    private final DataFolder data = DataFolder.temporary();
    private final EmbeddedKafka broker = new EmbeddedKafka(data, Ports.free());
    private final Kafka kafka = new Kafka(Map.of("bootstrap.servers", broker.bootstrapServers()), "paybell");
    private final String topic = kafka.name(Topic.ORDER_EVENTS);
    private final Set<Long> handled = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> mayFinishBatch = new CompletableFuture<>();
    private Poller poller;

    @BeforeEach
    void startWithATopicWhoseLeaderHasChanged() throws Exception {
        broker.start();
        createTopic();
        broker.stop();
        broker.start();
        startPoller();
    }

    @AfterEach
    void stop() throws Exception {
        poller.stop();
        poller.awaitEnd();
        broker.close();
        data.close();
    }

    @Test
    void aCommitThatOutlivesItsTopicDoesNotStallTheNextReader() throws Exception {
        send(1);
        awaitHandled(1);
        try (var admin = kafka.admin()) {
            admin.deleteTopics(List.of(topic)).all().get();
        }
        createTopic();
        // The old position may skip as many records as it had passed. Resending those is the compensator's job.
        send(2);
        // Long enough that a commit is due the moment the batch ends, before the consumer sees the new topic.
        await().during(Duration.ofMillis(600)).until(() -> !hasCommitted());
        poller.stop();
        mayFinishBatch.complete(null);
        poller.awaitEnd();
        assertThat(hasCommitted()).isTrue();

        startPoller();
        send(3);
        awaitHandled(3);
    }

    private void startPoller() {
        poller = new Poller(kafka, Hop.POINTS, (rowIds, foreign) -> {
            handled.addAll(rowIds);
            mayFinishBatch.join();
        });
    }

    private void awaitHandled(long row) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(handled).contains(row));
    }

    private boolean hasCommitted() throws Exception {
        try (var admin = kafka.admin()) {
            return !admin.listConsumerGroupOffsets(kafka.group(Hop.POINTS))
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .isEmpty();
        }
    }

    private void createTopic() throws Exception {
        try (var admin = kafka.admin()) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
    }

    private void send(long row) {
        var record = new ProducerRecord<byte[], byte[]>(topic, new byte[0]);
        record.headers().add(Kafka.ROW_HEADER, Long.toString(row).getBytes(US_ASCII));
        try (var producer =
                new KafkaProducer<>(kafka.clientProperties(), new ByteArraySerializer(), new ByteArraySerializer())) {
            Futures.getUnchecked(producer.send(record));
        }
    }
}
