package io.paybell.channels.wechatpay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paybell.channels.BillReader;
import io.paybell.channels.support.BillFile;
import io.paybell.channels.support.ChinaTime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Consumer;

/** The trade bill of type ALL, which is the same under both API versions. */
record WeChatBill(Merchant merchant) implements BillReader {
    static boolean hasEnded(LocalDate day, Instant now) {
        return day.isBefore(LocalDate.ofInstant(now, ChinaTime.OFFSET));
    }

    @Override
    public Instant dayStart(LocalDate day) {
        return ChinaTime.dayStart(day);
    }

    @Override
    public Instant readyAt(LocalDate day) {
        return dayStart(day.plusDays(1)).plus(Duration.ofHours(10));
    }

    @Override
    public void read(Path file, LocalDate day, Consumer<Row> rows) throws IOException {
        var reading = new BillReading(merchant, day, rows);
        BillFile.read(file, name -> true, UTF_8, reading);
        reading.finish();
    }
}
