package io.paybell.channels.unionpay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paybell.channels.Fixtures;
import io.paybell.channels.Gateway;
import io.paybell.channels.Gateway.BillDownload;
import io.paybell.channels.GatewayContract;
import io.paybell.channels.support.JdkPlatformHttp;
import io.paybell.core.Fact;
import io.paybell.simulator.Fault;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.TradeRefund;
import io.paybell.simulator.unionpay.Authority;
import io.paybell.simulator.unionpay.SimulatedUnionPay;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnionPayGatewayTest extends GatewayContract {
    private SimulatedUnionPay unionPay;

    @Override
    protected PlatformApi platform(Clock clock) {
        unionPay = new SimulatedUnionPay(Fixtures.KEYS, clock);
        return unionPay;
    }

    @Override
    protected Map<String, Object> wrongCredentials() {
        Authority authority = unionPay.authority();
        var stranger = authority.issue("Stranger", "forger", Authority.FAR_FUTURE);
        return Map.of(
                "merchant-key",
                authority
                        .savePfx("stranger", stranger, SimulatedUnionPay.PFX_PASSWORD)
                        .toString());
    }

    @Override
    protected boolean closesTrades() {
        return false;
    }

    @Test
    void aQueryNeedsTheOriginalTxnTime() throws IOException {
        platform.books().pay(trade);

        assertThat(gateway.query(new Gateway.Trade(
                                trade.reference(), trade.startedAt().plusSeconds(1), null))
                        .facts())
                .isEmpty();
    }

    @Test
    void aRefundIsNeverTakenForAPurchaseNorTheReverse() throws IOException {
        platform.books().pay(trade);
        TradeRefund refund = refund("refund20260309001", 1_000);

        assertThat(gateway.query(new Gateway.Trade(refund.refundId(), refund.at(), null))
                        .facts())
                .isEmpty();
        assertThat(gateway.queryRefund(byTransaction(), trade.reference(), trade.startedAt())
                        .facts())
                .isEmpty();
    }

    @Test
    void anAccountOnTheOldVersionQueriesInIt() throws IOException {
        platform.books().pay(trade);
        Gateway old = gateway(Map.of(
                "root-certificate", "",
                "intermediate-certificate", "",
                "platform-keys", unionPay.signerCertificateFile().toString()));

        assertThat(old.query(byReference()).facts()).singleElement().isInstanceOf(Fact.Paid.class);
    }

    @Test
    void aFileThatIsNotProperlySignedIsNotABill() {
        platform.books().pay(trade);
        server.setFault(platform, Fault.WRONGLY_SIGNED_REPLIES);

        assertThatIOException()
                .isThrownBy(() -> gateway.downloadBill(YESTERDAY, folder.resolve("bill")))
                .withMessageContaining("cannot be used");
    }

    @Test
    void aFileThatIsStillMissingADayAfterItWasDueMeansNoTransactions() throws IOException {
        var http = JdkPlatformHttp.of(account, Clock.offset(Fixtures.CLOCK, Duration.ofDays(2)));
        Gateway later = account.channel().gateway(account, http).orElseThrow();

        assertThat(later.downloadBill(YESTERDAY.plusDays(1), folder.resolve("bill")))
                .isEqualTo(BillDownload.EMPTY);
        assertThat(later.downloadBill(YESTERDAY.plusDays(2), folder.resolve("bill")))
                .isEqualTo(BillDownload.NOT_READY);
    }

    @Test
    void aWrongPasswordAndAWrongFileAreToldApart() {
        assertThatThrownBy(() -> gateway(Map.of("merchant-key-password", "4242")))
                .hasMessageEndingWith("merchant-key-password: does not open merchant-key");
        assertThatThrownBy(() -> gateway(
                        Map.of("merchant-key", unionPay.signerCertificateFile().toString())))
                .hasMessageContaining("is not a .pfx");
    }
}
