package io.paybell.channels.wechatpay;

import io.paybell.channels.support.BillColumn;
import io.paybell.channels.support.BillHeader;
import io.paybell.core.InvalidValueException;
import io.paybell.core.Money;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Adds up a bill's rows, to compare with its summary. */
final class BillTotals {
    static final String COUNT = "总交易单数";

    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,12}(\\.0+)?");

    private static final class Sum {
        final BillColumn column;
        final String[] summaryNames;
        long minor;

        Sum(BillColumn column, String... summaryNames) {
            this.column = column;
            this.summaryNames = summaryNames;
        }
    }

    private final List<Sum> sums = new ArrayList<>();
    private long rows;

    BillTotals(BillHeader header) {
        sums.add(new Sum(header.require("应结订单金额", "总金额"), "应结订单总金额", "总交易额"));
        sums.add(new Sum(header.require("退款金额"), "退款总金额", "总退款金额"));
        sums.add(new Sum(header.require("手续费"), "手续费总金额"));
        header.find("订单金额").ifPresent(column -> sums.add(new Sum(column, "订单总金额")));
        header.find("申请退款金额").ifPresent(column -> sums.add(new Sum(column, "申请退款总金额")));
    }

    void add(List<String> cells) {
        rows++;
        for (Sum sum : sums) {
            sum.minor = new Money(sum.minor + sum.column.yuan(cells).minor(), "CNY").minor();
        }
    }

    void check(BillHeader header, List<String> cells) {
        String count = header.require(COUNT).text(cells);
        if (!WHOLE_NUMBER.matcher(count).matches()) {
            throw new InvalidValueException(COUNT + " is not a whole number");
        }
        long stated = new BigDecimal(count).longValue();
        if (stated != rows) {
            throw new InvalidValueException("the summary counts " + stated + " rows, but the file has " + rows);
        }
        for (Sum sum : sums) {
            BillColumn total = header.require(sum.summaryNames);
            if (total.yuan(cells).minor() != sum.minor) {
                throw new InvalidValueException("the summary's " + total.name() + " is " + total.yuan(cells)
                        + ", but the rows add up to " + new Money(sum.minor, "CNY"));
            }
        }
    }
}
