package io.paybell.compensator.cases;

import static io.paybell.compensator.Filters.oneOf;
import static io.paybell.runtime.api.RequestJson.required;

import io.paybell.core.CaseKind;
import io.paybell.runtime.Json;
import io.paybell.runtime.api.Listing;
import io.paybell.runtime.api.Page;
import io.paybell.runtime.api.Problem;
import io.paybell.runtime.api.RequestJson;
import io.paybell.runtime.api.Roles;
import io.paybell.runtime.cases.CaseView;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.Arrays;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/v1/cases")
@RolesAllowed(Roles.VIEWER)
public class CasesResource {
    private static final List<String> STATES = List.of("open", "resolved");
    private static final List<String> KINDS =
            Arrays.stream(CaseKind.values()).map(Json::name).toList();

    public record ResolutionRequest(
            @Nullable Action action, @Nullable String note) {}

    private final CaseRow.Repository rows;
    private final CaseActions actions;

    CasesResource(CaseRow.Repository rows, CaseActions actions) {
        this.rows = rows;
        this.actions = actions;
    }

    @GET
    @Operation(summary = "List cases, newest first")
    public Page<CaseView> list(
            @QueryParam("state") @Nullable String state,
            @QueryParam("kind") @Nullable String kind,
            @QueryParam("order_id") @Nullable String orderId,
            @QueryParam("account") @Nullable String account,
            @BeanParam Listing listing) {
        return listing.where("state", oneOf("state", state, STATES))
                .where("kind", oneOf("kind", kind, KINDS))
                .where("orderId", orderId)
                .where("account", account)
                .page(rows::find, row -> row.id)
                .map(CaseRow::view);
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Read a case")
    public CaseView read(long id) {
        return find(id).view();
    }

    @POST
    @Path("{id}/resolution")
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Accept, dismiss or retry an open case")
    public CaseView resolve(long id, @Nullable ResolutionRequest request) {
        ResolutionRequest resolution = required("the body", request);
        return actions.resolve(find(id), required("action", resolution.action), RequestJson.note(resolution.note));
    }

    private CaseRow find(long id) {
        return rows.findByIdOptional(id).orElseThrow(() -> Problem.notFound("there is no such case"));
    }
}
