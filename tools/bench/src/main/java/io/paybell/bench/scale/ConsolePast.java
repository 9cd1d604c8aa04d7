package io.paybell.bench.scale;

import io.paybell.bench.speed.Cluster;
import io.paybell.bench.speed.History;
import java.time.LocalDate;
import java.util.List;

/**
 * Fills every table that a page or the API reads. Each order is paid and has a webhook delivery. One in ten also has
 * far more than its share of trouble, and belongs to the customer {@code regular}, so that a missing index shows.
 * The failed deliveries come first, as after an outage long ago.
 */
final class ConsolePast {
    private static final int ORDERS_PER_TROUBLE = 10;

    /** The troubled orders among those of {@link History}, each on one of the year's earlier days. */
    private static final String PAST = """
            with past as (
                select ?::text as account, n, 'PAST' || lpad((10 * n)::text, 10, '0') as order_id,
                       ?::date - 1 - n % 364 as day
                from generate_series(?::int, ?::int) as n)
            """;

    private static final List<String> ROWS = List.of("""
            insert into cases (kind, key, state, account, order_id, details, opened_at, resolved_at, resolution, resolved_by)
            select 'late_payment', order_id, 'resolved', account, order_id, '{}', now(), now(), 'accepted', 'admin'
            from past""", """
            insert into audit (at, actor, action, target, details)
            select now(), 'operator-' || n % 10, 'case.accept', n, '{}' from past""", """
            insert into platform_calls (order_id, account, reference, call, outcome, called_at)
            select order_id, account, order_id, 'query', 'paid', now() from past""", """
            insert into rejections (account, reason, detail, address, headers, size, received_at)
            select 'other-' || n % 10, 'malformed', '', '127.0.0.1', '{}', 0, now() from past""", """
            insert into webhook_deliveries (endpoint, event_row, event_id, type, order_id, raises_case, state, created_at,
                                            give_up_at)
            select 'shop', 0, gen_random_uuid(), 'order.paid', 'PAST' || lpad((10 * n - k)::text, 10, '0'), true,
                   case k when 0 then 'failed' else 'delivered' end, now(), now()
            from past, generate_series(0, 9) as k order by k""", """
            insert into waiting_facts (scope, key, notification_id, since, reported)
            select 'other', order_id, m.id, now(), true
            from past join notifications m on m.account = past.account and m.subject = order_id""", """
            insert into bills (account, day, state, source, requested_at, updated_at)
            select distinct account, day, 'reconciled', 'upload', now(), now() from past on conflict do nothing""", """
            insert into bill_differences (account, transaction_id, refund_id, day, kind, state, order_id, at, found_at, due_at)
            select account, order_id, '', day, 'missing_callback', 'settled', order_id, now(), now(), null from past""", """
            insert into point_entries (customer_id, points, kind, order_id, created_at)
            select 'regular', 100, 'award', order_id, now() from past""", """
            update orders set customer_id = 'regular' from past where id = order_id""", """
            insert into callback_counts
            select date_trunc('minute', now()) - n * interval '1 minute', 'other-' || k, 'acknowledged', n
            from past, generate_series(1, 5) as k where n <= 48 * 60 on conflict do nothing""");

    private final Cluster cluster;
    private final String account;
    private final LocalDate lastDay;
    private int orders;

    ConsolePast(Cluster cluster, String account, LocalDate lastDay) {
        this.cluster = cluster;
        this.account = account;
        this.lastDay = lastDay;
    }

    void growTo(int total) {
        new History(cluster).add(total - orders);
        for (String rows : ROWS) {
            cluster.postgres()
                    .execute(
                            PAST + rows, account, lastDay, orders / ORDERS_PER_TROUBLE + 1, total / ORDERS_PER_TROUBLE);
        }
        orders = total;
    }
}
