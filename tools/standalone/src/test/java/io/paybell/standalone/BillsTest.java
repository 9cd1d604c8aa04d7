package io.paybell.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.compensator.bills.Leases;
import io.paybell.core.Money;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import io.paybell.standalone.harness.BillingTest;
import io.paybell.standalone.harness.World;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class BillsTest extends BillingTest {
    @Inject
    Leases leases;

    @Test
    void withEveryCallbackDroppedDownloadedBillsAlonePayEachOrderOnce() {
        var trades = new LinkedHashMap<String, List<Trade>>();
        for (PlatformApi platform : world.simulator.apis()) {
            String account = World.withApi(platform);
            List<Trade> paid = List.of(unheard(platform, account), unheard(platform, account));
            paid.forEach(this::withoutQueries);
            paid.forEach(platform.books()::pay);
            platform.books()
                    .refund(paid.get(1), "R" + newId(), 2_000, noon(platform).plusSeconds(600));
            trades.put(account, paid);
            assertThat(api.call("POST", path(account, day) + "/retry", null).status())
                    .isEqualTo(202);
        }

        trades.forEach((account, paid) -> {
            assertFigures(reconciled(account, day), "source=download rows=3 matched=3 recovered=3 differences=0");
            assertOrder(paid.get(0).reference(), "paid", 100);
            assertEvents(paid.get(0).reference(), "order.paid");
            assertOrder(paid.get(1).reference(), "partially_refunded", 80);
            assertThat(count(
                            "notifications where subject = ? and source <> 'bill'",
                            paid.get(0).reference()))
                    .isZero();
            String report = "/v1/accounts/" + account + "/report?from=" + day + "&to=" + day;
            assertFigures(api.get(report).json().at("/totals/0"), "gross=20100 refunds=2000");
        });
    }

    @Test
    void plantedDifferencesYieldExactlyTheirCasesHoweverOftenTheDayRuns() throws IOException {
        var wechat = world.simulator.weChat();
        String account = wechat.account();
        Trade agreed = paidAt(wechat, noon(wechat));
        Trade unbilled = paidAt(wechat, noon(wechat));
        Trade other = paidAt(wechat, noon(wechat));
        Trade missed = unheard(wechat, account);
        Trade refundUnbilled = paidAt(wechat, noon(wechat));
        Trade refundMissed = paidAt(wechat, noon(wechat));
        Trade refundOther = paidAt(wechat, noon(wechat));
        TradeRefund agreedRefund = refundOf(agreed, 500, 500, 5);
        TradeRefund otherRefund = refundOf(refundOther, 500, 500, 5);
        List.of(agreedRefund, otherRefund, refundOf(refundUnbilled, 500, 500, 5))
                .forEach(refund -> deliver(wechat, wechat.refunded(refund)));
        Trade till = tradeAt(wechat, "TILL-1", 700, noon(wechat));
        byte[] bill = bill(
                wechat,
                day,
                List.of(agreed, withAmount(other, 9_900), missed, refundUnbilled, refundMissed, refundOther, till),
                List.of(
                        agreedRefund,
                        refundOf(refundMissed, 500, 500, 5),
                        new TradeRefund(refundOther, otherRefund.refundId(), 400, 400, otherRefund.at()),
                        refundOf(till, 100, 100, 5)));
        long casesBefore = count("cases where kind like '%bill%' or kind = 'missing_callback'");

        JsonNode first = reconcile(account, day, bill);

        String figures = "rows=11 matched=5 differences=6 open_cases=6 waiting=0 unregistered_rows=2";
        assertFigures(first, figures);
        assertFigures(first.at("/unregistered/0"), "currency=CNY payments=1 gross=700 refund_count=1 refunds=100");
        assertOrder(agreed.reference(), "partially_refunded", 95);
        assertOrder(unbilled.reference(), "paid", 100, "missing_in_bill");
        assertOrder(other.reference(), "paid", 100, "bill_amount_differs");
        assertOrder(missed.reference(), "pending", 0, "missing_callback");
        assertOrder(refundUnbilled.reference(), "partially_refunded", 95, "missing_in_bill");
        assertOrder(refundMissed.reference(), "paid", 100, "missing_callback");
        assertOrder(refundOther.reference(), "partially_refunded", 95, "bill_amount_differs");
        assertThat(openCase(other).at("/details/billed/minor").asLong()).isEqualTo(9_900);
        assertThat(items(path(account, day) + "/differences?kind=missing_in_bill&state=open"))
                .hasSize(2);
        assertThat(api.get(path(account, day) + "/differences.csv").body())
                .hasLineCount(7)
                .contains(other.transactionId() + "\t,,99.00,CNY,100.50,CNY");
        assertThat(api.get(path(account, day) + "/unregistered.csv").body())
                .hasLineCount(3)
                .contains("TILL-1");

        List<JsonNode> differences = items(path(account, day) + "/differences");
        assertFigures(reconcile(account, day, bill), figures);
        assertThat(items(path(account, day) + "/differences")).isEqualTo(differences);
        assertThat(count("cases where kind like '%bill%' or kind = 'missing_callback'"))
                .isEqualTo(casesBefore + 6);
    }

    @Test
    void aCaseIsAcceptedDismissedOrSettledByALateCallbackOrABetterBill() throws IOException {
        String account = alipay.account();
        Trade accepted = unheard(alipay, account);
        Trade dismissed = unheard(alipay, account);
        Trade late = unheard(alipay, account);
        Trade unbilled = paidAt(alipay, noon(alipay));
        reconcile(account, day, bill(alipay, day, List.of(accepted, dismissed, late), List.of()));

        assertThat(resolve(openCase(accepted), "retry").body()).contains("no API credentials");
        assertThat(resolve(openCase(unbilled), "accept").status()).isEqualTo(409);
        assertThat(resolve(openCase(accepted), "accept").status()).isEqualTo(200);
        assertThat(resolve(openCase(dismissed), "dismiss").status()).isEqualTo(200);
        deliver(alipay, alipay.paid(late));
        deliver(alipay, alipay.paid(accepted));
        eventually(() -> assertThat(openCases(late.reference())).isEmpty());

        JsonNode after =
                reconcile(account, day, bill(alipay, day, List.of(accepted, dismissed, late, unbilled), List.of()));
        assertFigures(after, "rows=4 matched=3 recovered=2 differences=1 open_cases=0");
        assertOrder(accepted.reference(), "paid", 100);
        assertEvents(accepted.reference(), "order.paid");
        assertOrder(dismissed.reference(), "pending", 0);
        assertOrder(unbilled.reference(), "paid", 100);
    }

    @Test
    void aRowThatThePlatformDoesNotConfirmPaysNothingUntilARetryFindsIt() throws IOException {
        String account = World.withApi(alipay);
        Trade trade = withoutQueries(unheard(alipay, account));

        reconcile(account, day, bill(alipay, day, List.of(trade), List.of()));
        assertOrder(trade.reference(), "pending", 0, "missing_callback");
        assertThat(openCase(trade).at("/details/reason").asText()).contains("did not confirm");

        alipay.books().pay(trade);
        assertThat(resolve(openCase(trade), "retry").status()).isEqualTo(200);
        assertFigures(reconciled(account, day), "matched=1 differences=0");
        assertOrder(trade.reference(), "paid", 100);
    }

    @Test
    void aPaymentNearMidnightWaitsForTheNextBill() throws IOException {
        String account = alipay.account();
        Instant midnight = alipay.dayStart(day.plusDays(1));
        Trade carried = paidAt(alipay, midnight.minusSeconds(2));
        Trade lost = paidAt(alipay, midnight.minusSeconds(2));

        assertFigures(reconcile(account, day, bill(alipay, day, List.of(), List.of())), "differences=0 waiting=2");
        assertOrder(lost.reference(), "paid", 100);

        var asBilled = new Trade(
                carried.reference(), carried.transactionId(), carried.amount(), carried.startedAt(), midnight);
        byte[] next = bill(alipay, day.plusDays(1), List.of(asBilled), List.of());
        assertFigures(reconcile(account, day.plusDays(1), next), "matched=1 differences=0");
        assertFigures(reconciled(account, day), "differences=1 waiting=0");
        assertOrder(carried.reference(), "paid", 100);
        assertOrder(lost.reference(), "paid", 100, "missing_in_bill");
    }

    @Test
    void aRefundThatTheBillRevealsAddsToAlipaysRunningTotal() throws IOException {
        String account = World.withApi(alipay);
        Trade trade = unheard(alipay, account);
        alipay.books().pay(trade);
        TradeRefund announced =
                alipay.books().refund(trade, "R" + newId(), 3_000, noon(alipay).plusSeconds(300));
        alipay.books().refund(trade, "R" + newId(), 2_000, noon(alipay).plusSeconds(600));
        assertThat(api.callback(account, alipay.refunded(announced)).status()).isEqualTo(200);

        assertFigures(reconcile(account, day, alipay.bill(day)), "rows=3 matched=3 recovered=1 differences=0");
        assertThat(order(trade.reference()).path("refunded_amount").asLong()).isEqualTo(5_000);
    }

    @Test
    void aDamagedBillIsRefusedWholeAndLeavesEarlierResultsAlone() throws IOException {
        var wechat = world.simulator.weChatV2();
        String account = wechat.account();
        Trade trade = paidAt(wechat, noon(wechat));
        Trade missed = unheard(wechat, account);
        byte[] packed = bill(wechat, day, List.of(missed, trade), List.of());
        String text = new String(new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes(), UTF_8);
        byte[] damaged = text.replace(trade.transactionId(), "4.2E+27").getBytes(UTF_8);

        var refused = upload(account, day, damaged);
        assertThat(refused.status()).isEqualTo(422);
        assertThat(refused.body()).contains("line 3", "spreadsheet");
        assertFigures(api.get(path(account, day)).json(), "state=failed rows=0");

        reconcile(account, day, bill(wechat, day, List.of(trade), List.of()));
        assertThat(upload(account, day, Arrays.copyOf(packed, packed.length / 2))
                        .body())
                .contains("truncated");
        assertThat(upload(account, day.plusDays(1), packed).body()).contains("not the bill of");
        assertFigures(api.get(path(account, day)).json(), "state=reconciled rows=1 matched=1 differences=0");
        assertOrder(missed.reference(), "pending", 0);
    }

    @Test
    void missedDaysAreDownloadedOnSchedule() {
        String account = "bills-on-schedule";
        LocalDate today = LocalDate.ofInstant(CLOCK.instant(), ZoneOffset.UTC);
        database.inTransaction(
                sql -> sql.execute("insert into bill_schedules values (?, ?)", account, today.minusDays(5)));
        world.setAccount(account, world.platforms.settings(world.simulator.stripe()));
        try {
            for (int back = 2; back < 5; back++) {
                assertFigures(reconciled(account, today.minusDays(back)), "source=download");
            }
            assertThat(api.get(path(account, today.minusDays(5))).status()).isEqualTo(404);
            assertThat(items("/v1/accounts/" + account + "/bills")).hasSizeBetween(3, 4);
        } finally {
            world.setAccount(account, null);
        }
    }

    @Test
    void oneReplicaWorksOnAnAccountAndAnotherTakesOverWhenItsLeaseRunsOut() {
        var ran = new ArrayList<String>();
        leases.hold("leased", () -> {
            leases.hold("leased", () -> ran.add("while held"));
            leases.hold("another", () -> ran.add("another account"));
            database.inTransaction(sql -> sql.execute(
                    "update bill_leases set holder = 'dead', expires_at = 'epoch' where account = 'leased'"));
            leases.hold("leased", () -> ran.add("after expiry"));
        });
        assertThat(ran).containsExactly("another account", "after expiry");
    }

    @Test
    void requestsThatCannotWorkSayWhy() {
        String account = alipay.account();
        byte[] junk = "junk".getBytes(UTF_8);
        assertThat(upload("nobody", day, junk).status()).isEqualTo(404);
        assertThat(upload(world.simulator.aggregator().account(), day, junk).body())
                .contains("has no bills");
        assertThat(upload(account, LocalDate.of(2999, 1, 1), junk).body()).contains("not begun");
        assertThat(upload(account, day, new byte[0]).body()).contains("no body");
        assertThat(api.get("/v1/accounts/" + account + "/bills/2030-02-30").status())
                .isEqualTo(400);
        assertThat(api.get(path(account, day) + "/differences?kind=late_payment")
                        .body())
                .contains("kind must be one of missing_callback");
        assertThat(world.client(World.VIEWER_TOKEN)
                        .call("PUT", path(account, day), "x")
                        .status())
                .isEqualTo(403);
        assertThat(api.get("/v1/accounts").body()).contains("\"name\":\"" + account + "\",\"channel\":\"alipay\"");
    }

    /** Takes the order off the schedule of active queries, which would otherwise find its payment too. */
    private Trade withoutQueries(Trade trade) {
        for (String table : List.of("check_requests", "platform_checks")) {
            database.inTransaction(
                    sql -> sql.execute("delete from " + table + " where reference = ?", trade.reference()));
        }
        return trade;
    }

    private static Trade withAmount(Trade trade, long minor) {
        return new Trade(
                trade.reference(), trade.transactionId(), new Money(minor, "CNY"), trade.startedAt(), trade.paidAt());
    }
}
