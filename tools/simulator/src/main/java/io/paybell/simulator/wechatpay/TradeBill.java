package io.paybell.simulator.wechatpay;

import static io.paybell.simulator.Signing.yuan;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.paybell.simulator.Trade;
import io.paybell.simulator.TradeRefund;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the trade bill of type ALL, gzipped. The fee is 0.6%, rounded down. */
record TradeBill(String mchId, @Nullable String subMchId) {
    private static final String HEADER = "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,"
            + "货币种类,应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,"
            + "手续费,费率,订单金额,申请退款金额,费率备注";
    private static final String SUMMARY = "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额";

    void write(Iterable<Trade> trades, Iterable<TradeRefund> refunds, Path target) throws IOException {
        long rows = 0;
        long paid = 0;
        long refunded = 0;
        long fees = 0;
        try (var out = new BufferedWriter(
                new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(target), 1 << 16), UTF_8))) {
            out.write("\uFEFF" + HEADER + "\r\n");
            for (Trade trade : trades) {
                fees += row(out, trade, null);
                paid += trade.amount().minor();
                rows++;
            }
            for (TradeRefund refund : refunds) {
                fees += row(out, refund.trade(), refund);
                refunded += refund.amountMinor();
                rows++;
            }
            out.write(SUMMARY + "\r\n");
            values(
                    out,
                    Long.toString(rows),
                    yuan(paid),
                    yuan(refunded),
                    "0.00",
                    yuan(fees),
                    yuan(paid),
                    yuan(refunded));
        }
    }

    /** Gives the row's fee. */
    private long row(Writer out, Trade trade, @Nullable TradeRefund refund) throws IOException {
        Instant at = refund == null ? trade.paidAt() : refund.at();
        long paid = refund == null ? trade.amount().minor() : 0;
        long refunded = refund == null ? 0 : refund.amountMinor();
        long fee = (paid - refunded) * 6 / 1000;
        values(
                out,
                WeChatFormats.SPACED.format(at),
                WeChatFormats.APP_ID,
                mchId,
                subMchId == null ? "0" : subMchId,
                "",
                trade.transactionId(),
                trade.reference(),
                WeChatFormats.OPEN_ID,
                "JSAPI",
                refund == null ? "SUCCESS" : "REFUND",
                "OTHERS",
                "CNY",
                yuan(paid),
                "0.00",
                refund == null ? "0" : WeChatFormats.platformId(refund),
                refund == null ? "0" : refund.refundId(),
                yuan(refunded),
                "0.00",
                refund == null ? "" : "ORIGINAL",
                refund == null ? "" : "SUCCESS",
                "龙井茶",
                "",
                yuan(fee) + "000",
                "0.60%",
                yuan(paid),
                yuan(refunded),
                "");
        return fee;
    }

    private static void values(Writer out, String... values) throws IOException {
        out.write("`" + String.join(",`", values) + "\r\n");
    }
}
