package io.paybell.channels.signedform;

import io.paybell.channels.Account;
import io.paybell.channels.Callback;
import io.paybell.channels.KeyInfo;
import io.paybell.channels.Receiver;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.Reply;
import io.paybell.channels.settings.Section;
import io.paybell.channels.signedform.FormFields.Role;
import io.paybell.channels.support.Form;
import io.paybell.channels.support.Genuine;
import io.paybell.channels.support.SharedSecret;
import io.paybell.core.Fact;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One aggregator account's notifications. */
final class SignedFormReceiver implements Receiver {
    private static final int MIN_SECRET_LENGTH = 16;

    private final String merchantId;
    private final @Nullable String appId;
    private final FormSignature signature;
    private final FormFields fields;
    private final FormFacts facts;
    private final Reply ack;
    private final boolean shortSecret;

    SignedFormReceiver(Account account) {
        Section settings = account.settings();
        signature = new FormSignature(settings);
        fields = new FormFields(settings, signature);
        facts = new FormFacts(account, fields);
        merchantId = settings.text("merchant-id");
        appId = settings.has("app-id") || fields.has(Role.APP_ID) ? settings.text("app-id") : null;
        if (appId != null) {
            fields.requireNamed(Role.APP_ID);
        }
        ack = Reply.text(200, settings.optionalText("ack").orElse("success"));
        shortSecret = settings.text("secret").length() < MIN_SECRET_LENGTH;
    }

    @Override
    public Set<String> headerNames() {
        return Set.of();
    }

    @Override
    public List<Fact> read(Callback callback) throws Refusal {
        Form form = Form.parse(callback.body());
        signature.verify(form);
        if (!merchantId.equals(fields.optional(form, Role.MERCHANT_ID))) {
            throw new Refusal(Reason.NOT_OURS, "the message's merchant is not the account's merchant-id");
        }
        if (appId != null && !appId.equals(fields.optional(form, Role.APP_ID))) {
            throw new Refusal(Reason.NOT_OURS, "the message's app is not the account's app-id");
        }
        return Genuine.read(null, callback.body(), id -> {
            SharedSecret.requireOneReading(form, fields.names(), Set.of());
            return List.of(facts.read(form, id));
        });
    }

    @Override
    public Reply acknowledge(Callback callback) {
        return ack;
    }

    @Override
    public Reply fail(Callback callback, int status, String reason) {
        return Reply.text(status, "fail");
    }

    @Override
    public List<KeyInfo> keys() {
        return List.of();
    }

    @Override
    public List<String> warnings(Instant now) {
        return shortSecret
                ? List.of("secret has fewer than 16 characters, so it can be guessed from one signed message")
                : List.of();
    }
}
