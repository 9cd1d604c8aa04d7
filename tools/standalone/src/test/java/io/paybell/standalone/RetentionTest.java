package io.paybell.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import io.paybell.compensator.bills.Reconciler;
import io.paybell.compensator.retention.Retention;
import io.paybell.simulator.Trade;
import io.paybell.standalone.harness.BillingTest;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RetentionTest extends BillingTest {
    @Inject
    Retention retention;

    @Inject
    Reconciler reconciler;

    @AfterEach
    void keepForEver() {
        world.editSettings(root -> root.remove("retention"));
    }

    @Test
    void oldBodiesGoButResendsAreStillRecognisedAndOpenCasesKeepTheirs() {
        Trade plain = pay(alipay, register(alipay), PRICE);
        Trade held = pay(alipay, register(alipay), 1);
        Trade unknown = pay(alipay, newId(), PRICE);
        settle();
        CLOCK.advance(Duration.ofHours(25));
        eventually(() -> assertThat(count("cases where state = 'open' and reference = ?", unknown.reference()))
                .isOne());
        Trade recent = pay(alipay, register(alipay), PRICE);
        retention.removeOld();
        assertThat(bodies(plain)).isOne();

        world.editSettings(root -> root.put("retention", Map.of("raw-messages", "1d")));
        eventually(() -> {
            retention.removeOld();
            assertThat(bodies(plain)).isZero();
        });

        assertThat(List.of(bodies(held), bodies(unknown), bodies(recent))).containsOnly(1L);
        deliver(alipay, alipay.paid(plain));
        assertThat(count("notifications where subject = ?", plain.reference())).isOne();
        assertOrder(plain.reference(), "paid", 100);

        resolve(openCase(held), "dismiss");
        retention.removeOld();
        assertThat(bodies(held)).isZero();
        assertThat(bodies(unknown)).isOne();
    }

    @Test
    void theRowsOfAReplacedBillGoAndThoseOfItsSuccessorStay() throws IOException {
        Trade first = paidAt(alipay, noon(alipay));
        Trade second = paidAt(alipay, noon(alipay));
        settle();
        reconcile(alipay.account(), day, bill(alipay, day, List.of(first), List.of()));
        reconcile(alipay.account(), day, bill(alipay, day, List.of(first, second), List.of()));
        reconciler.clean();
        assertThat(billRows(first)).isEqualTo(2);

        // The database's clock decides when a load has expired.
        database.autocommit(sql -> sql.execute("update unused_bill_loads set expires_at = now()"));
        eventually(() -> {
            reconciler.clean();
            assertThat(count("unused_bill_loads")).isZero();
        });

        assertThat(List.of(billRows(first), billRows(second))).containsOnly(1L);
    }

    private long billRows(Trade trade) {
        return count("bill_rows where transaction_id = ?", trade.transactionId());
    }

    private long bodies(Trade trade) {
        return count("notifications where subject = ? and raw is not null", trade.reference());
    }
}
