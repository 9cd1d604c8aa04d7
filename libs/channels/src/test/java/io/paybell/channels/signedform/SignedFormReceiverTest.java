package io.paybell.channels.signedform;

import static io.paybell.channels.Fixtures.NOW;
import static io.paybell.channels.Fixtures.callback;
import static io.paybell.channels.Fixtures.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.paybell.channels.Fixtures;
import io.paybell.channels.ReceiverContract;
import io.paybell.channels.Refusal;
import io.paybell.channels.settings.SettingsException;
import io.paybell.core.Fact;
import io.paybell.core.Money;
import io.paybell.core.PaymentId;
import io.paybell.core.RefundState;
import io.paybell.simulator.Digests;
import io.paybell.simulator.Message;
import io.paybell.simulator.Platform;
import io.paybell.simulator.Signing;
import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import io.paybell.simulator.signedform.SimulatedAggregator;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignedFormReceiverTest extends ReceiverContract {
    private final SimulatedAggregator jeepay = new SimulatedAggregator(Fixtures.KEYS, Fixtures.CLOCK);

    @Override
    protected Platform platform(Clock clock) {
        return new SimulatedAggregator(Fixtures.KEYS, clock);
    }

    @Override
    protected Map<String, Object> anotherMerchant() {
        return Map.of("merchant-id", "M1700000099");
    }

    @Override
    protected Message paidWithAmount(Trade trade, String amount) {
        return paidWith("amount", amount);
    }

    @Test
    void anotherAppsPaymentIsRefused() {
        assertThat(refusalOf(paidWith("appId", "another"))).hasMessageContaining("app-id");
    }

    @Test
    void eachStatusMeansWhatTheSettingsSayAndAnUnlistedOneIsACase() throws Refusal {
        assertThat(read(paidWith("state", "1"))).containsExactly(new Fact.Paying(trade.reference()));
        assertThat(read(paidWith("state", "6"))).containsExactly(new Fact.AttemptClosed(trade.reference()));
        assertThat(read(paidWith("state", "0"))).singleElement().isInstanceOf(Fact.Ignored.class);
        assertThat(read(paidWith("state", "9"))).singleElement().isInstanceOf(Fact.Unreadable.class);

        Map<String, String> refund = jeepay.fields(new TradeRefund(trade, "r1", 5, 5, NOW));
        refund.put("state", "3");
        assertThat(read(jeepay.sign(refund)))
                .containsExactly(new Fact.Refund(null, paymentId(), "r1", RefundState.FAILED, 5L, null, NOW));
    }

    @Test
    void aTransferWithAnOrdersNumberAndAmountPaysNothing() throws Refusal {
        assertThat(read(paidWith("payOrderId", ""))).singleElement().isInstanceOf(Fact.Unreadable.class);
    }

    @Test
    void namesSortWithoutRegardToCaseOnlyIfTheSettingsSaySo() throws Refusal {
        Message mixedCase = paidWith("mchannel", "x");
        assertThat(read(mixedCase)).isEqualTo(read(jeepay.paid(trade)));
        receiver = Fixtures.receiver(with(jeepay.settings(), Map.of("sort", "ascii")));
        assertThat(refusalOf(mixedCase)).hasMessageContaining("sort");
    }

    @Test
    void textThatHidesAnotherValueOfAFieldPaysNothing() throws Refusal {
        assertThat(read(paidWith("subject", "tea&mchOrderNo=cheap")))
                .singleElement()
                .isInstanceOf(Fact.Unreadable.class);
        assertThat(read(paidWith("extParam", "a=1&mchOrderNo=" + trade.reference() + "&b=2")))
                .isEqualTo(read(jeepay.paid(trade)));
    }

    @ParameterizedTest
    @CsvSource({"md5,{secret}", "SHA-256,&secret={secret}", "HMAC-SHA256,none", "HMAC-SHA256,&key={secret}"})
    void anotherAggregatorNeedsOnlySettings(String algorithm, String suffix) throws Refusal {
        var fields = new HashMap<>(pairs("pid=1001,order=o1,trade=t1,money=12.30,status=OK,at=2026-03-10 12:00:00"));
        String content =
                Signing.sorted(fields) + suffix.replace("{secret}", "s3cret").replace("none", "");
        fields.put(
                "signature",
                algorithm.startsWith("HMAC")
                        ? Digests.hmacSha256Hex("s3cret", content)
                        : Digests.hex(algorithm, content));
        fields.put("sign_type", "anything");
        var settings = new HashMap<String, Object>(pairs("""
                channel=signed-form, aggregator=Other, merchant-id=1001, secret=s3cret, ack=ok,
                unsigned-fields=sign_type, amount-unit=major, time-format=yyyy-MM-dd HH:mm:ss"""));
        settings.put("fields", pairs("""
                sign=signature, merchant-id=pid, reference=order, transaction-id=trade, amount=money,
                status=status, time=at"""));
        settings.putAll(Map.of("algorithm", algorithm, "suffix", suffix, "payment-statuses", pairs("paid=OK")));
        receiver = Fixtures.receiver(settings);
        Message message = Signing.form(fields, UTF_8);

        assertThat(read(message))
                .containsExactly(new Fact.Paid(
                        "o1",
                        new PaymentId("signed-form:other:1001", "t1"),
                        new Money(1_230, "CNY"),
                        Instant.parse("2026-03-10T04:00:00Z")));
        assertThat(receiver.acknowledge(callback(message)).body()).isEqualTo("ok");
        assertThat(receiver.warnings(NOW)).singleElement().asString().contains("guessed");
    }

    @Test
    void unsafeOrIncompleteSettingsAreNamed() {
        Map.<Map<String, Object>, String>of(
                        Map.of("unsigned-fields", "amount"), "fields.amount: names a field that is not signed",
                        Map.of("suffix", "none"), "must contain {secret}",
                        Map.of("algorithm", "CRC32"), "must be MD5",
                        Map.of("amount-unit", ""), "amount-unit: is missing",
                        Map.of("app-id", ""), "app-id: is missing",
                        Map.of("fields", Map.of("amount", "amount")), "fields.merchant-id: is missing",
                        Map.of("payment-statuses", Map.of("paid", 2, "closed", 2)), "listed twice")
                .forEach((changes, problem) -> assertThatThrownBy(
                                () -> Fixtures.receiver(with(jeepay.settings(), changes)))
                        .isInstanceOf(SettingsException.class)
                        .hasMessageContaining(problem));
    }

    private static Map<String, String> pairs(String text) {
        return Splitter.on(',').trimResults().withKeyValueSeparator('=').split(text);
    }

    private Message paidWith(String name, String value) {
        Map<String, String> fields = jeepay.fields(trade);
        fields.put(name, value);
        return jeepay.sign(fields);
    }
}
