package io.paybell.channels;

import static io.paybell.channels.Fixtures.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.paybell.channels.Gateway.BillDownload;
import io.paybell.channels.support.JdkPlatformHttp;
import io.paybell.core.Fact;
import io.paybell.core.Money;
import io.paybell.core.PaymentId;
import io.paybell.core.order.Attempt;
import io.paybell.core.order.Order;
import io.paybell.core.order.OrderMachine;
import io.paybell.core.order.OrderStatus;
import io.paybell.core.order.Terms;
import io.paybell.simulator.Books;
import io.paybell.simulator.Fault;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.SimulatorServer;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every channel's API client must do, against its simulated platform on loopback. */
public abstract class GatewayContract {
    protected static final LocalDate YESTERDAY = LocalDate.of(2026, 3, 9);

    @TempDir
    protected Path folder;

    protected PlatformApi platform;
    protected SimulatorServer server;
    protected Account account;
    protected Gateway gateway;
    protected Trade trade;

    /** The simulated platform, with {@link Fixtures#KEYS}. */
    protected abstract PlatformApi platform(Clock clock);

    /** Changes to the settings that give well-formed credentials which the platform does not know. */
    protected abstract Map<String, Object> wrongCredentials();

    /** False if only TLS vouches for the platform's replies. */
    protected boolean signsReplies() {
        return true;
    }

    /** False if the platform has no call that closes an unpaid trade. */
    protected boolean closesTrades() {
        return true;
    }

    @BeforeEach
    protected void connect() throws IOException {
        platform = platform(Fixtures.CLOCK);
        server = new SimulatorServer(List.of(platform));
        account = Fixtures.account(server.settings(platform));
        gateway = gateway(Map.of());
        trade = platform.trade(
                "order20260309001",
                new Money(12_345, "CNY"),
                platform.dayStart(YESTERDAY).plusSeconds(7_200));
    }

    @AfterEach
    protected void disconnect() {
        server.close();
    }

    protected Gateway gateway(Map<String, ?> changedSettings) {
        Account changed = Fixtures.account(Fixtures.with(server.settings(platform), changedSettings));
        var limits = JdkPlatformHttp.Limits.DEFAULT.withCallsPerSecond(10_000);
        return changed.channel()
                .gateway(changed, new JdkPlatformHttp(Fixtures.CLOCK, limits))
                .orElseThrow();
    }

    /** The trade as Paybell knows it before any payment. */
    protected Gateway.Trade byReference() {
        return new Gateway.Trade(trade.reference(), trade.startedAt(), null);
    }

    protected Gateway.Trade byTransaction() {
        return new Gateway.Trade(trade.reference(), trade.startedAt(), trade.transactionId());
    }

    protected TradeRefund refund(String refundId, long amountMinor) {
        return platform.books()
                .refund(trade, refundId, amountMinor, trade.paidAt().plusSeconds(600));
    }

    /** The trade's order after these facts. */
    protected Order orderAfter(List<Fact> facts) {
        var terms = new Terms("order", trade.amount(), null, null);
        Order order = Order.register(terms, Attempt.open(account.name(), trade.reference(), NOW), NOW);
        for (Fact fact : facts) {
            order = OrderMachine.apply(order, account.name(), fact, NOW);
        }
        return order;
    }

    @Test
    protected void anAccountWithoutCredentialsHasNoGateway() {
        Account receiving = Fixtures.account(platform.settings());
        assertThat(receiving.channel().gateway(receiving, JdkPlatformHttp.of(receiving, Fixtures.CLOCK)))
                .isEmpty();
    }

    @Test
    protected void aQueryFindsThePayment() throws IOException {
        platform.books().pay(trade);
        for (Gateway.Trade asked : List.of(byReference(), byTransaction())) {
            Gateway.Answer answer = gateway.query(asked);
            assertIsThePayment(answer.facts());
            assertThat(answer.raw()).isNotEmpty();
        }
        assertThat(server.calls(platform)).isGreaterThanOrEqualTo(2);
    }

    @Test
    protected void anUnknownOrUnpaidTradeStaysPayable() throws IOException {
        assertThat(gateway.query(byReference()).facts()).isEmpty();
        assertThat(gateway.close(byReference()).facts()).isEmpty();
        platform.books().begin(trade);
        assertThat(gateway.query(byReference()).facts()).allMatch(Fact.Paying.class::isInstance);
    }

    @Test
    protected void closingStopsTheBuyerFromPaying() throws IOException {
        platform.books().begin(trade);
        List<Fact> expected = closesTrades() ? List.of(new Fact.AttemptClosed(trade.reference())) : List.of();
        assertThat(gateway.close(byReference()).facts()).isEqualTo(expected);
        assertThat(gateway.close(byReference()).facts()).as("closing again").isEqualTo(expected);
        if (closesTrades()) {
            assertThat(gateway.query(byReference()).facts()).isEqualTo(expected);
        }
        assertThat(platform.books().pay(trade)).isEqualTo(!closesTrades());
    }

    @Test
    protected void closingTooLateGivesThePayment() throws IOException {
        platform.books().pay(trade);
        List<Fact> facts = gateway.close(byReference()).facts();
        if (closesTrades() || !facts.isEmpty()) {
            assertIsThePayment(facts);
        }
        assertThat(platform.books().find(trade.reference()).orElseThrow().state())
                .isEqualTo(Books.State.PAID);
    }

    @Test
    protected void aRefundQueryGivesThatRefundAlone() throws IOException {
        platform.books().pay(trade);
        refund("refund20260309001", 1_000);
        TradeRefund second = refund("refund20260309002", 2_345);
        assertThat(gateway.queryRefund(byTransaction(), second.refundId(), second.at())
                        .facts())
                .filteredOn(Fact.Refund.class::isInstance)
                .singleElement()
                .isInstanceOfSatisfying(Fact.Refund.class, found -> {
                    assertThat(found.payment()).isEqualTo(new PaymentId(account.merchant(), trade.transactionId()));
                    assertThat(found.refundId()).isEqualTo(second.refundId());
                    assertThat(found.amount()).isEqualTo(2_345);
                });
        assertThat(gateway.queryRefund(byTransaction(), "refund20260309003", second.at())
                        .facts())
                .noneMatch(Fact.Refund.class::isInstance);
    }

    @Test
    protected void whatCallbacksAndQueriesBothReportCountsOnce() throws IOException, Refusal {
        Receiver receiver = account.channel().receiver(account);
        platform.books().pay(trade);
        var facts = new ArrayList<>(receiver.read(Fixtures.callback(platform.paid(trade))));
        for (long amount : List.of(2_345L, 10_000L)) {
            TradeRefund refund = refund("refund2026030900" + amount, amount);
            facts.addAll(gateway.query(byReference()).facts());
            facts.addAll(gateway.queryRefund(byTransaction(), refund.refundId(), refund.at())
                    .facts());
            facts.addAll(receiver.read(Fixtures.callback(platform.refunded(refund))));
            assertThat(orderAfter(facts).payments())
                    .singleElement()
                    .satisfies(payment -> assertThat(payment.refundedMinor()).isEqualTo(refund.runningTotalMinor()));
        }
        assertThat(orderAfter(facts).status()).isEqualTo(OrderStatus.REFUNDED);
    }

    @Test
    protected void aReplyThatIsMissingOrNotProperlySignedTellsNothing() throws IOException {
        platform.books().pay(trade);
        TradeRefund refund = refund("refund20260309001", 1_000);
        for (Fault fault : signsReplies()
                ? List.of(Fault.DOWN, Fault.UNSIGNED_REPLIES, Fault.WRONGLY_SIGNED_REPLIES)
                : List.of(Fault.DOWN)) {
            server.setFault(platform, fault);
            assertNotKnown(() -> gateway.query(byReference()));
            assertNotKnown(() -> gateway.queryRefund(byTransaction(), refund.refundId(), refund.at()));
            if (closesTrades()) {
                assertNotKnown(() -> gateway.close(byReference()));
            }
        }
        server.setFault(platform, Fault.DOWN);
        assertNotKnown(() -> gateway.downloadBill(YESTERDAY, folder.resolve("bill")));
        server.setFault(platform, Fault.NONE);
        assertThat(gateway.query(byReference()).facts()).anyMatch(Fact.Paid.class::isInstance);
    }

    @Test
    protected void thePlatformRefusesWrongCredentials() {
        platform.books().pay(trade);
        Gateway stranger = gateway(wrongCredentials());
        assertNotKnown(() -> stranger.query(byReference()));
        assertNotKnown(() -> stranger.downloadBill(YESTERDAY, folder.resolve("bill")));
    }

    @Test
    protected void aDownloadedBillIsReadByTheChannel() throws IOException {
        platform.books().pay(trade);
        refund("refund20260309001", 1_000);
        assertThat(gateway.downloadBill(YESTERDAY, folder.resolve("bill"))).isEqualTo(BillDownload.SAVED);
        assertThat(downloadedRows(YESTERDAY))
                .extracting(row -> row.amount().minor())
                .containsExactlyInAnyOrder(12_345L, 1_000L);
    }

    @Test
    protected void aDayWithoutTransactionsHasNoRows() throws IOException {
        BillDownload result = gateway.downloadBill(YESTERDAY, folder.resolve("bill"));
        assertThat(result).isNotEqualTo(BillDownload.NOT_READY);
        if (result == BillDownload.SAVED) {
            assertThat(downloadedRows(YESTERDAY)).isEmpty();
        }
    }

    @Test
    protected void aDayThatHasNotEndedHasNoBill() throws IOException {
        assertThat(gateway.downloadBill(YESTERDAY.plusDays(1), folder.resolve("bill")))
                .isEqualTo(BillDownload.NOT_READY);
    }

    protected void assertNotKnown(ThrowingCallable call) {
        assertThatIOException().isThrownBy(call).withMessageNotContainingAny("sign=", "signature=", "token=");
    }

    private List<BillReader.Row> downloadedRows(LocalDate day) throws IOException {
        var rows = new ArrayList<BillReader.Row>();
        account.channel().billReader(account).orElseThrow().read(folder.resolve("bill"), day, rows::add);
        return rows;
    }

    private void assertIsThePayment(List<Fact> facts) {
        assertThat(facts).singleElement().isInstanceOfSatisfying(Fact.Paid.class, paid -> {
            assertThat(paid.reference()).isEqualTo(trade.reference());
            assertThat(paid.payment()).isEqualTo(new PaymentId(account.merchant(), trade.transactionId()));
            assertThat(paid.amount()).isEqualTo(trade.amount());
        });
    }
}
