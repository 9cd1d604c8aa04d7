package io.paybell.channels.unionpay;

import io.paybell.channels.Account;
import io.paybell.channels.Callback;
import io.paybell.channels.KeyInfo;
import io.paybell.channels.Receiver;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.Reply;
import io.paybell.channels.support.Form;
import io.paybell.channels.support.Genuine;
import io.paybell.core.Fact;
import io.paybell.core.Ids;
import io.paybell.core.InvalidValueException;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** UnionPay's {@code backUrl} notification, and the same form as the buyer's browser posts it to {@code frontUrl}. */
final class UnionPayReceiver implements Receiver {
    private static final Reply OK = Reply.text(200, "ok");

    private final String merchant;
    private final String merId;
    private final UnionPayVerifier verifier;

    UnionPayReceiver(Account account) {
        merchant = account.merchant();
        merId = account.settings().text("mer-id");
        verifier = new UnionPayVerifier(account.settings());
    }

    @Override
    public Set<String> headerNames() {
        return Set.of();
    }

    @Override
    public List<Fact> read(Callback callback) throws Refusal {
        Form form = verified(callback.body(), callback.receivedAt());
        // There is no notification id, but these two identify a merchant's transaction.
        String orderId = form.ascii("orderId");
        String messageId =
                orderId == null ? null : orderId + "@" + form.fields().getOrDefault("txnTime", "");
        return Genuine.read(messageId, callback.body(), id -> List.of(fact(new Transaction(merchant, form), id)));
    }

    @Override
    public Reply acknowledge(Callback callback) {
        return OK;
    }

    @Override
    public Reply fail(Callback callback, int status, String reason) {
        return Reply.text(status, reason);
    }

    @Override
    public String returnedReference(byte[] parameters, Instant receivedAt) throws Refusal {
        var transaction = new Transaction(merchant, verified(parameters, receivedAt));
        try {
            if (transaction.kind() != Transaction.Kind.PURCHASE) {
                throw new Refusal(Reason.MALFORMED, "txnType is not a purchase");
            }
            return Ids.require("orderId", transaction.orderId());
        } catch (InvalidValueException e) {
            throw new Refusal(Reason.MALFORMED, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public List<KeyInfo> keys() {
        return verifier.keys();
    }

    @Override
    public List<String> warnings(Instant now) {
        return verifier.isTestEnvironment()
                ? List.of("root-certificate is UnionPay's test root: this account accepts payments with no real money")
                : List.of();
    }

    private Form verified(byte[] body, Instant receivedAt) throws Refusal {
        var message = SignedMessage.notification(body);
        verifier.verify(message, receivedAt);
        Form form = message.form();
        if (!merId.equals(form.ascii("merId"))) {
            throw new Refusal(Reason.NOT_OURS, "merId is not the account's mer-id");
        }
        return form;
    }

    private static Fact fact(Transaction transaction, String messageId) {
        return switch (transaction.kind()) {
            case PURCHASE -> transaction.purchase().orElseGet(() -> new Fact.Ignored(messageId, "a failed purchase"));
            case REFUND -> transaction.refund(null);
            case OTHER -> new Fact.Ignored(messageId, "not a purchase, refund or void");
        };
    }
}
