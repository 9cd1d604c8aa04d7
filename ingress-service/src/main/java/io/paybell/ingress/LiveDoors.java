package io.paybell.ingress;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.paybell.channels.KeyInfo;
import io.paybell.runtime.settings.Accounts;
import io.paybell.runtime.settings.Settings;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The doors under the latest good settings, and when their certificates expire. */
@Singleton
public final class LiveDoors {
    private static final Logger LOG = Logger.getLogger(LiveDoors.class);

    private final Supplier<Doors> current;
    private final MultiGauge expiry;

    LiveDoors(Settings settings, Accounts accounts, MeterRegistry meters, Clock clock) {
        current = settings.watch("accounts and keys", root -> {
            var doors = new Doors(root, accounts.read(root));
            doors.all()
                    .forEach(door -> door.receiver().warnings(clock.instant()).forEach(LOG::warn));
            LOG.infof(
                    "Taking callbacks for %s",
                    doors.all().stream().map(Door::account).toList());
            return doors;
        });
        expiry = MultiGauge.builder("paybell.certificate.expiry")
                .description("When a platform certificate expires, in Unix time")
                .baseUnit("seconds")
                .register(meters);
    }

    public Doors get() {
        return current.get();
    }

    @Startup
    @Scheduled(every = "10s")
    void publishExpiry() {
        var rows = new ArrayList<MultiGauge.Row<?>>();
        for (Door door : get().all()) {
            for (KeyInfo key : door.receiver().keys()) {
                if (key.expiresAt() != null) {
                    Tags tags = Tags.of("account", door.account(), "fingerprint", key.fingerprint());
                    rows.add(MultiGauge.Row.of(tags, key.expiresAt().getEpochSecond()));
                }
            }
        }
        expiry.register(rows, true);
    }
}
