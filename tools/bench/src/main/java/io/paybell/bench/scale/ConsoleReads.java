package io.paybell.bench.scale;

import io.paybell.simulator.PaybellClient;
import io.paybell.simulator.Trade;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What is timed, by name: each page of the console, and each GET of the API with each of its filters. */
final class ConsoleReads {
    /** Those named {@code find_} lead straight to one order. */
    private static final String PAGES = """
            overview          /console
            overview_24h      /console?window=24h
            recent_orders     /console/orders
            find_order        /console/orders?q=PAST0000000001
            find_transaction  /console/orders?q={transaction}
            find_refund       /console/orders?q=R1
            search_customer   /console/orders?q=regular
            search_nothing    /console/orders?q=nothing
            timeline          /console/order?id={order}
            message           /console/messages/1
            open_cases        /console/cases
            filtered_cases    /console/cases?state=resolved&kind=late_payment&account={account}
            case              /console/cases/1
            calendar          /console/bills?account={account}&month={month}
            bill_day          /console/bills/{account}/{day}
            report            /console/report?account={account}&month={month}
            rejections        /console/rejections
            webhooks          /console/webhooks
            accounts          /console/accounts
            audit             /console/audit
            """;

    /** The shop's own rows are the oldest, and so the worst for a list that starts at the newest. */
    private static final String API = """
            api_me                      /v1/me
            api_demo                    /v1/demo
            api_receivers               /v1/receivers
            api_order                   /v1/orders/{order}
            api_order_events            /v1/orders/{order}/events
            api_orders                  /v1/orders
            api_orders_last_page        /v1/orders?cursor=200
            api_orders_by_id            /v1/orders?q={order}
            api_orders_by_transaction   /v1/orders?q={transaction}
            api_orders_by_refund        /v1/orders?q=R1
            api_orders_by_customer      /v1/orders?q=regular
            api_orders_by_customer_next /v1/orders?q=regular&cursor={next}
            api_orders_by_nothing       /v1/orders?q=nothing
            api_points                  /v1/customers/regular/points
            api_entries                 /v1/customers/regular/points/entries
            api_entries_last_page       /v1/customers/regular/points/entries?cursor=200
            api_entries_by_order        /v1/customers/regular/points/entries?order_id={order}
            api_message                 /v1/messages/1
            api_messages_by_order       /v1/messages?order_id={order}
            api_messages_waiting        /v1/messages?waiting=PAST0000000010
            api_rejections              /v1/rejections
            api_rejections_last_page    /v1/rejections?cursor=200
            api_rejections_by_account   /v1/rejections?account={account}
            api_rejections_by_reason    /v1/rejections?reason=bad_signature
            api_rejection_content       /v1/rejections/1/content
            api_rejection_body          /v1/rejections/1/body
            api_statistics_1h           /v1/statistics/callbacks
            api_statistics_24h          /v1/statistics/callbacks?window=24h
            api_statistics_pipeline     /v1/statistics/pipeline
            api_case                    /v1/cases/1
            api_case_counts             /v1/cases/counts
            api_cases                   /v1/cases
            api_cases_last_page         /v1/cases?cursor=200
            api_cases_by_state          /v1/cases?state=open
            api_cases_by_kind           /v1/cases?kind=amount_mismatch
            api_cases_by_account        /v1/cases?account={account}
            api_cases_by_order          /v1/cases?order_id=SHORT0
            api_queries                 /v1/queries
            api_queries_last_page       /v1/queries?cursor=200
            api_queries_by_order        /v1/queries?order_id=PAST0000000010
            api_audit                   /v1/audit
            api_audit_last_page         /v1/audit?cursor=200
            api_audit_by_actor          /v1/audit?actor=operator-1
            api_audit_by_action         /v1/audit?action=bill.upload
            api_audit_by_target         /v1/audit?target={account}
            api_accounts                /v1/accounts
            api_bills_month             /v1/accounts/{account}/bills
            api_bills_year              /v1/accounts/{account}/bills?{year}
            api_bill                    /v1/accounts/{account}/bills/{day}
            api_differences             /v1/accounts/{account}/bills/{day}/differences
            api_differences_by_state    /v1/accounts/{account}/bills/{day}/differences?state=open
            api_differences_by_kind     /v1/accounts/{account}/bills/{day}/differences?kind=missing_callback
            api_differences_csv         /v1/accounts/{account}/bills/{day}/differences.csv
            api_unregistered_csv        /v1/accounts/{account}/bills/{day}/unregistered.csv
            api_report_month            /v1/accounts/{account}/report
            api_report_month_csv        /v1/accounts/{account}/report.csv
            api_report_year             /v1/accounts/{account}/report?{year}
            api_endpoints               /v1/webhooks/endpoints
            api_delivery                /v1/webhooks/deliveries/1
            api_deliveries              /v1/webhooks/deliveries
            api_deliveries_last_page    /v1/webhooks/deliveries?cursor=200
            api_deliveries_by_endpoint  /v1/webhooks/deliveries?endpoint=shop
            api_deliveries_by_state     /v1/webhooks/deliveries?state=failed
            api_deliveries_by_order     /v1/webhooks/deliveries?order_id={order}
            """;

    private ConsoleReads() {}

    /** @param day the day of the shop's bill */
    static Map<String, String> of(PaybellClient paybell, String account, LocalDate day, Trade refunded) {
        String next = paybell.get("/v1/orders?q=regular").json().path("next").asText();
        UnaryOperator<String> fill = path -> path.replace("{account}", account)
                .replace("{order}", refunded.reference())
                .replace("{transaction}", refunded.transactionId())
                .replace("{day}", day.toString())
                .replace("{month}", YearMonth.from(day).toString())
                .replace("{year}", "from=" + day.minusDays(364) + "&to=" + day)
                .replace("{next}", next);
        var reads = new LinkedHashMap<String, String>();
        (PAGES + API).lines().map(line -> line.split(" +", 2)).forEach(read -> reads.put(read[0], fill.apply(read[1])));
        return reads;
    }
}
