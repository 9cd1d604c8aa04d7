package io.paybell.channels.unionpay;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.paybell.channels.KeyInfo;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.settings.Section;
import io.paybell.channels.support.Form;
import io.paybell.channels.support.Keys;
import io.paybell.channels.support.RsaVerifier;
import io.paybell.channels.unionpay.SignerChain.Signer;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks that a notification or a reply is UnionPay's. Thread-safe. */
final class UnionPayVerifier {
    private static final String PINNED = "platform-keys";
    private static final int MAX_CACHED_CERTIFICATES = 16;
    private static final Pattern SWALLOWED_FIELD =
            Pattern.compile("&(currencyCode|merId|orderId|origQryId|origRespCode|queryId|respCode|txnAmt|txnType)=");

    private final @Nullable SignerChain chain;
    private final Map<String, RsaVerifier> pinnedBySerial = new HashMap<>();
    private final List<KeyInfo> keys = new ArrayList<>();
    private final Cache<String, Signer> signersByPem = byPem();
    // Kept apart, so that forgeries cannot push a genuine signer out.
    private final Cache<String, Refusal> strangersByPem = byPem();

    UnionPayVerifier(Section settings) {
        chain = SignerChain.isConfigured(settings) || !settings.has(PINNED) ? new SignerChain(settings) : null;
        if (chain != null) {
            keys.addAll(chain.info());
        }
        for (Keys.Public key : Keys.publicKeys(settings, PINNED)) {
            X509Certificate certificate = key.certificate();
            if (certificate == null) {
                throw settings.error(PINNED, "must be a certificate such as acp_prod_verify_sign.cer, not a bare key");
            }
            pinnedBySerial.put(
                    certificate.getSerialNumber().toString(), new RsaVerifier(Version.V5_0_0.algorithm, key.key()));
            keys.add(key.info(PINNED));
        }
    }

    /** The newest version whose replies these settings can verify. */
    Version newestVersion() {
        return chain != null ? Version.V5_1_0 : Version.V5_0_0;
    }

    boolean isTestEnvironment() {
        return chain != null && chain.isTestEnvironment();
    }

    List<KeyInfo> keys() {
        return List.copyOf(keys);
    }

    void verify(SignedMessage message, Instant at) throws Refusal {
        Form form = message.form();
        if (form.ascii("signature") == null) {
            throw new Refusal(Reason.MALFORMED, "there is no signature field");
        }
        if (!"01".equals(form.ascii("signMethod"))) {
            throw new Refusal(Reason.MALFORMED, "signMethod is not 01; only certificate signatures are supported");
        }
        String version = form.ascii("version");
        if (Version.V5_1_0.label.equals(version)) {
            verifyWithEnclosedCertificate(message, at);
        } else if (Version.V5_0_0.label.equals(version)) {
            verifyWithPinnedCertificate(message);
        } else {
            throw new Refusal(Reason.MALFORMED, "version is neither 5.1.0 nor 5.0.0");
        }
        requireOriginalFields(form);
    }

    private void verifyWithEnclosedCertificate(SignedMessage message, Instant at) throws Refusal {
        if (chain == null) {
            throw new Refusal(Reason.UNKNOWN_KEY, "version 5.1.0 needs root-certificate and intermediate-certificate");
        }
        String pem = message.form().ascii("signPubKeyCert");
        if (pem == null) {
            throw new Refusal(Reason.MALFORMED, "there is no signPubKeyCert field");
        }
        Signer cached = signersByPem.getIfPresent(pem);
        Signer signer = cached != null ? cached : validate(chain, pem, at);
        signer.requireInDate(at);
        requireSignature(message, Version.V5_1_0, signer.verifier());
        // Only now: anyone can respell a genuine certificate, and would push the real spelling out.
        if (cached == null) {
            signersByPem.put(pem, signer);
        }
    }

    private Signer validate(SignerChain chain, String pem, Instant at) throws Refusal {
        Refusal known = strangersByPem.getIfPresent(pem);
        if (known != null) {
            throw known;
        }
        try {
            return chain.validate(pem, at);
        } catch (Refusal refusal) {
            // Who issued a certificate, and to whom, never changes; whether it is in date does.
            if (refusal.reason() == Reason.UNKNOWN_KEY) {
                strangersByPem.put(pem, refusal);
            }
            throw refusal;
        }
    }

    private static <V> Cache<String, V> byPem() {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumSize(MAX_CACHED_CERTIFICATES)
                .build();
    }

    private void verifyWithPinnedCertificate(SignedMessage message) throws Refusal {
        RsaVerifier verifier = pinnedBySerial.get(message.form().ascii("certId"));
        if (verifier == null) {
            throw new Refusal(
                    Reason.UNKNOWN_KEY, "version 5.0.0 needs the certificate with the serial certId in " + PINNED);
        }
        requireSignature(message, Version.V5_0_0, verifier);
    }

    /** UnionPay's SDK signs empty values and its demo drops them. Either is safe: an empty value is never read. */
    private static void requireSignature(SignedMessage message, Version version, RsaVerifier verifier) throws Refusal {
        String signature = message.signature();
        if (!verifier.verifies(message.signedContent(version, true), signature)
                && !(message.form().fields().containsValue("")
                        && verifier.verifies(message.signedContent(version, false), signature))) {
            throw new Refusal(Reason.BAD_SIGNATURE, "the signature does not match");
        }
    }

    /**
     * The signed text does not show where a value ends, and UnionPay echoes any merchant's reqReserved. Fields planted
     * there could pass for real ones, but only if the real ones are hidden inside another value.
     */
    private static void requireOriginalFields(Form form) throws Refusal {
        for (var field : form.fields().entrySet()) {
            if (field.getValue().indexOf('&') >= 0
                    && !field.getKey().equals("reqReserved")
                    && SWALLOWED_FIELD.matcher(field.getValue()).find()) {
                throw new Refusal(Reason.BAD_SIGNATURE, "the signed text has been divided into other fields");
            }
        }
    }
}
