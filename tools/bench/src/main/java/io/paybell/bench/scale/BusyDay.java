package io.paybell.bench.scale;

import static io.paybell.bench.scale.Requests.expect;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.bench.process.Await;
import io.paybell.bench.speed.Cluster;
import io.paybell.core.Money;
import io.paybell.simulator.PaybellClient;
import io.paybell.simulator.PlatformApi;
import io.paybell.simulator.Trade;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;

/** A day of Alipay payments. The bill has another amount for one in 10,000, and each step checks its result. */
record BusyDay(Cluster cluster, LocalDate date, int rows) {
    private static final int ROWS_PER_DIFFERENCE = 10_000;

    void writeFiles() throws IOException {
        try (Writer out = Files.newBufferedWriter(file("orders"))) {
            out.write("id,account,amount,currency,customer_id,transaction_id,paid_at\n");
            for (int i = 0; i < rows; i++) {
                Trade trade = trade(i, 0);
                out.write(trade.reference() + "," + platform().account() + ","
                        + trade.amount().minor() + ",CNY,C" + i % 50_000 + "," + trade.transactionId() + ","
                        + trade.paidAt() + "\n");
            }
        }
        Iterable<Trade> billed = () -> IntStream.range(0, rows)
                .mapToObj(i -> trade(i, (i + 1) % ROWS_PER_DIFFERENCE == 0 ? 1 : 0))
                .iterator();
        platform().writeBill(date, billed, List.of(), file("bill"));
    }

    void importOrders() {
        new Requests(cluster).importOrders(file("orders"), rows);
    }

    /** A report first brings the compensator's copy of the payments up to date, which it otherwise does all day. */
    void report() {
        String path = accountPath() + "/report?from=" + date + "&to=" + date;
        expect(new Requests(cluster).get(Cluster.COMPENSATOR, path), "/totals/0/payments", rows);
    }

    void reconcile() {
        String path = accountPath() + "/bills/" + date;
        PaybellClient client = cluster.client(Cluster.COMPENSATOR);
        expect(new Requests(cluster).upload(Cluster.COMPENSATOR, "PUT", path, file("bill")), "/rows", rows);
        Await.until(
                Requests.LIMIT,
                () -> client.get(path).json().path("state").asText().equals("reconciled"));
        JsonNode bill = client.get(path).json();
        expect(bill, "/open_cases", rows / ROWS_PER_DIFFERENCE);
        expect(bill, "/matched", rows - rows / ROWS_PER_DIFFERENCE);
    }

    /** As real ones do, the ids begin with the day, and the platform's are in no order after that. */
    private Trade trade(int index, long extraMinor) {
        String day = DateTimeFormatter.BASIC_ISO_DATE.format(date);
        long scattered = 1_000_000_000_000_000L + index * 2_654_435_761L % 4_294_967_296L;
        Instant at = platform().dayStart(date).plusSeconds(86_400L * index / rows);
        return new Trade(
                "B" + day + (1_000_000_000L + index),
                day + "2200" + scattered + 1,
                new Money(100 + index % 50_000 + extraMinor, "CNY"),
                at,
                at);
    }

    private Path file(String name) {
        return cluster.folder().resolve(name);
    }

    private PlatformApi platform() {
        return cluster.simulator().alipay();
    }

    private String accountPath() {
        return "/v1/accounts/" + platform().account();
    }
}
