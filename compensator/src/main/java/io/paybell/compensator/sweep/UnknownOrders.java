package io.paybell.compensator.sweep;

import io.paybell.compensator.CompensatorSettings;
import io.paybell.core.Fact;
import io.paybell.runtime.OutageLog;
import io.paybell.runtime.cases.Cases;
import io.paybell.runtime.cases.NewCase;
import io.paybell.runtime.db.Database;
import io.paybell.runtime.db.Sql;
import io.paybell.runtime.orders.OrderKey;
import io.paybell.runtime.pipeline.Notifications;
import io.paybell.runtime.pipeline.StoredFact;
import io.paybell.runtime.settings.Settings;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Opens a case for money that has waited too long for its order. Registering the order resolves it. */
@Startup
@Singleton
final class UnknownOrders {
    private static final int FACTS_PER_TRANSACTION = 500;

    /** A refund that waits only because its payment is waiting too needs no case of its own. */
    private static final String TAKE_OVERDUE = """
            with overdue as (
                update waiting_facts set reported = true where ctid = any(array(
                    select ctid from waiting_facts where not reported and since <= ?
                    order by since limit ? for update skip locked))
                returning notification_id)
            select n.id, n.kind = 'refund' and exists (
                select from waiting_facts w join notifications p on p.id = w.notification_id
                where w.scope = n.account and w.key = n.subject and p.kind = 'paid')
            from overdue join notifications n on n.id = notification_id""";

    private record Overdue(long notificationId, boolean covered) {}

    private final Database database;
    private final Cases cases;
    private final Clock clock;
    private final Supplier<CompensatorSettings> settings;
    private final OutageLog outage = new OutageLog("Reporting unknown orders");

    UnknownOrders(Database database, Cases cases, Clock clock, Settings settings) {
        this.database = database;
        this.cases = cases;
        this.clock = clock;
        this.settings = settings.watch("compensator settings", CompensatorSettings::read);
    }

    @Scheduled(every = "${paybell.sweep-interval:2s}", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void report() {
        outage.attempt(() -> {
            int taken;
            do {
                taken = database.transaction(this::reportSome);
            } while (taken == FACTS_PER_TRANSACTION);
        });
    }

    private int reportSome(Sql sql) {
        List<Overdue> overdue = sql.list(
                TAKE_OVERDUE,
                row -> new Overdue(row.getLong(1), row.getBoolean(2)),
                clock.instant().minus(settings.get().unknownOrderGrace()),
                FACTS_PER_TRANSACTION);
        List<Long> ids = overdue.stream()
                .filter(fact -> !fact.covered)
                .map(Overdue::notificationId)
                .toList();
        if (!ids.isEmpty()) {
            cases.open(
                    sql,
                    Notifications.load(sql, ids).stream()
                            .map(UnknownOrders::caseFor)
                            .toList());
        }
        return overdue.size();
    }

    private static NewCase caseFor(StoredFact stored) {
        if (stored.fact() instanceof Fact.Refund refund) {
            return new NewCase(
                    OrderKey.of(refund.payment()).unknownOrderCase(),
                    stored.account(),
                    refund.reference(),
                    null,
                    Map.of("transaction_id", refund.payment().transactionId(), "refund_id", refund.refundId()));
        }
        var paid = (Fact.Paid) stored.fact();
        return new NewCase(
                new OrderKey(stored.account(), paid.reference()).unknownOrderCase(),
                stored.account(),
                paid.reference(),
                null,
                Map.of("transaction_id", paid.payment().transactionId(), "received", paid.amount()));
    }
}
