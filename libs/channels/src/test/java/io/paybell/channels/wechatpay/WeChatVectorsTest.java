package io.paybell.channels.wechatpay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.channels.Account;
import io.paybell.channels.BillReader.Row;
import io.paybell.channels.Callback;
import io.paybell.channels.Fixtures;
import io.paybell.channels.Gateway;
import io.paybell.channels.Refusal;
import io.paybell.channels.Vectors;
import io.paybell.core.Fact;
import io.paybell.core.Money;
import io.paybell.core.PaymentId;
import io.paybell.core.RefundState;
import io.paybell.simulator.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeChatVectorsTest {
    @Test
    void theDocumentationsV2PaymentIsRead() throws Refusal {
        JsonNode vector = Vectors.read("wechatpay/v2-payment-md5.json");
        assertThat(read(vector, v2Settings(vector))).containsExactly(v2Payment(vector, "2014-09-03T05:15:40Z"));
    }

    @Test
    void aV3RefundIsRead() throws Refusal {
        JsonNode vector = Vectors.read("wechatpay/v3-refund-success.json");
        JsonNode expect = vector.get("expect");
        Map<String, Object> keys = Map.of(
                "public-keys",
                Map.of(
                        vector.at("/headers/Wechatpay-Serial").asText(),
                        vector.get("public_key").asText()));
        String mchId = expect.get("mchid").asText();

        assertThat(read(vector, Fixtures.with(settings(mchId, "api-v3-key", vector), keys)))
                .containsExactly(new Fact.Refund(
                        expect.get("out_trade_no").asText(),
                        new PaymentId(
                                "wechatpay:" + mchId,
                                expect.get("transaction_id").asText()),
                        expect.get("out_refund_no").asText(),
                        RefundState.SUCCEEDED,
                        expect.at("/amount/refund").asLong(),
                        null,
                        Instant.parse("2021-02-01T07:13:13Z")));
    }

    @Test
    void theOfficialPayScoreEventIsGenuineAndIgnored() throws Refusal {
        JsonNode vector = Vectors.read("wechatpay/v3-payscore-official-go.json");
        Map<String, Object> settings = Fixtures.with(
                settings("1234567890", "api-v3-key", vector),
                Map.of("platform-keys", vector.get("certificate").asText()));

        assertThat(read(vector, settings)).singleElement().isInstanceOfSatisfying(Fact.Ignored.class, ignored -> {
            assertThat(ignored.subject()).isEqualTo(vector.at("/expect/id").asText());
            assertThat(ignored.reason())
                    .contains(vector.at("/expect/event_type").asText());
        });
        assertThat(Fixtures.receiver(settings).warnings(Instant.EPOCH))
                .singleElement()
                .asString()
                .contains("has 32");
    }

    @Test
    void theDocumentationsV2QueryReplyIsRead() throws IOException {
        JsonNode vector = Vectors.read("wechatpay/v2-orderquery-response-md5.json");
        var http = new CannedHttp(
                200, new Message(Map.of(), vector.get("body").asText().getBytes(UTF_8)));
        var asked = new Gateway.Trade(vector.at("/expect/out_trade_no").asText(), Instant.EPOCH, null);

        assertThat(http.gateway(v2Settings(vector)).query(asked).facts())
                .containsExactly(v2Payment(vector, "2014-11-11T09:00:43Z"));
    }

    @Test
    void theOfficialBillIsRead(@TempDir Path folder) throws IOException {
        JsonNode vector = Vectors.read("wechatpay/bill-all-official-php.json");
        JsonNode sums = vector.at("/expect/sums_in_fen");
        Account account = Fixtures.account(settings("1921000401", "api-v2-key", vector));
        Path file =
                Files.writeString(folder.resolve("bill.csv"), vector.get("body").asText());
        var rows = new ArrayList<Row>();

        account.channel().billReader(account).orElseThrow().read(file, LocalDate.of(2019, 2, 19), rows::add);

        List<Row> refunds = rows.stream().filter(row -> row.refundId() != null).toList();
        assertThat(rows).hasSize(vector.at("/expect/rows").asInt());
        assertThat(refunds).hasSize(vector.at("/expect/rows_by_state/REFUND").asInt());
        assertThat(total(refunds)).isEqualTo(sums.get("申请退款金额").asLong());
        assertThat(total(rows) - total(refunds)).isEqualTo(sums.get("订单金额").asLong());
        assertThat(rows.stream().mapToLong(row -> row.fee().minor()).sum())
                .isEqualTo(sums.get("手续费").asLong());
    }

    private static long total(List<Row> rows) {
        return rows.stream().mapToLong(row -> row.amount().minor()).sum();
    }

    private static Fact.Paid v2Payment(JsonNode vector, String paidAt) {
        JsonNode expect = vector.get("expect");
        return new Fact.Paid(
                expect.get("out_trade_no").asText(),
                new PaymentId(
                        "wechatpay:" + expect.get("mch_id").asText(),
                        expect.get("transaction_id").asText()),
                new Money(expect.get("total_fee").asLong(), "CNY"),
                Instant.parse(paidAt));
    }

    private static Map<String, Object> v2Settings(JsonNode vector) {
        return settings(vector.at("/expect/mch_id").asText(), "api-v2-key", vector);
    }

    private static Map<String, Object> settings(String mchId, String keySetting, JsonNode vector) {
        return Map.of(
                "channel",
                "wechatpay",
                "mch-id",
                mchId,
                "app-ids",
                "wx2421b1c4370ec43b",
                keySetting,
                vector.path("api_key").asText("k".repeat(32)));
    }

    private static List<Fact> read(JsonNode vector, Map<String, Object> settings) throws Refusal {
        var headers = new HashMap<String, String>();
        vector.get("headers")
                .properties()
                .forEach(header -> headers.put(
                        header.getKey().toLowerCase(Locale.ROOT),
                        header.getValue().asText()));
        Instant sentAt =
                Instant.ofEpochSecond(vector.at("/headers/Wechatpay-Timestamp").asLong());
        return Fixtures.receiver(settings)
                .read(new Callback(headers, vector.get("body").asText().getBytes(UTF_8), sentAt));
    }
}
