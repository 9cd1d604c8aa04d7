package io.paybell.ingress;

import io.paybell.channels.KeyInfo;
import io.paybell.runtime.api.Page;
import io.paybell.runtime.api.Roles;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/receivers")
public class ReceiversResource {
    /** What an account receives callbacks with. It holds no secret. */
    public record ReceiverView(
            String account,
            String channel,
            boolean enabled,
            String callbackPath,
            List<KeyInfo> keys,
            List<String> warnings) {}

    private final LiveDoors doors;
    private final Clock clock;

    ReceiversResource(LiveDoors doors, Clock clock) {
        this.doors = doors;
        this.clock = clock;
    }

    @GET
    @RolesAllowed(Roles.VIEWER)
    @Operation(summary = "List the accounts with their callback paths and keys")
    public Page<ReceiverView> list() {
        return new Page<>(
                doors.get().all().stream()
                        .map(door -> new ReceiverView(
                                door.account(),
                                door.channel(),
                                door.enabled(),
                                door.callbackPath(),
                                door.receiver().keys(),
                                door.receiver().warnings(clock.instant())))
                        .toList(),
                null);
    }
}
