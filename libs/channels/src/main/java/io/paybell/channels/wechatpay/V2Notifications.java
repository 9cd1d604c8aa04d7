package io.paybell.channels.wechatpay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.support.ChinaTime;
import io.paybell.channels.support.Form;
import io.paybell.channels.support.Genuine;
import io.paybell.channels.support.SharedSecret;
import io.paybell.channels.support.Xml;
import io.paybell.core.Fact;
import io.paybell.core.InvalidValueException;
import io.paybell.core.Money;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** API v2 callbacks: signed payments, and refund notices that are only encrypted. */
final class V2Notifications {
    private static final List<String> DECISIVE = List.of(
            "fee_type",
            "mch_id",
            "out_trade_no",
            "result_code",
            "return_code",
            "sub_mch_id",
            "time_end",
            "total_fee",
            "trade_state",
            "transaction_id");
    private static final Set<String> FREE_TEXT = Set.of("attach");

    private V2Notifications() {}

    static List<Fact> read(byte[] body, V2Key key, Merchant merchant) throws Refusal {
        Form form = Xml.parse(body);
        String reqInfo = form.ascii("req_info");
        if (reqInfo != null) {
            Form refund = key.decrypt(reqInfo);
            requireOurs(form, merchant);
            return List.of(reported(refund));
        }
        key.verify(form);
        requireOurs(form, merchant);
        return Genuine.read(form.ascii("transaction_id"), body, id -> facts(form, merchant, id));
    }

    static void requireOurs(Form form, Merchant merchant) throws Refusal {
        merchant.requireOwns(form.ascii("mch_id"), form.ascii("sub_mch_id"));
        merchant.requireApp(form.ascii("appid"), form.ascii("sub_appid"));
    }

    /** A payment's callback and the reply to a query have the same fields. */
    static List<Fact> trade(Form form, String state, String reference, Merchant merchant) {
        return States.trade(state, reference, () -> {
            String currency = Objects.requireNonNullElse(form.ascii("fee_type"), "CNY");
            return new Fact.Paid(
                    reference,
                    merchant.payment(form.required("transaction_id", UTF_8)),
                    Money.parseMinor(form.required("total_fee", UTF_8), currency),
                    form.chinaTime("time_end", ChinaTime.COMPACT));
        });
    }

    private static List<Fact> facts(Form form, Merchant merchant, String messageId) {
        SharedSecret.requireOneReading(form, DECISIVE, FREE_TEXT);
        if (form.ascii("out_trade_no") == null && form.ascii("transaction_id") == null) {
            return List.of(new Fact.Ignored(messageId, "not about a payment"));
        }
        if (!form.required("return_code", UTF_8).equals("SUCCESS")
                || !form.required("result_code", UTF_8).equals("SUCCESS")) {
            return List.of(new Fact.Ignored(messageId, "the payment failed"));
        }
        // A signed reply to a query succeeds for an unpaid trade too, and could be posted here.
        String state = Objects.requireNonNullElse(form.ascii("trade_state"), "SUCCESS");
        return States.orIgnored(trade(form, state, form.required("out_trade_no", UTF_8), merchant), messageId);
    }

    /** Anyone can rearrange ECB blocks, so a notice that makes no sense is refused rather than made a case. */
    private static Fact reported(Form refund) throws Refusal {
        try {
            String fee = refund.ascii("refund_fee");
            return new Fact.RefundReported(
                    refund.required("out_trade_no", UTF_8),
                    refund.required("out_refund_no", UTF_8),
                    States.refund(refund.required("refund_status", UTF_8)),
                    fee == null ? null : Money.parseMinor(fee, "CNY").minor());
        } catch (InvalidValueException e) {
            throw new Refusal(Reason.MALFORMED, "in req_info, " + e.getMessage());
        }
    }
}
