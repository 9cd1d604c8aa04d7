package io.paybell.ingress.messages;

import io.paybell.runtime.api.Audit;
import io.paybell.runtime.api.Problem;
import io.paybell.runtime.api.Roles;
import io.paybell.runtime.db.Database;
import io.paybell.runtime.db.Sql;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/rejections")
public class RejectedContentResource {
    private final Database database;
    private final Audit audit;

    RejectedContentResource(Database database, Audit audit) {
        this.database = database;
        this.audit = audit;
    }

    @GET
    @Path("{id}/content")
    @RolesAllowed(Roles.VIEWER)
    @Operation(summary = "Read a refused callback's fields, with buyer details masked")
    public Content read(long id) {
        return Content.masked(database.autocommit(sql -> body(sql, id)));
    }

    @POST
    @Path("{id}/reveal")
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Read a refused callback's fields in full; this is audited")
    public Content reveal(long id) {
        return Content.revealed(body(id));
    }

    @GET
    @Path("{id}/body")
    @Produces(MediaType.APPLICATION_OCTET_STREAM)
    @RolesAllowed(Roles.OPERATOR)
    @Operation(summary = "Read a refused callback's body as it arrived; this is audited")
    public byte[] body(long id) {
        return database.transaction(sql -> {
            audit.record(sql, "rejections.reveal", Long.toString(id), Map.of());
            return body(sql, id);
        });
    }

    private static byte[] body(Sql sql, long id) {
        return sql.first("select body from rejections where id = ? and body is not null", row -> row.getBytes(1), id)
                .orElseThrow(() -> Problem.notFound("the rejection log has no body for entry " + id));
    }
}
