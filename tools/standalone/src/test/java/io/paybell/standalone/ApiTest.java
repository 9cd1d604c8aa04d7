package io.paybell.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.simulator.PaybellClient.Response;
import io.paybell.simulator.Trade;
import io.paybell.standalone.harness.PipelineTest;
import io.paybell.standalone.harness.World;
import io.quarkus.test.junit.QuarkusTest;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class ApiTest extends PipelineTest {
    @Test
    void registeringIsIdempotentAndTermsNeverChange() {
        String id = register(alipay);
        assertThat(put(id, PRICE, id).status()).isEqualTo(200);
        assertThat(put(id, PRICE + 1, id).status()).isEqualTo(409);

        String other = newId();
        assertProblem(put(other, PRICE, id), 409, "belong to order " + id);
        assertThat(api.get("/v1/orders/" + other).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"account":"demo-alipay","amount":12.5,"currency":"CNY"}                        | minor units
            {"account":"demo-alipay","amount":"12","currency":"CNY"}                        | amount must be a whole number
            {"account":"demo-alipay","amount":0,"currency":"CNY"}                           | above zero
            {"account":"demo-alipay","amount":99999999999999999999,"currency":"CNY"}        | amount is out of range
            {"account":"demo-alipay","currency":"CNY"}                                      | amount is missing
            {"account":"demo-alipay","amount":1,"currency":"RMB"}                           | ISO 4217
            {"account":"nobody","amount":1,"currency":"CNY"}                                | account must be one of
            {"account":"demo-alipay","amount":1,"currency":"CNY","customerId":"c"}          | unknown field customerId
            {"account":"demo-alipay","amount":1,"currency":"CNY","customer_id":"a\\u0000"}  | control character
            {"account":"demo-alipay","amount":1,"currency":"CNY","expires_at":"2030-01-01"} | a time with a zone
            {"account":"demo-alipay","amount":1,"currency":"CNY","expires_at":1900000000}   | a time with a zone
            {"amount":1,"amount":2}                                                         | each field once
            [1]                                                                             | one valid JSON object
            {"account":                                                                     | valid JSON
            """)
    void badInputGetsAProblemThatNamesTheCause(String body, String cause) {
        assertProblem(api.call("PUT", "/v1/orders/" + newId(), body), 400, cause);
    }

    @Test
    void limitsAreStated() {
        assertProblem(api.call("PUT", "/v1/orders/x", Map.of("account", "a".repeat(200_000))), 400, "64 KiB");
        assertProblem(put("x".repeat(129), PRICE, "r"), 400, "128 characters");
        assertProblem(api.get("/v1/orders/x?wait=2h"), 400, "at most 60s");
        assertProblem(api.get("/v1/cases?limit=0"), 400, "limit");
        assertProblem(api.get("/v1/cases?state=opne"), 400, "open, resolved");
        assertProblem(api.get("/v1/nothing"), 404, "nothing at this path");
    }

    @Test
    void attemptsAreIdempotentAndStopOnceTheOrderIsClosed() {
        String id = register(alipay);
        String attempts = "/v1/orders/" + id + "/attempts";
        assertThat(api.call("POST", attempts, Map.of("account", "demo-wechat")).status())
                .isEqualTo(201);
        assertThat(api.call("POST", attempts, Map.of("account", "demo-wechat")).status())
                .isEqualTo(200);
        assertProblem(
                api.call("POST", attempts, Map.of("account", alipay.account(), "reference", register(alipay))),
                409,
                "belong to");
        assertThat(api.call("POST", "/v1/orders/" + id + "/close", null).status())
                .isEqualTo(200);
        assertThat(api.call("POST", "/v1/orders/" + id + "/close", null).status())
                .isEqualTo(200);
        assertProblem(api.call("POST", attempts, Map.of("account", "demo-stripe")), 409, "closed");
        assertEvents(id, "order.updated", "order.closed");
    }

    @Test
    void waitHoldsTheRequestUntilThePaymentOrTheTimeIsUp() {
        String id = register(alipay);
        var waiting = CompletableFuture.supplyAsync(() -> api.get("/v1/orders/" + id + "?wait=60s"));
        assertThat(api.get("/v1/orders/" + id + "?wait=300ms")
                        .json()
                        .path("status")
                        .asText())
                .isEqualTo("pending");
        assertThat(waiting).isNotDone();
        pay(alipay, id, PRICE);
        assertThat(waiting.join().json().path("status").asText()).isEqualTo("paid");
    }

    @Test
    void spendingHappensOnceAndOnlyAClawbackGoesBelowZero() {
        String id = register(alipay);
        Trade trade = pay(alipay, id, PRICE);
        assertOrder(id, "paid", 100);
        String adjustments = "/v1/customers/" + id + "/points/adjustments/";
        assertThat(api.call("PUT", adjustments + "a", Map.of("points", -60)).status())
                .isEqualTo(201);
        assertThat(api.call("PUT", adjustments + "a", Map.of("points", -60)).status())
                .isEqualTo(200);
        assertProblem(api.call("PUT", adjustments + "a", Map.of("points", -10)), 409, "was used");
        assertProblem(api.call("PUT", adjustments + "b", Map.of("points", -41)), 409, "only 40");
        deliver(alipay, alipay.refunded(refund(trade, PRICE, PRICE)));
        assertOrder(id, "refunded", -60);

        JsonNode page =
                api.get("/v1/customers/" + id + "/points/entries?limit=2").json();
        assertThat(page.path("items").findValuesAsText("kind")).containsExactly("clawback", "adjustment");
        JsonNode last = api.get("/v1/customers/" + id + "/points/entries?limit=2&cursor="
                        + page.path("next").asText())
                .json();
        assertThat(last.path("items").findValuesAsText("order_id")).containsExactly(id);
        assertThat(last.path("next").isNull()).isTrue();
    }

    @Test
    void theRateIsFixedAtTheFirstAward() {
        String before = register(alipay);
        Trade trade = pay(alipay, before, PRICE);
        assertOrder(before, "paid", 100);
        world.editSettings(root -> root.put("points", Map.of("rates", Map.of("CNY", "2.5"))));
        try {
            awaitRate(251);
            deliver(alipay, alipay.refunded(refund(trade, 5_000, 5_000)));
            assertOrder(before, "partially_refunded", 50);
        } finally {
            world.editSettings(root -> root.remove("points"));
            awaitRate(100);
        }
    }

    @Test
    void aDayThatHasNotBegunLacksNoBill() {
        LocalDate future = LocalDate.ofInstant(CLOCK.instant(), ZoneOffset.UTC).plusDays(3);
        JsonNode report = api.get("/v1/accounts/demo-alipay/report?from=" + future + "&to=" + future.plusDays(9))
                .json();
        assertThat(report.path("days")).hasSize(10);
        assertThat(report.path("days_without_bill").asInt()).isZero();
    }

    @Test
    void failedDeliveriesArePagedNewestFirst() {
        database.inTransaction(sql -> sql.execute("""
                insert into webhook_deliveries (endpoint, event_row, event_id, type, raises_case, state, created_at, give_up_at)
                select 'retired', 0, n, 'order.paid', false, case n when 2 then 'delivered' else 'failed' end, now(), now()
                from generate_series(1, 4) as n"""));
        String failed = "/v1/webhooks/deliveries?state=failed&limit=2";
        JsonNode page = api.get(failed).json();
        assertThat(page.findValuesAsText("event_id")).containsExactly("4", "3");
        String rest = failed + "&endpoint=retired&cursor=" + page.path("next").asText();
        assertThat(api.get(rest).json().findValuesAsText("event_id")).containsExactly("1");
        assertThat(items(failed + "&endpoint=nobody")).isEmpty();
    }

    @Test
    void aRefusalSaysWhetherTheTokenOrItsRoleIsWrong() {
        assertProblem(api.send(api.request("/v1/orders/x")), 401, "Bearer");
        assertProblem(world.client("wrong").get("/v1/cases"), 401, "Bearer");
        assertProblem(world.client(World.VIEWER_TOKEN).call("POST", "/v1/orders/x/close", null), 403, "role");
    }

    @Test
    void healthMetricsAndOpenApiAreOnTheManagementPortAlone() {
        pay(alipay, register(alipay), PRICE);
        assertThat(world.management().get("/q/metrics").body())
                .contains("paybell_callbacks_total", "paybell_ack_seconds");
        assertThat(world.management().get("/q/openapi").body()).contains("/v1/orders/{id}/close", "paid_amount");
        assertThat(world.management().get("/q/health").body()).contains("relay");
        assertThat(api.get("/q/metrics").status()).isEqualTo(404);
    }

    private void awaitRate(long pointsForPrice) {
        eventually(() -> {
            String id = register(alipay);
            pay(alipay, id, PRICE);
            assertOrder(id, "paid", pointsForPrice);
        });
    }

    private Response put(String id, long amount, String reference) {
        return api.call(
                "PUT",
                "/v1/orders/" + id,
                Map.of(
                        "account",
                        alipay.account(),
                        "amount",
                        amount,
                        "currency",
                        "cny",
                        "customer_id",
                        id,
                        "reference",
                        reference));
    }

    private static void assertProblem(Response response, int status, String cause) {
        assertThat(response.status()).as(response.body()).isEqualTo(status);
        assertThat(response.json().path("status").asInt()).isEqualTo(status);
        assertThat(response.json().path("detail").asText()).contains(cause);
    }
}
