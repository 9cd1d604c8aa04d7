package io.paybell.compensator.queries;

import io.paybell.runtime.OutageLog;
import io.paybell.runtime.db.Database;
import io.paybell.runtime.db.Sql;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes {@code platform_calls}, and bounds it by order and by age. */
@Singleton
public final class CallLog {
    private static final int CALLS_PER_ORDER = 50;
    private static final Duration KEPT_FOR = Duration.ofDays(30);
    private static final int BATCH = 1_000;

    private static final String ADD = """
            with trimmed as (
                delete from platform_calls where id = any(array(
                    select id from platform_calls where order_id = ? order by id desc offset ?)))
            insert into platform_calls (order_id, account, reference, call, refund_id, outcome, error, called_at)
            values (?, ?, ?, ?, ?, ?, ?, ?)""";

    private static final String FORGET = """
            delete from platform_calls
            where id = any(array(select id from platform_calls order by id limit ?)) and called_at < ?""";

    record Call(
            @Nullable String orderId,
            String account,
            String reference,
            String name,
            @Nullable String refundId) {}

    private final Database database;
    private final Clock clock;
    private final OutageLog outage = new OutageLog("Removing old platform calls");

    CallLog(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    static void add(Sql sql, Call call, Outcome outcome, @Nullable String error, Instant now) {
        sql.execute(
                ADD,
                call.orderId,
                CALLS_PER_ORDER - 1,
                call.orderId,
                call.account,
                call.reference,
                call.name,
                call.refundId,
                outcome,
                error,
                now);
    }

    @Scheduled(every = "1m", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    public void forgetOld() {
        Instant cutoff = clock.instant().minus(KEPT_FOR);
        outage.attempt(() -> {
            int forgotten;
            do {
                forgotten = database.autocommit(sql -> sql.execute(FORGET, BATCH, cutoff));
            } while (forgotten == BATCH);
        });
    }
}
