package io.paybell.orders;

import io.paybell.runtime.pipeline.BatchConsumer;
import io.paybell.runtime.pipeline.Hop;
import io.paybell.runtime.pipeline.Notifications;
import io.paybell.runtime.pipeline.StoredFact;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;

/** Applies the facts that {@code paybell.notifications} points to. */
@Startup
@Singleton
final class FactConsumer {
    FactConsumer(BatchConsumer consumer, OrderBatches batches) {
        consumer.follow(Hop.ORDERS, (sql, ids) -> {
            OrderBatch batch = batches.begin(sql);
            List<StoredFact> facts = Notifications.load(sql, ids);
            new FactApplier(batch).apply(facts);
            FollowUps.ofRefundNotices(sql, facts, batch.now());
            batch.write();
        });
    }
}
