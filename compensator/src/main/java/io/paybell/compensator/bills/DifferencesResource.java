package io.paybell.compensator.bills;

import static io.paybell.compensator.Filters.oneOf;

import io.paybell.compensator.reports.Spreadsheet;
import io.paybell.core.CaseKind;
import io.paybell.core.Money;
import io.paybell.runtime.Json;
import io.paybell.runtime.api.Listing;
import io.paybell.runtime.api.Page;
import io.paybell.runtime.api.Problem;
import io.paybell.runtime.api.Roles;
import io.paybell.runtime.db.Database;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/v1/accounts")
@RolesAllowed(Roles.VIEWER)
public class DifferencesResource {
    private static final int ROWS_PER_QUERY = 5_000;
    private static final List<String> STATES =
            Stream.of(Difference.State.values()).map(Json::name).toList();
    private static final List<String> KINDS = Stream.of(
                    CaseKind.MISSING_CALLBACK, CaseKind.MISSING_IN_BILL, CaseKind.BILL_AMOUNT_DIFFERS)
            .map(Json::name)
            .toList();

    private final BillingAccounts accounts;
    private final Matching matching;
    private final Database database;

    DifferencesResource(BillingAccounts accounts, Matching matching, Database database) {
        this.accounts = accounts;
        this.matching = matching;
        this.database = database;
    }

    static Problem noSuchBill() {
        return Problem.notFound("the account has no bill for that day");
    }

    @GET
    @Path("{account}/bills/{date}/differences")
    @Operation(summary = "List a day's differences")
    public Page<Difference> list(
            String account,
            String date,
            @QueryParam("state") @Nullable String state,
            @QueryParam("kind") @Nullable String kind,
            @BeanParam Listing listing) {
        String name = accounts.get(account).name();
        LocalDate day = DayRange.day("the date", date);
        String wantedState = oneOf("state", state, STATES);
        String wantedKind = oneOf("kind", kind, KINDS);
        return listing.rows(
                (before, limit) -> database.autocommit(
                        sql -> Differences.page(sql, name, day, wantedState, wantedKind, before, limit)),
                Difference::id);
    }

    @GET
    @Path("{account}/bills/{date}/differences.csv")
    @Operation(summary = "Download a day's differences for a spreadsheet")
    public Response differences(String account, String date) {
        LocalDate day = DayRange.day("the date", date);
        load(account, day);
        String header = "date,kind,state,case_id,order_id,reference,transaction_id,refund_id,billed,billed_currency,"
                + "recorded,recorded_currency,line,at";
        return Spreadsheet.download(account + "-" + day + "-differences", header, sheet -> {
            for (List<Difference> page = page(account, day, Long.MAX_VALUE);
                    !page.isEmpty();
                    page = page(account, day, page.get(page.size() - 1).id())) {
                page.forEach(difference -> write(sheet, difference));
            }
        });
    }

    @GET
    @Path("{account}/bills/{date}/unregistered.csv")
    @Operation(summary = "Download the rows of a day's bill that belong to no order")
    public Response unregistered(String account, String date) {
        BillingAccount owner = accounts.get(account);
        LocalDate day = DayRange.day("the date", date);
        Bills.Load load = load(account, day);
        return Spreadsheet.download(
                account + "-" + day + "-unregistered",
                "line,reference,transaction_id,refund_id,amount,currency,fee,fee_currency,at",
                sheet -> matching.unregistered(
                        owner,
                        day,
                        load,
                        row -> sheet.row(
                                row.line(),
                                row.reference(),
                                row.transactionId(),
                                row.refundId(),
                                row.amount().major(),
                                row.amount().currency(),
                                row.fee().major(),
                                row.fee().currency(),
                                row.at())));
    }

    private Bills.Load load(String account, LocalDate day) {
        return database.autocommit(sql -> Bills.load(sql, accounts.get(account), day))
                .orElseThrow(DifferencesResource::noSuchBill);
    }

    private List<Difference> page(String account, LocalDate day, long before) {
        return database.autocommit(sql -> Differences.page(sql, account, day, null, null, before, ROWS_PER_QUERY));
    }

    private static void write(Spreadsheet sheet, Difference difference) {
        Money billed = difference.billed();
        Money recorded = difference.recorded();
        sheet.row(
                difference.date(),
                difference.kind(),
                difference.state(),
                difference.caseId(),
                difference.orderId(),
                difference.reference(),
                difference.transactionId(),
                difference.refundId(),
                billed == null ? null : billed.major(),
                billed == null ? null : billed.currency(),
                recorded == null ? null : recorded.major(),
                recorded == null ? null : recorded.currency(),
                difference.line(),
                difference.at());
    }
}
