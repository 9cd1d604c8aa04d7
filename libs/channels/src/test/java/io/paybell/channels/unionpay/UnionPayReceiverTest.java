package io.paybell.channels.unionpay;

import static io.paybell.channels.Fixtures.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paybell.channels.Callback;
import io.paybell.channels.Fixtures;
import io.paybell.channels.ReceiverContract;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.core.Fact;
import io.paybell.core.Money;
import io.paybell.core.RefundState;
import io.paybell.simulator.Message;
import io.paybell.simulator.Platform;
import io.paybell.simulator.Signing;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import io.paybell.simulator.unionpay.Authority;
import io.paybell.simulator.unionpay.SimulatedUnionPay;
import java.net.URLDecoder;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnionPayReceiverTest extends ReceiverContract {
    private static final SimulatedUnionPay UNIONPAY = new SimulatedUnionPay(Fixtures.KEYS, Fixtures.CLOCK);

    @Override
    protected Platform platform(Clock clock) {
        return UNIONPAY;
    }

    @Override
    protected Map<String, Object> anotherMerchant() {
        return Map.of("mer-id", "777290000000002");
    }

    @Override
    protected Message paidWithAmount(Trade trade, String amount) {
        return purchase(Map.of("txnAmt", amount));
    }

    @Test
    void aReplacedSigningCertificateIsAcceptedThroughTheChain() throws Refusal {
        var replacement = UNIONPAY.authority().issue(Authority.UNIONPAY, "forger", Authority.FAR_FUTURE);

        assertThat(read(UNIONPAY.paid(trade))).isEqualTo(paid());
        assertThat(read(UNIONPAY.sign(UNIONPAY.fields(trade), replacement))).isEqualTo(paid());
        assertThat(read(UNIONPAY.paid(trade))).isEqualTo(paid());
    }

    @Test
    void aCounterfeitIsRefusedEveryTimeAndDoesNotKeepTheGenuineCertificateOut() throws Refusal {
        Message forged = UNIONPAY.forged(trade);

        assertThat(refusalOf(forged)).hasMessageContaining("was not issued by");
        assertThat(read(UNIONPAY.paid(trade))).isEqualTo(paid());
        assertThat(refusalOf(forged)).hasMessageContaining("was not issued by");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Another Shop", "00040000:SIGN", "中国银联股份有限公司分店", "Shop@中国银联股份有限公司"})
    void aCertificateThatTheSameAuthorityGaveToSomeoneElseIsRefused(String holder) {
        var other = UNIONPAY.authority().issue(holder, "forger", Authority.FAR_FUTURE);

        assertThat(refusalOf(UNIONPAY.sign(UNIONPAY.fields(trade), other))).hasMessageContaining("other than UnionPay");
    }

    @Test
    void aCertificateIsJudgedAtTheArrivalTimeWhetherOrNotItHasBeenSeen() throws Refusal {
        var expiring = UNIONPAY.authority().issue(Authority.UNIONPAY, "unionpay", NOW.minusSeconds(1));
        Message message = UNIONPAY.sign(UNIONPAY.fields(trade), expiring);

        assertThat(refusalOf(message).reason()).isEqualTo(Reason.STALE);
        assertThat(receiver.read(new Callback(Map.of(), message.body(), NOW.minusSeconds(60))))
                .isEqualTo(paid());
        assertThat(refusalOf(message).reason()).isEqualTo(Reason.STALE);
    }

    @Test
    void theOldVersionIsAcceptedOnlyWithItsCertificateInstalled() throws Refusal {
        Map<String, String> fields = UNIONPAY.fields(trade);
        fields.put("version", "5.0.0");
        assertThat(refusalOf(UNIONPAY.sign(fields))).hasMessageContaining("platform-keys");

        receiver = Fixtures.receiver(Map.of(
                "channel",
                "unionpay",
                "mer-id",
                SimulatedUnionPay.MER_ID,
                "platform-keys",
                UNIONPAY.signerCertificateFile().toString()));
        var genuine = UNIONPAY.authority().issue(Authority.UNIONPAY, "unionpay", Authority.FAR_FUTURE);
        var impostor = new Authority.Holder(
                genuine.certificate(), Fixtures.KEYS.rsa("forger").getPrivate());

        assertThat(read(UNIONPAY.sign(fields))).isEqualTo(paid());
        assertThat(refusalOf(UNIONPAY.sign(fields, impostor)).reason()).isEqualTo(Reason.BAD_SIGNATURE);
        assertThat(refusalOf(UNIONPAY.paid(trade))).hasMessageContaining("root-certificate");
    }

    @Test
    void gbkTextEmptyValuesAndAnEchoedQueryStringAreAccepted() throws Refusal {
        var unsignedEmpty = new String(UNIONPAY.paid(trade).body(), UTF_8) + "&reserved=";

        assertThat(read(purchase(Map.of("encoding", "GBK", "reqReserved", "龙井茶+%20"))))
                .isEqualTo(paid());
        assertThat(read(purchase(Map.of("reserved", "")))).isEqualTo(paid());
        assertThat(read(new Message(Map.of(), unsignedEmpty.getBytes(UTF_8)))).isEqualTo(paid());
        assertThat(read(purchase(Map.of("reqReserved", "shop=1&orderId=2")))).isEqualTo(paid());
    }

    @Test
    void fieldsPlantedInAnotherMerchantsEchoedTextPayNothing() {
        String planted = "x&merId=" + SimulatedUnionPay.MER_ID + "&orderId=victim&queryId=1&reqReserved=x";
        Message theirs = purchase(Map.of("merId", "777290000000666", "exchangeRate", "0", "reqReserved", planted));
        var fields = new HashMap<String, String>();
        for (String field : new String(theirs.body(), UTF_8).split("&", -1)) {
            String[] parts = field.split("=", 2);
            fields.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        String signedText = Signing.sorted(fields);
        fields.put(
                "exchangeRate",
                "0&merId=777290000000666&orderId=%s&queryId=%s&reqReserved=x"
                        .formatted(trade.reference(), trade.transactionId()));
        fields.putAll(
                Map.of("merId", SimulatedUnionPay.MER_ID, "orderId", "victim", "queryId", "1", "reqReserved", "x"));

        assertThat(Signing.sorted(fields)).isEqualTo(signedText);
        assertThat(refusalOf(Signing.form(fields, UTF_8))).hasMessageContaining("divided into other fields");
    }

    @ParameterizedTest
    @CsvSource({
        "respCode,A6,Paid",
        "respCode,05,Paying",
        "respCode,64,Ignored",
        "origRespCode,05,Paying",
        "origRespCode,64,Ignored",
        "txnType,79,Ignored",
        "txnType,02,Ignored",
        "currencyCode,001,Unreadable"
    })
    void onlyASuccessfulPurchasePays(String field, String value, String fact) throws Refusal {
        assertThat(read(purchase(Map.of(field, value))))
                .extracting(found -> found.getClass().getSimpleName())
                .containsExactly(fact);
    }

    @Test
    void theCurrencyComesFromItsNumber() throws Refusal {
        assertThat(read(purchase(Map.of("currencyCode", "344"))))
                .containsExactly(new Fact.Paid(trade.reference(), paymentId(), new Money(12_345, "HKD"), null));
    }

    @ParameterizedTest
    @CsvSource({"31,00,SUCCEEDED", "04,A6,SUCCEEDED", "04,03,PROCESSING", "04,36,FAILED"})
    void aRefundOrAVoidReachesItsPurchase(String txnType, String respCode, RefundState state) throws Refusal {
        Map<String, String> fields = UNIONPAY.fields(new TradeRefund(trade, "undo0001", 12_345, 12_345, NOW));
        fields.putAll(Map.of("txnType", txnType, "respCode", respCode));

        assertThat(read(UNIONPAY.sign(fields)))
                .containsExactly(new Fact.Refund(null, paymentId(), "undo0001", state, 12_345L, null, null));
    }

    @Test
    void aReplyThatOnlyAcceptsARequestPaysNothing() throws Refusal {
        Map<String, String> fields = UNIONPAY.fields(trade);
        fields.keySet().removeAll(Set.of("currencyCode", "settleAmt", "settleDate", "traceNo"));

        assertThat(read(UNIONPAY.sign(fields))).containsExactly(new Fact.Paying(trade.reference()));
    }

    @Test
    void theBuyersReturnGivesTheReferenceOnlyIfItIsGenuine() throws Refusal {
        assertThat(receiver.returnedReference(UNIONPAY.paid(trade).body(), NOW)).isEqualTo(trade.reference());
        for (Message other : List.of(
                UNIONPAY.forged(trade),
                purchase(Map.of("merId", "777290000000002")),
                purchase(Map.of("txnType", "04")))) {
            assertThatThrownBy(() -> receiver.returnedReference(other.body(), NOW))
                    .isInstanceOf(Refusal.class);
        }
    }

    @Test
    void swappedCertificatesAreNamedInTheSettingsError() {
        var swapped = Map.of(
                "root-certificate", UNIONPAY.authority().intermediateFile().toString(),
                "intermediate-certificate", UNIONPAY.authority().rootFile().toString());

        assertThatThrownBy(() -> Fixtures.receiver(Fixtures.with(UNIONPAY.settings(), swapped)))
                .hasMessageContaining("swapped");
    }

    private List<Fact> paid() {
        return List.of(new Fact.Paid(trade.reference(), paymentId(), trade.amount(), null));
    }

    private Message purchase(Map<String, String> changes) {
        Map<String, String> fields = UNIONPAY.fields(trade);
        fields.putAll(changes);
        return UNIONPAY.sign(fields);
    }
}
