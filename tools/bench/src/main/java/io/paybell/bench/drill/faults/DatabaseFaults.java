package io.paybell.bench.drill.faults;

import io.paybell.bench.drill.cluster.FaultyProxy;
import io.paybell.bench.drill.cluster.FaultyProxy.Fate;
import io.paybell.bench.process.Await;
import io.paybell.bench.process.Postgres;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Faults of PostgreSQL, its replication slot and the way to it. Each returns a remark for the report. */
record DatabaseFaults(Postgres postgres, FaultyProxy proxy) {
    private static final Duration DOWNTIME = Duration.ofSeconds(1);
    private static final Duration BETWEEN_CUTS = Duration.ofMillis(600);
    private static final Duration SLOT_LIMIT = Duration.ofSeconds(30);
    private static final String DROP_SLOT = """
            do $$ begin
                perform pg_terminate_backend(active_pid, 1000), pg_drop_replication_slot(slot_name)
                from pg_replication_slots;
            exception when object_in_use or undefined_object then null;
            end $$""";

    String crash() {
        postgres.crash();
        Await.pause(DOWNTIME);
        postgres.restart();
        return "";
    }

    String cutConnections() {
        int before = proxy.cuts();
        for (Fate fate : List.of(
                Fate.CUT_AFTER_COMMIT, Fate.CUT_BEFORE_REQUEST, Fate.CUT_AFTER_COMMIT, Fate.CUT_BEFORE_REQUEST)) {
            proxy.doom(fate);
            Await.pause(BETWEEN_CUTS);
        }
        proxy.doom(Fate.HEALTHY);
        return (proxy.cuts() - before) + " cut";
    }

    /** They go on hanging until Paybell has recovered without them. */
    String hangConnections() {
        return proxy.doom(Fate.HANG) + " left hanging";
    }

    String dropSlot() {
        insist("drop the slot", () -> {
            postgres.execute(DROP_SLOT);
            return !postgres.exists("pg_replication_slots");
        });
        return "";
    }

    /** As when a stalled relay passes the cap on retained log. */
    String invalidateSlot() {
        configure("set max_slot_wal_keep_size = 0");
        insist("invalidate the slot", () -> {
            postgres.execute("select pg_switch_wal()");
            postgres.execute("checkpoint");
            return postgres.exists("pg_replication_slots where wal_status = 'lost'");
        });
        configure("reset max_slot_wal_keep_size");
        return "";
    }

    private void configure(String change) {
        postgres.execute("alter system " + change);
        postgres.execute("select pg_reload_conf()");
    }

    private static void insist(String goal, BooleanSupplier attempt) {
        if (!Await.until(SLOT_LIMIT, attempt)) {
            throw new IllegalStateException("The drill could not " + goal);
        }
    }
}
