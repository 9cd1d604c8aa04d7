package io.paybell.ingress.relay;

import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import java.util.List;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Debezium's connector, with a rest after each poll that finds nothing. Debezium spins through the last millisecond of
 * every poll, so an interval short enough for a busy relay would cost an idle one a tenth of a core.
 */
public final class RestingConnector extends PostgresConnector {
    private static final long REST_MILLIS = 40;

    @Override
    public Class<? extends Task> taskClass() {
        return RestingTask.class;
    }

    public static final class RestingTask extends PostgresConnectorTask {
        @Override
        public List<SourceRecord> doPoll() throws InterruptedException {
            List<SourceRecord> records = super.doPoll();
            if (records.isEmpty()) {
                Thread.sleep(REST_MILLIS);
            }
            return records;
        }
    }
}
