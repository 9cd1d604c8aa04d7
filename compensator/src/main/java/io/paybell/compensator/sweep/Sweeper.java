package io.paybell.compensator.sweep;

import static io.paybell.runtime.db.Sql.longs;

import io.paybell.runtime.OutageLog;
import io.paybell.runtime.db.Database;
import io.paybell.runtime.db.Sql;
import io.paybell.runtime.pipeline.Hop;
import io.paybell.runtime.pipeline.Kafka;
import io.paybell.runtime.pipeline.Outbox;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** Sends again whatever was stored but not handled. It reads only the backlog, so its cost follows the backlog. */
@Singleton
final class Sweeper {
    private static final Logger LOG = Logger.getLogger(Sweeper.class);
    private static final int ROWS_PER_TRANSACTION = 500;

    /** The wait doubles with each resend, from 5 seconds to about 20 minutes. */
    private static final String OVERDUE = """
            select id from backlog
            where hop = ? and id > ? and not parked and sent_at < ?
              and sent_at + interval '5 seconds' * (1 << least(resends, 8)) <= ?
            order by id limit ?""";

    private final Database database;
    private final Kafka kafka;
    private final DeadLetters deadLetters;
    private final Clock clock;
    private final Map<Hop, Checkpoint> checkpoints = new EnumMap<>(Hop.class);
    private final Map<Hop, OutageLog> outages = new EnumMap<>(Hop.class);

    Sweeper(Database database, Kafka kafka, DeadLetters deadLetters, Clock clock) {
        this.database = database;
        this.kafka = kafka;
        this.deadLetters = deadLetters;
        this.clock = clock;
    }

    @Scheduled(every = "${paybell.sweep-interval:2s}", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void sweep() {
        for (Hop hop : Hop.values()) {
            outages.computeIfAbsent(hop, key -> new OutageLog("The sweep for " + hop.service()))
                    .attempt(() -> sweep(hop));
        }
    }

    private void sweep(Hop hop) {
        Instant now = clock.instant();
        if (database.autocommit(sql -> sql.ids(OVERDUE, hop, 0, now, now, 1)).isEmpty()) {
            checkpoints.remove(hop);
            return;
        }
        Checkpoint checkpoint = checkpoints.computeIfAbsent(hop, key -> new Checkpoint(hop, database, now));
        try (var offsets = new Offsets(kafka)) {
            if (!checkpoint.passed(database, offsets, now)) {
                return;
            }
        }
        checkpoints.remove(hop);
        // It reads the whole backlog, so it does not run while a consumer is merely behind.
        deadLetters.parkHopeless(hop);
        int resent = 0;
        for (List<Long> ids = resend(hop, 0, checkpoint);
                !ids.isEmpty();
                ids = resend(hop, ids.get(ids.size() - 1), checkpoint)) {
            resent += ids.size();
        }
        if (resent > 0) {
            LOG.warnf("Sent %d unhandled records to %s again", resent, hop.service());
        }
    }

    private List<Long> resend(Hop hop, long afterId, Checkpoint checkpoint) {
        return database.transaction((Sql sql) -> {
            Instant now = clock.instant();
            List<Long> ids = sql.ids(
                    OVERDUE + " for update skip locked", hop, afterId, checkpoint.takenAt(), now, ROWS_PER_TRANSACTION);
            sql.execute(
                    "update backlog set sent_at = ?, resends = resends + 1 where hop = ? and id = any(?)",
                    now,
                    hop,
                    longs(ids));
            Outbox.resend(sql, hop.table(), ids);
            return ids;
        });
    }
}
