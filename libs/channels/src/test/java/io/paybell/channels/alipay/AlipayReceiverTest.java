package io.paybell.channels.alipay;

import static io.paybell.channels.Fixtures.KEYS;
import static io.paybell.channels.Fixtures.NOW;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paybell.channels.Fixtures;
import io.paybell.channels.ReceiverContract;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.SelfSigned;
import io.paybell.core.Fact;
import io.paybell.core.RefundState;
import io.paybell.simulator.Message;
import io.paybell.simulator.Platform;
import io.paybell.simulator.Signing;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import io.paybell.simulator.alipay.SimulatedAlipay;
import java.security.KeyPair;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class AlipayReceiverTest extends ReceiverContract {
    private final SimulatedAlipay alipay = new SimulatedAlipay(KEYS, Fixtures.CLOCK);
    private final KeyPair platformKey = KEYS.rsa(SimulatedAlipay.PLATFORM_KEY);

    @Override
    protected Platform platform(Clock clock) {
        return new SimulatedAlipay(KEYS, clock);
    }

    @Override
    protected Map<String, Object> anotherMerchant() {
        return Map.of("seller-id", "2088000000000002");
    }

    @Override
    protected Message paidWithAmount(Trade trade, String amount) {
        return notification("TRADE_SUCCESS", Map.of("total_amount", amount));
    }

    @Test
    void valuesAreDecodedOnce() throws Refusal {
        var fields = Map.of("passback_params", "a%3D1%26b%3D100%25", "subject", "C++ & 50% =");
        assertThat(read(notification("TRADE_SUCCESS", fields))).containsExactly(paid());
    }

    @Test
    void aGbkMessageIsVerifiedAsBytesAndReadAsText() throws Refusal {
        assertThat(read(notification("WAIT_BUYER_PAY", Map.of("charset", "GBK", "out_trade_no", "订单1"))))
                .containsExactly(new Fact.Paying("订单1"));
    }

    @Test
    void discountsDoNotChangeTheAmount() throws Refusal {
        assertThat(read(notification("TRADE_SUCCESS", Map.of("receipt_amount", "0.00", "buyer_pay_amount", "0.00"))))
                .containsExactly(paid());
    }

    @Test
    void anEmptyValueMayBeSignedOrNot() throws Refusal {
        assertThat(read(notification("TRADE_SUCCESS", Map.of("body", "")))).containsExactly(paid());
        assertThat(read(edited(alipay.paid(trade), body -> body + "&body="))).containsExactly(paid());
    }

    @Test
    void tradeFinishedIsTheSamePaymentEvenAfterARefund() throws Refusal {
        assertThat(read(notification("TRADE_FINISHED", Map.of()))).containsExactly(paid());
        assertThat(read(notification("TRADE_FINISHED", Map.of("refund_fee", "23.45"))))
                .containsExactly(
                        paid(),
                        new Fact.Refund(
                                trade.reference(),
                                paymentId(),
                                "total-2345",
                                RefundState.SUCCEEDED,
                                null,
                                2_345L,
                                null));
    }

    @Test
    void tradeClosedIsAFullRefundIfMoneyWentBack() throws Refusal {
        var whole = new Fact.Refund(trade.reference(), paymentId(), "r1", RefundState.SUCCEEDED, null, 12_345L, NOW);
        assertThat(read(alipay.refunded(new TradeRefund(trade, "r1", 12_345, 12_345, NOW))))
                .containsExactly(paid(), whole);
        assertThat(read(notification(
                        "TRADE_CLOSED", Map.of("out_biz_no", "r1", "gmt_refund", "2026-03-10 12:00:00.676"))))
                .containsExactly(paid(), whole);
    }

    @Test
    void tradeClosedWithoutARefundClosesTheAttempt() throws Refusal {
        for (String fee : List.of("", "0.00")) {
            assertThat(read(notification("TRADE_CLOSED", Map.of("refund_fee", fee, "gmt_payment", ""))))
                    .containsExactly(new Fact.AttemptClosed(trade.reference()));
        }
    }

    @Test
    void anUnknownStatusIsUnreadable() throws Refusal {
        assertThat(read(notification("TRADE_PENDING", Map.of())))
                .singleElement()
                .isInstanceOf(Fact.Unreadable.class);
    }

    @Test
    void anAppGatewayMessageIsIgnored() throws Refusal {
        var fields = Map.of(
                "app_id",
                SimulatedAlipay.APP_ID,
                "notify_id",
                "n1",
                "msg_method",
                "alipay.open.auth.appauth.cancelled",
                "sign_type",
                "RSA2");
        assertThat(read(signed("SHA256withRSA", fields, "RSA2")))
                .containsExactly(new Fact.Ignored("n1", "not about a trade"));
    }

    @Test
    void anotherAppsPaymentIsRefused() {
        assertThat(refusalOf(notification("TRADE_SUCCESS", Map.of("app_id", "2021000000000002")))
                        .reason())
                .isEqualTo(Reason.NOT_OURS);
    }

    @Test
    void onlyTheSettingsChooseTheLegacyAlgorithm() throws Refusal {
        Message legacy = signed("SHA1withRSA", alipay.fields(trade, "TRADE_SUCCESS"), "RSA");
        assertThat(refusalOf(legacy)).hasMessageContaining("sign-type");
        use(Map.of("sign-type", "rsa"));
        assertThat(read(legacy)).containsExactly(paid());
    }

    @Test
    void anIdCannotSwallowTheFieldAfterIt() {
        Message merged = edited(
                alipay.paid(trade),
                body -> body.replace("&point_amount=0.00", "")
                        .replace(trade.reference(), trade.reference() + "%26point_amount%3D0.00"));
        assertThat(refusalOf(merged)).hasMessageContaining("another field");
    }

    @Test
    void anotherSellerCannotPlantOurIdInTextThatAlipayEchoes() {
        Map<String, String> fields = alipay.fields(trade, "TRADE_SUCCESS");
        fields.put("seller_id", "2088000000000999");
        fields.put("subject", "tea&seller_id=" + SimulatedAlipay.SELLER_ID);
        // The same signed string, divided so that the real seller_id is part of the field before it.
        Message redivided = edited(
                alipay.sign(fields),
                body -> body.replace("&seller_id=2088000000000999", "")
                        .replace(
                                "shop%40example.com",
                                "shop%40example.com%26seller_id%3D2088000000000999%26subject%3Dtea")
                        .replace("&subject=tea%26seller_id%3D", "&seller_id="));
        assertThat(refusalOf(redivided)).hasMessageContaining("hides another seller");
    }

    @Test
    void eitherKeyVerifiesDuringARotation() throws Refusal {
        use(Map.of("platform-keys", List.of(file("forger"), file(SimulatedAlipay.PLATFORM_KEY))));
        assertThat(read(alipay.paid(trade))).containsExactly(paid());
        assertThat(receiver.keys()).hasSize(2);
    }

    @Test
    void aReturnGivesItsReferenceWhateverTheMerchantAdded() throws Refusal {
        String query = alipay.returned(trade);
        assertThat(returned(query)).isEqualTo(trade.reference());
        assertThat(returned("lang=zh&from=cart&" + query)).isEqualTo(trade.reference());
        assertThatThrownBy(() -> returned(query.replace(trade.reference(), "another")))
                .isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> returned("out_trade_no=another&" + query)).isInstanceOf(Refusal.class);
    }

    @Test
    void aReturnIsNoNotification() {
        for (String extra : List.of("", "&trade_status=TRADE_SUCCESS", "&notify_id=1")) {
            assertThat(refusalOf(new Message(Map.of(), (alipay.returned(trade) + extra).getBytes(UTF_8)))
                            .reason())
                    .isIn(Reason.MALFORMED, Reason.BAD_SIGNATURE);
        }
    }

    @Test
    void theAppsOwnPublicKeyIsNamedAsTheLikelyMistake() {
        String appPrivateKey = KEYS.privateKeyFile(SimulatedAlipay.APP_KEY).toString();
        use(Map.of("merchant-key", appPrivateKey));
        assertThat(receiver.warnings(NOW)).isEmpty();
        use(Map.of("merchant-key", appPrivateKey, "platform-keys", file(SimulatedAlipay.APP_KEY)));
        assertThat(receiver.warnings(NOW)).singleElement().asString().contains("应用公钥");
        assertThat(refusalOf(alipay.paid(trade))).hasMessageContaining("应用公钥");
    }

    @Test
    void theAppsOwnCertificateAndAnExpiredOneAreWarnedOf() throws Exception {
        use(Map.of(
                "platform-keys",
                SelfSigned.certificate("CN=2088000000000001-2021000000000001", platformKey, SelfSigned.FAR_OFF)));
        assertThat(receiver.warnings(NOW)).singleElement().asString().contains("app's own certificate");
        use(Map.of("platform-keys", SelfSigned.certificate("CN=Alipay-2088000000000001", platformKey, NOW)));
        assertThat(receiver.warnings(NOW.plusSeconds(1)))
                .singleElement()
                .asString()
                .contains("expired");
        assertThat(read(alipay.paid(trade))).containsExactly(paid());
    }

    @Test
    void receivingWorksWhereThePrivateKeyIsNotAvailable() throws Refusal {
        use(Map.of("merchant-key", "${ONLY_THE_COMPENSATOR_HAS_THIS}"));
        assertThat(read(alipay.paid(trade))).containsExactly(paid());
        assertThat(receiver.warnings(NOW)).isEmpty();
    }

    private Fact.Paid paid() {
        return new Fact.Paid(trade.reference(), paymentId(), trade.amount(), trade.paidAt());
    }

    private void use(Map<String, ?> changedSettings) {
        receiver = Fixtures.receiver(Fixtures.with(alipay.settings(), changedSettings));
    }

    private String returned(String query) throws Refusal {
        return receiver.returnedReference(query.getBytes(UTF_8), NOW);
    }

    private Message notification(String status, Map<String, String> changes) {
        Map<String, String> fields = alipay.fields(trade, status);
        fields.putAll(changes);
        return alipay.sign(fields);
    }

    private Message signed(String algorithm, Map<String, String> fields, String signType) {
        var all = new HashMap<>(fields);
        all.put(
                "sign",
                Signing.rsa(
                        algorithm,
                        platformKey.getPrivate(),
                        Signing.sorted(fields).getBytes(UTF_8)));
        all.put("sign_type", signType);
        return Signing.form(all, UTF_8);
    }

    private static Message edited(Message message, UnaryOperator<String> edit) {
        return new Message(
                message.headers(),
                edit.apply(new String(message.body(), ISO_8859_1)).getBytes(ISO_8859_1));
    }

    private static String file(String key) {
        return KEYS.publicKeyFile(key).toString();
    }
}
