package io.paybell.ingress.rejections;

import io.paybell.ingress.Door;
import io.paybell.ingress.LiveDoors;
import io.paybell.runtime.api.Listing;
import io.paybell.runtime.api.Page;
import io.paybell.runtime.api.Problem;
import io.paybell.runtime.api.RequestJson;
import io.paybell.runtime.api.Roles;
import io.paybell.runtime.db.Database;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/v1/rejections")
public class RejectionsResource {
    private final Rejection.Repository rejections;
    private final RejectionLog log;
    private final Replays replays;
    private final LiveDoors doors;
    private final Database database;

    RejectionsResource(
            Rejection.Repository rejections, RejectionLog log, Replays replays, LiveDoors doors, Database database) {
        this.rejections = rejections;
        this.log = log;
        this.replays = replays;
        this.doors = doors;
        this.database = database;
    }

    @GET
    @RolesAllowed(Roles.VIEWER)
    @Operation(summary = "List refused callbacks, newest first")
    public Page<Rejection> list(
            @QueryParam("account") @Nullable String account,
            @QueryParam("reason") @Nullable String reason,
            @BeanParam Listing listing) {
        log.flush();
        return listing.where("account", account).where("reason", reason).page(rejections::find, row -> row.id);
    }

    @POST
    @Path("{id}/replay")
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Verify one refused callback again")
    public Replays.ReplayResult replayOne(long id) {
        Rejection rejection = rejections
                .findByIdOptional(id)
                .orElseThrow(() -> Problem.notFound("the rejection log has no entry " + id));
        return replays.replay(door(rejection.account), id, id);
    }

    @POST
    @Path("replay")
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Verify all of an account's refused callbacks again")
    public Replays.ReplayResult replayAll(@QueryParam("account") @Nullable String account) {
        Door door = door(RequestJson.required("account", account));
        log.flush();
        long newest = database.autocommit(sql -> sql.ids("select coalesce(max(id), 0) from rejections"))
                .get(0);
        return replays.replay(door, 0, newest);
    }

    private Door door(String account) {
        Door door = doors.get().find(account);
        if (door == null || !door.enabled()) {
            throw Problem.conflict("the account is disabled or not in the settings");
        }
        return door;
    }
}
