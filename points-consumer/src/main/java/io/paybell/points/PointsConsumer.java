package io.paybell.points;

import io.paybell.runtime.pipeline.BatchConsumer;
import io.paybell.runtime.pipeline.Events;
import io.paybell.runtime.pipeline.Hop;
import io.paybell.runtime.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;

/** Awards and claws back points as {@code paybell.order-events} reports changes. */
@Startup
@Singleton
final class PointsConsumer {
    PointsConsumer(BatchConsumer consumer, Settings settings, Clock clock) {
        Supplier<Rates> rates = settings.watch("points rates", Rates::read);
        consumer.follow(Hop.POINTS, (sql, ids) -> {
            List<OrderSnapshot> orders = Events.load(sql, ids).stream()
                    .map(event -> OrderSnapshot.of(event.document()))
                    .toList();
            Awards.apply(sql, orders, rates.get(), clock.instant());
        });
    }
}
