package io.paybell.runtime.pipeline;

import static io.paybell.runtime.db.Sql.longs;

import com.google.common.base.Throwables;
import io.micrometer.core.instrument.MeterRegistry;
import io.paybell.core.CaseKind;
import io.paybell.core.Ids;
import io.paybell.runtime.Json;
import io.paybell.runtime.OrderLog;
import io.paybell.runtime.cases.CaseKey;
import io.paybell.runtime.cases.Cases;
import io.paybell.runtime.db.Database;
import io.paybell.runtime.db.DatabaseException;
import io.paybell.runtime.db.Sql;
import io.quarkus.runtime.Shutdown;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/**
 * Handles a poll's records in one transaction, each exactly once. A record only says which backlog row to look at, so
 * a repeated or made-up one finds nothing to do.
 */
@Singleton
public final class BatchConsumer {
    private static final OrderLog LOG = new OrderLog(BatchConsumer.class);
    private static final String ORDER_OF_NOTIFICATION = """
            select order_id from notifications n join order_keys k on k.scope = n.account and k.key = n.subject
            where n.id = ? and order_id is not null""";
    private static final String ORDER_OF_EVENT = "select subject from events where id = ? and topic = 'order_events'";

    private record Taken(long id, boolean parked) {}

    private final Database database;
    private final Cases cases;
    private final MeterRegistry meters;
    private final Kafka kafka;
    private final List<Poller> pollers = new CopyOnWriteArrayList<>();

    BatchConsumer(Database database, Cases cases, MeterRegistry meters, Kafka kafka) {
        this.database = database;
        this.cases = cases;
        this.meters = meters;
        this.kafka = kafka;
    }

    public static CaseKey deadLetter(Hop hop, long id) {
        return CaseKey.of(CaseKind.DEAD_LETTER, Json.name(hop), Long.toString(id));
    }

    /** From now on, gives {@code handler} the ids not yet handled. */
    public void follow(Hop hop, BiConsumer<Sql, List<Long>> handler) {
        follow(hop, handler, () -> {});
    }

    public void follow(Hop hop, BiConsumer<Sql, List<Long>> handler, Runnable afterCommit) {
        pollers.add(new Poller(kafka, hop, (ids, foreign) -> {
            handle(hop, ids, handler);
            count(hop, "foreign", foreign);
            afterCommit.run();
        }));
    }

    @Shutdown
    void stop() throws InterruptedException {
        pollers.forEach(Poller::stop);
        for (Poller poller : pollers) {
            poller.awaitEnd();
        }
    }

    private void handle(Hop hop, List<Long> ids, BiConsumer<Sql, List<Long>> handler) {
        try {
            count(hop, "handled", database.transaction(sql -> takeAndHandle(sql, hop, ids, handler)));
        } catch (RuntimeException failure) {
            if (DatabaseException.isOutage(failure) || ids.isEmpty()) {
                throw failure;
            }
            if (ids.size() == 1) {
                recordFailure(hop, ids.get(0), failure);
                return;
            }
            handle(hop, ids.subList(0, ids.size() / 2), handler);
            handle(hop, ids.subList(ids.size() / 2, ids.size()), handler);
        }
    }

    private int takeAndHandle(Sql sql, Hop hop, List<Long> ids, BiConsumer<Sql, List<Long>> handler) {
        List<Taken> taken = sql.list(
                "delete from backlog where hop = ? and id = any(?) returning id, parked",
                row -> new Taken(row.getLong(1), row.getBoolean(2)),
                hop,
                longs(ids));
        if (!taken.isEmpty()) {
            handler.accept(sql, taken.stream().map(Taken::id).toList());
            cases.settle(
                    sql,
                    taken.stream()
                            .filter(Taken::parked)
                            .map(row -> deadLetter(hop, row.id))
                            .toList());
        }
        return taken.size();
    }

    /** The row stays in the backlog, where the compensator retries it and in the end parks it. */
    private void recordFailure(Hop hop, long id, RuntimeException failure) {
        String error = Ids.printable(Throwables.getRootCause(failure).toString(), 500);
        database.autocommit(sql -> sql.execute(
                "update backlog set failures = failures + 1, last_error = ? where hop = ? and id = ?", error, hop, id));
        count(hop, "failed", 1);
        String query = hop == Hop.ORDERS ? ORDER_OF_NOTIFICATION : ORDER_OF_EVENT;
        String orderId = database.autocommit(sql -> sql.first(query, row -> row.getString(1), id))
                .orElse(null);
        LOG.error(orderId, "%s failed on row %d and carries on: %s", hop.service(), id, error);
    }

    private void count(Hop hop, String outcome, int records) {
        if (records > 0) {
            meters.counter("paybell.records", "hop", Json.name(hop), "outcome", outcome)
                    .increment(records);
        }
    }
}
