package io.paybell.console.bills;

import io.paybell.console.api.Api;
import io.paybell.console.api.Rows;
import io.paybell.console.api.Url;
import java.time.YearMonth;
import java.util.concurrent.CompletableFuture;

/** Where the reconciliation API is. */
public final class Bills {
    public record Account(String name, boolean hasBills) {}

    private Bills() {}

    public static CompletableFuture<Rows<Account>> accounts(Api api) {
        return api.list(Api.v1("accounts"), Account.class);
    }

    public static Url day(String account, Object date) {
        return Api.v1("accounts").slash(account).slash("bills").slash(date);
    }

    /** @param what {@code bills}, {@code report} or {@code report.csv} */
    static Url month(String account, String what, YearMonth month) {
        return Api.v1("accounts")
                .slash(account)
                .slash(what)
                .with("from", month.atDay(1))
                .with("to", month.atEndOfMonth());
    }
}
