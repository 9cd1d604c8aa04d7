package io.paybell.runtime.settings;

import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.PropertiesConfigSource;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * Leaves one core free of event loops. With a loop on every core, verifying holds up the commit that all requests wait
 * for, and then has nothing to do while that commit runs.
 */
public final class EventLoops implements ConfigSourceFactory {
    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        int loops = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
        return List.of(new PropertiesConfigSource(
                Map.of("quarkus.vertx.event-loops-pool-size", Integer.toString(loops)),
                "event loops",
                ConfigSource.DEFAULT_ORDINAL));
    }
}
