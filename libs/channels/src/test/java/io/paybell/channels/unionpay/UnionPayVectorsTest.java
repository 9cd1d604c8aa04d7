package io.paybell.channels.unionpay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.channels.Account;
import io.paybell.channels.Callback;
import io.paybell.channels.Fixtures;
import io.paybell.channels.Gateway;
import io.paybell.channels.LoopbackServer;
import io.paybell.channels.Receiver;
import io.paybell.channels.Refusal;
import io.paybell.channels.Vectors;
import io.paybell.channels.support.ChinaTime;
import io.paybell.channels.support.JdkPlatformHttp;
import io.paybell.core.Fact;
import io.paybell.core.Money;
import io.paybell.core.PaymentId;
import io.paybell.core.RefundState;
import io.paybell.simulator.Signing;
import io.paybell.simulator.unionpay.SimulatedUnionPay;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Messages that UnionPay's test gateway signed. */
class UnionPayVectorsTest {
    @Test
    void aRealPurchasePaysAndServesAsTheBuyersReturn() throws Refusal {
        JsonNode vector = Vectors.read("unionpay/notify-510-purchase-2022.json");
        Receiver receiver = Fixtures.receiver(settings(vector));

        assertThat(receiver.read(callback(vector))).containsExactly(paid(vector));
        assertThat(receiver.returnedReference(body(vector), validAt(vector))).isEqualTo(expected(vector, "orderId"));
        assertThat(receiver.warnings(Instant.EPOCH)).singleElement().asString().contains("test root");
        assertThatThrownBy(() -> receiver.read(new Callback(Map.of(), body(vector), Fixtures.NOW)))
                .hasMessageContaining("expired");
    }

    @Test
    void aRealCardEnrolmentIsGenuineButPaysNothing() throws Refusal {
        JsonNode vector = Vectors.read("unionpay/notify-510-not-a-payment.json");

        assertThat(Fixtures.receiver(settings(vector)).read(callback(vector)))
                .singleElement()
                .isInstanceOf(Fact.Ignored.class);
    }

    @Test
    void aRealQueryReplyGivesThePayment() throws IOException {
        JsonNode vector = Vectors.read("unionpay/reply-510-query-paid.json");

        assertThat(query(vector, expected(vector, "orderId"))).containsExactly(paid(vector));
        assertThatIOException().isThrownBy(() -> query(vector, "anotherOrder")).withMessageContaining("this query");
    }

    @Test
    void aRealPendingReplyPaysNothingEvenWhenPostedAsACallback() throws IOException, Refusal {
        JsonNode vector = Vectors.read("unionpay/reply-510-query-pending.json");
        var paying = new Fact.Paying(expected(vector, "orderId"));

        assertThat(query(vector, paying.reference())).containsExactly(paying);
        assertThat(postedAsCallback(vector)).containsExactly(paying);
    }

    @Test
    void aRealNotFoundReplyHasNoFacts() throws IOException {
        JsonNode vector = Vectors.read("unionpay/reply-510-query-not-found.json");

        assertThat(query(vector, expected(vector, "orderId"))).isEmpty();
    }

    @Test
    void aRealAcceptanceOfARefundIsNotYetARefund() throws Refusal {
        JsonNode vector = Vectors.read("unionpay/reply-510-refund-accepted.json");
        var purchase = new PaymentId("unionpay:" + expected(vector, "merId"), expected(vector, "origQryId"));

        assertThat(postedAsCallback(vector))
                .containsExactly(new Fact.Refund(
                        null, purchase, expected(vector, "orderId"), RefundState.PROCESSING, 1L, null, null));
    }

    private static List<Fact> postedAsCallback(JsonNode vector) throws Refusal {
        byte[] form = Signing.form(SignedMessage.reply(body(vector)).form().fields(), ISO_8859_1)
                .body();
        return Fixtures.receiver(settings(vector)).read(new Callback(Map.of(), form, validAt(vector)));
    }

    /** Asks a loopback server that always gives the vector's reply. */
    private static List<Fact> query(JsonNode vector, String reference) throws IOException {
        try (var server = new LoopbackServer(exchange -> LoopbackServer.reply(exchange, 200, body(vector)))) {
            var credentials = new SimulatedUnionPay(Fixtures.KEYS, Fixtures.CLOCK).settings(server.url(""));
            Account account = Fixtures.account(Fixtures.with(credentials, settings(vector)));
            var http = JdkPlatformHttp.of(account, Clock.fixed(validAt(vector), ZoneOffset.UTC));
            Instant txnTime = ChinaTime.parse("txnTime", expected(vector, "txnTime"), ChinaTime.COMPACT);
            Gateway gateway = account.channel().gateway(account, http).orElseThrow();
            return gateway.query(new Gateway.Trade(reference, txnTime, null)).facts();
        }
    }

    private static Map<String, Object> settings(JsonNode vector) {
        return Map.of(
                "channel", "unionpay",
                "mer-id", expected(vector, "merId"),
                "root-certificate", vector.at("/certificates/root").asText(),
                "intermediate-certificate",
                        vector.at("/certificates/intermediate").asText());
    }

    private static Fact paid(JsonNode vector) {
        return new Fact.Paid(
                expected(vector, "orderId"),
                new PaymentId("unionpay:" + expected(vector, "merId"), expected(vector, "queryId")),
                Money.parseMinor(expected(vector, "txnAmt"), "CNY"),
                null);
    }

    private static Callback callback(JsonNode vector) {
        return new Callback(Map.of(), body(vector), validAt(vector));
    }

    private static byte[] body(JsonNode vector) {
        return vector.get("body").asText().getBytes(UTF_8);
    }

    private static Instant validAt(JsonNode vector) {
        return Instant.parse(vector.get("valid_at").asText());
    }

    private static String expected(JsonNode vector, String field) {
        return vector.get("expect").get(field).asText();
    }
}
