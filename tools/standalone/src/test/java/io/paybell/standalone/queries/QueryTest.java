package io.paybell.standalone.queries;

import static org.assertj.core.api.Assertions.assertThat;

import io.paybell.compensator.queries.CallLog;
import io.paybell.simulator.Fault;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.Trade;
import io.paybell.simulator.wechatpay.SimulatedWeChat;
import io.paybell.standalone.harness.World;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class QueryTest extends PlatformTest {
    @Inject
    CallLog callLog;

    @Test
    void withEveryCallbackDroppedEachPlatformsOrdersArePaidOnce() {
        var trades = new ArrayList<Trade>();
        for (PlatformApi platform : world.simulator.apis()) {
            IntStream.range(0, 4).forEach(i -> trades.add(paidWithoutCallback(platform)));
        }
        assertThat(trades).hasSize(20);
        CLOCK.advance(FIRST_QUERY);
        for (Trade trade : trades) {
            String id = trade.reference();
            awaitStatus(id, "paid");
            assertOrder(id, "paid", 100);
            assertEvents(id, "order.paid");
            assertThat(calls(id)).containsExactly("query paid");
            assertThat(count("notifications where subject = ? and source = 'query' and raw is not null", id))
                    .isOne();
        }
        assertThat(world.management().get("/q/metrics").body())
                .contains("paybell_queries_total{account=\"demo-stripe-api\",outcome=\"paid\"}");
    }

    @Test
    void anOrderThatItsCallbackPaysIsNeverQueried() {
        Trade trade = paidWithoutCallback(alipay);
        deliverToApiAccount(alipay, alipay.paid(trade));
        settle();
        pass(FIRST_QUERY, trade.reference());
        assertThat(calls(trade.reference())).isEmpty();
        assertThat(count("platform_checks where reference = ?", trade.reference()))
                .isZero();
    }

    @Test
    void callsAreForgottenAfterThirtyDays() {
        String old = paidWithoutCallback(alipay).reference();
        String recent = paidWithoutCallback(alipay).reference();
        CLOCK.advance(FIRST_QUERY);
        awaitStatus(old, "paid");
        awaitStatus(recent, "paid");
        // Moving the shared clock that far would expire other tests' orders.
        String backdate = "update platform_calls set called_at = ? where order_id = ?";
        database.autocommit(sql -> sql.execute(backdate, CLOCK.instant().minus(Duration.ofDays(31)), old));
        database.autocommit(sql -> sql.execute(backdate, CLOCK.instant().minus(Duration.ofDays(29)), recent));

        callLog.forgetOld();

        assertThat(calls(old)).isEmpty();
        assertThat(calls(recent)).containsExactly("query paid");
    }

    @Test
    void theScheduleWidensAndEnds() {
        String id = begin(alipay, null).reference();
        pass(Duration.ofMinutes(10), id);
        pass(Duration.ofMinutes(9), id);
        assertThat(calls(id)).hasSize(1);
        pass(Duration.ofMinutes(2), id);
        pass(Duration.ofMinutes(19), id);
        assertThat(calls(id)).hasSize(2);
        pass(Duration.ofDays(2), id);
        assertThat(calls(id)).hasSize(3).containsOnly("query nothing");
        assertThat(count("platform_checks where reference = ?", id)).isZero();
    }

    @Test
    void anUntrustedReplyChangesNothingAndIsAskedForAgainAfterABackOff() {
        // Stripe signs no reply: its calls rest on TLS.
        List<PlatformApi> signing = world.simulator.apis().stream()
                .filter(platform -> platform != world.simulator.stripe())
                .toList();
        List<String> ids = signing.stream()
                .map(platform -> paidWithoutCallback(platform).reference())
                .toList();
        for (Fault fault : List.of(Fault.UNSIGNED_REPLIES, Fault.WRONGLY_SIGNED_REPLIES)) {
            signing.forEach(platform -> world.platforms.setFault(platform, fault));
            CLOCK.advance(FIRST_QUERY);
            ids.forEach(this::awaitTurn);
        }
        for (String id : ids) {
            assertThat(calls(id)).containsExactly("query failed", "query failed");
            assertThat(items("/v1/queries?order_id=" + id).get(0).path("error").asText())
                    .isNotBlank();
            assertThat(count("notifications where subject = ?", id)).isZero();
            assertThat(count(
                            "platform_checks where reference = ? and due_at > ?",
                            id,
                            CLOCK.instant().plus(FIRST_QUERY)))
                    .isOne();
        }
        mendPlatforms();
        CLOCK.advance(FIRST_QUERY.multipliedBy(2));
        ids.forEach(id -> awaitStatus(id, "paid"));
    }

    @Test
    void aQueryOnRequestDoesNotWaitForTheSchedule() {
        String id = paidWithoutCallback(alipay).reference();
        var request = Map.of("order_id", id);
        var queued = world.client(World.APP_TOKEN).call("POST", "/v1/queries", request);
        assertThat(queued.status()).isEqualTo(202);
        assertThat(queued.json().path("attempts").asInt()).isOne();
        awaitTurn(id);
        assertOrder(id, "paid", 100);

        assertThat(world.client(World.VIEWER_TOKEN)
                        .call("POST", "/v1/queries", request)
                        .status())
                .isEqualTo(403);
        assertThat(api.call("POST", "/v1/queries", Map.of()).body()).contains("order_id is missing");
        assertThat(api.call("POST", "/v1/queries", Map.of("order_id", newId())).status())
                .isEqualTo(404);
        assertThat(api.call("POST", "/v1/queries", Map.of("order_id", register(alipay)))
                        .body())
                .contains("API credentials");
    }

    @Test
    void anOrderKeepsOnlyItsLatestFiftyCalls() {
        String id = paidWithoutCallback(alipay).reference();
        database.autocommit(sql -> sql.execute("""
                insert into platform_calls (order_id, account, reference, call, outcome, called_at)
                select ?, 'old', 'old', 'query', 'nothing', ? from generate_series(1, 50)""", id, CLOCK.instant()));
        pass(FIRST_QUERY, id);
        assertThat(calls(id)).hasSize(50).endsWith("query paid");
    }

    @Test
    void weChatCertificatesAreDownloadedAndRefreshedHourly() {
        SimulatedWeChat weChat = world.simulator.weChat();
        var settings = new HashMap<>(world.platforms.settings(weChat));
        settings.keySet().removeAll(List.of("platform-keys", "public-keys"));
        world.setAccount("keyless", settings);
        try {
            eventually(() -> register("keyless", "KEYLESS1"));
            String payment = weChat.payment(weChat.transaction(trade(weChat, "KEYLESS1", PRICE)));
            soon(() -> assertThat(
                            api.callback("keyless", weChat.certificateSigner().sign(payment))
                                    .status())
                    .isBetween(200, 204));
            assertOrder("KEYLESS1", "paid", 100);

            database.autocommit(sql ->
                    sql.execute("update platform_certificates set serial = 'withdrawn' where account = 'keyless'"));
            soon(() -> assertThat(count("platform_checks where account = 'keyless' and lease is not null"))
                    .isZero());
            CLOCK.advance(Duration.ofHours(1));
            soon(() -> assertThat(count("platform_certificates where serial = 'withdrawn'"))
                    .isZero());
            assertThat(count("platform_certificates where account = 'keyless'")).isOne();
        } finally {
            world.setAccount("keyless", null);
        }
    }
}
