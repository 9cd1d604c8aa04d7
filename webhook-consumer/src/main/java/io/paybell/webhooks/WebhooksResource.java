package io.paybell.webhooks;

import static io.paybell.runtime.api.RequestJson.required;

import com.google.common.base.Strings;
import io.paybell.core.Times;
import io.paybell.runtime.Json;
import io.paybell.runtime.api.Listing;
import io.paybell.runtime.api.Page;
import io.paybell.runtime.api.Problem;
import io.paybell.runtime.api.Roles;
import io.paybell.runtime.db.Database;
import io.paybell.runtime.db.Sql;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/v1/webhooks")
@RolesAllowed(Roles.VIEWER)
public class WebhooksResource {
    private static final List<String> STATES =
            Arrays.stream(State.values()).map(Json::name).toList();

    private static final String UNDELIVERED = """
            select count(*) filter (where state = 'pending'), count(*) filter (where state = 'failed'),
                   min(created_at) filter (where state = 'pending')
            from webhook_deliveries where state in ('pending', 'failed') and endpoint = ?""";

    /** Adding 0 keeps the planner from walking the primary key past all that was delivered since an outage. */
    private static final String NEWEST_UNDELIVERED = """
            select id from webhook_deliveries where state = ? and endpoint = coalesce(?::text, endpoint) and id + 0 < ?
            order by id + 0 desc limit ?""";

    public record EndpointView(
            String name,
            String url,
            List<String> events,
            long pending,
            long failed,
            @Nullable Instant oldestPendingAt) {}

    public record ResendRequest(@Nullable Instant since) {}

    public record Resent(long resent) {}

    private final Endpoints endpoints;
    private final Delivery.Repository deliveries;
    private final Resends resends;
    private final Lanes lanes;
    private final Database database;

    WebhooksResource(
            Endpoints endpoints, Delivery.Repository deliveries, Resends resends, Lanes lanes, Database database) {
        this.endpoints = endpoints;
        this.deliveries = deliveries;
        this.resends = resends;
        this.lanes = lanes;
        this.database = database;
    }

    @GET
    @Path("endpoints")
    @Operation(summary = "List the webhook endpoints, with the length of their queues")
    public Page<EndpointView> endpoints() {
        return new Page<>(endpoints.current().values().stream().map(this::view).toList(), null);
    }

    @POST
    @Path("endpoints/{name}/resend")
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Send again everything that was queued for an endpoint since a time")
    public Resent resendSince(String name, @Nullable ResendRequest request) {
        Instant since = required("since", required("the body", request).since);
        Times.requirePlausible("since", since);
        if (!endpoints.current().containsKey(name)) {
            throw Problem.notFound("there is no such endpoint in the settings");
        }
        long resent = resends.since(name, since);
        lanes.wake();
        return new Resent(resent);
    }

    @GET
    @Path("deliveries")
    @Operation(summary = "List webhook deliveries with their attempts, newest first")
    public Page<Delivery.View> list(
            @QueryParam("endpoint") @Nullable String endpoint,
            @QueryParam("state") @Nullable String state,
            @QueryParam("order_id") @Nullable String orderId,
            @BeanParam Listing listing) {
        if (state != null && !state.isEmpty() && !STATES.contains(state)) {
            throw Problem.badRequest("state must be one of " + String.join(", ", STATES));
        }
        listing.where("endpoint", endpoint).where("state", state).where("orderId", orderId);
        boolean undelivered = ("pending".equals(state) || "failed".equals(state)) && Strings.isNullOrEmpty(orderId);
        Page<Delivery> page = undelivered
                ? listing.rows((before, count) -> undelivered(state, endpoint, before, count), row -> row.id)
                : listing.page(deliveries::find, row -> row.id);
        return page.map(Delivery::view);
    }

    @GET
    @Path("deliveries/{id}")
    @Operation(summary = "Read a webhook delivery")
    public Delivery.View read(long id) {
        return deliveries
                .findByIdOptional(id)
                .orElseThrow(() -> Problem.notFound("there is no such delivery"))
                .view();
    }

    @POST
    @Path("deliveries/{id}/resend")
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Send a webhook delivery again")
    public Delivery.View resend(long id) {
        String endpoint = read(id).endpoint();
        if (!endpoints.current().containsKey(endpoint)) {
            throw Problem.conflict("the endpoint " + endpoint + " is no longer in the settings");
        }
        resends.one(endpoint, id);
        // The session still holds the row as it was.
        deliveries.getEntityManager().clear();
        Delivery.View due = read(id);
        lanes.wake();
        return due;
    }

    private List<Delivery> undelivered(@Nullable String state, @Nullable String endpoint, long before, int count) {
        List<Long> ids = database.autocommit(
                sql -> sql.ids(NEWEST_UNDELIVERED, state, Strings.emptyToNull(endpoint), before, count));
        return deliveries.list("id in ?1 order by id desc", ids);
    }

    private EndpointView view(Endpoint endpoint) {
        return database.autocommit(sql -> sql.list(
                        UNDELIVERED,
                        row -> new EndpointView(
                                endpoint.name(),
                                endpoint.urlWithoutQuery(),
                                endpoint.types().stream().sorted().toList(),
                                row.getLong(1),
                                row.getLong(2),
                                row.getObject(3) == null ? null : Sql.instant(row, 3)),
                        endpoint.name()))
                .get(0);
    }
}
