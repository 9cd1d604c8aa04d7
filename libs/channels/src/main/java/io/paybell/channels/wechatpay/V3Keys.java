package io.paybell.channels.wechatpay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.paybell.channels.Account;
import io.paybell.channels.KeyInfo;
import io.paybell.channels.Refusal;
import io.paybell.channels.Refusal.Reason;
import io.paybell.channels.settings.Section;
import io.paybell.channels.support.Json;
import io.paybell.channels.support.Keys;
import io.paybell.channels.support.RsaVerifier;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Verifies and decrypts what WeChat Pay sends an account under API v3: callbacks and replies alike. */
final class V3Keys {
    private static final String SIGNATURE = "wechatpay-signature";
    private static final String SERIAL = "wechatpay-serial";
    private static final String TIMESTAMP = "wechatpay-timestamp";
    private static final String NONCE = "wechatpay-nonce";
    static final Set<String> HEADERS = Set.of(SIGNATURE, SERIAL, TIMESTAMP, NONCE);

    private static final Pattern PUBLIC_KEY_ID = Pattern.compile("PUB_KEY_ID_\\w{1,64}");
    static final Pattern HEX_SERIAL = Pattern.compile("\\p{XDigit}{1,64}");
    private static final long MAX_SKEW_SECONDS = 300;
    private static final int KEY_BYTES = 32;
    private static final int TAG_BITS = 128;
    private static final byte[] LINE_END = {'\n'};
    private static final ThreadLocal<Cipher> GCM = Ciphers.perThread("AES/GCM/NoPadding");

    private final SecretKeySpec apiKey;
    private final Map<String, Keys.Public> configured = new LinkedHashMap<>();
    private final List<KeyInfo> configuredInfo = new ArrayList<>();
    private final Supplier<List<X509Certificate>> downloaded;

    V3Keys(Account account) {
        Section settings = account.settings();
        byte[] secret = settings.text("api-v3-key").getBytes(UTF_8);
        // WeChat's own SDK tests use a 16-byte key, so that is only warned about.
        if (secret.length != KEY_BYTES && secret.length != KEY_BYTES / 2) {
            throw settings.error("api-v3-key", "must be the 32 characters set as APIv3密钥, but has " + secret.length);
        }
        apiKey = new SecretKeySpec(secret, "AES");
        downloaded = account.downloadedCertificates();
        for (Keys.Public key : Keys.publicKeys(settings, "platform-keys")) {
            if (key.certificate() == null) {
                throw settings.error(
                        "platform-keys",
                        "takes certificates; put a public key under public-keys, with its PUB_KEY_ID_");
            }
            add(key.certificate().getSerialNumber().toString(16), key, "platform-keys");
        }
        Section publicKeys = settings.section("public-keys");
        for (String id : publicKeys.names()) {
            String serial = canonical(id);
            List<Keys.Public> keys = Keys.publicKeys(publicKeys, id);
            if (serial == null || keys.size() != 1) {
                throw publicKeys.error(
                        id, "expected the key's id (公钥ID) and its file, as in PUB_KEY_ID_01: pub_key.pem");
            }
            add(serial, keys.get(0), "public-keys");
        }
        if (configured.isEmpty() && !settings.has("merchant-key")) {
            throw settings.error(
                    "public-keys",
                    "is missing; give WeChat Pay's public key (微信支付公钥), or its certificate under platform-keys, or"
                            + " merchant-key to have certificates downloaded");
        }
    }

    void verify(Function<String, @Nullable String> headers, byte[] body, Instant now) throws Refusal {
        verify(headers, body, now, downloaded.get());
    }

    /** @param certificates trusted beside the configured keys */
    void verify(
            Function<String, @Nullable String> headers, byte[] body, Instant now, List<X509Certificate> certificates)
            throws Refusal {
        String signature = header(headers, SIGNATURE);
        if (signature.startsWith("WECHATPAY/SIGNTEST/")) {
            throw new Refusal(Reason.PROBE, "WeChat Pay is testing that signatures are checked");
        }
        String timestamp = header(headers, TIMESTAMP);
        Long seconds = Longs.tryParse(timestamp);
        if (seconds == null || seconds < 0) {
            throw new Refusal(Reason.MALFORMED, "the Wechatpay-Timestamp header is not a time in seconds");
        }
        byte[] content =
                Bytes.concat((timestamp + "\n" + header(headers, NONCE) + "\n").getBytes(UTF_8), body, LINE_END);
        Keys.Public key = key(header(headers, SERIAL), now, certificates);
        if (!new RsaVerifier("SHA256withRSA", key.key()).verifies(content, signature)) {
            throw new Refusal(
                    Reason.BAD_SIGNATURE,
                    "the signature does not match; if this is a real message, a proxy changed its body, or public-keys"
                            + " has the wrong file under that id");
        }
        if (Math.abs(now.getEpochSecond() - seconds) > MAX_SKEW_SECONDS) {
            throw new Refusal(Reason.STALE, "the timestamp is over 5 minutes from this server's clock");
        }
    }

    /** Opens a {@code resource} or an {@code encrypt_certificate}. Only WeChat Pay and this merchant can seal one. */
    byte[] decrypt(Json sealed) throws Refusal {
        var nonce = new GCMParameterSpec(TAG_BITS, sealed.text("nonce").getBytes(UTF_8));
        String associated = Objects.requireNonNullElse(sealed.optionalText("associated_data"), "");
        String ciphertext = sealed.text("ciphertext");
        try {
            byte[] bytes = Base64.getDecoder().decode(ciphertext);
            if (bytes.length < TAG_BITS / 8) {
                throw new Refusal(Reason.MALFORMED, "the ciphertext is too short");
            }
            Cipher cipher = GCM.get();
            cipher.init(Cipher.DECRYPT_MODE, apiKey, nonce);
            cipher.updateAAD(associated.getBytes(UTF_8));
            return cipher.doFinal(bytes);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new Refusal(
                    Reason.UNKNOWN_KEY,
                    "the message cannot be decrypted: api-v3-key is probably not the current APIv3 key (APIv3密钥), or"
                            + " the message is for another merchant");
        }
    }

    /** The id to ask for replies under. Without one, WeChat Pay signs them with a certificate. */
    Optional<String> publicKeyId() {
        return configured.keySet().stream()
                .filter(PUBLIC_KEY_ID.asMatchPredicate())
                .findFirst();
    }

    List<KeyInfo> info() {
        var info = new ArrayList<>(configuredInfo);
        downloaded
                .get()
                .forEach(certificate -> info.add(Keys.Public.of(certificate).info("downloaded")));
        return info;
    }

    List<String> warnings(Merchant merchant) {
        var warnings = new ArrayList<String>();
        if (apiKey.getEncoded().length != KEY_BYTES) {
            warnings.add("api-v3-key has 16 characters, but a real APIv3 key has 32");
        }
        if (configured.values().stream().anyMatch(key -> isIssuedTo(key.certificate(), merchant))) {
            warnings.add(
                    "platform-keys holds the merchant's own certificate (apiclient_cert.pem) instead of WeChat Pay's"
                            + " platform certificate (平台证书)");
        }
        return warnings;
    }

    private static boolean isIssuedTo(@Nullable X509Certificate certificate, Merchant merchant) {
        return certificate != null
                && certificate.getSubjectX500Principal().getName().contains("CN=" + merchant.mchId());
    }

    private void add(String serial, Keys.Public key, String setting) {
        configured.put(serial, key);
        configuredInfo.add(key.info(setting));
    }

    private Keys.Public key(String header, Instant now, List<X509Certificate> certificates) throws Refusal {
        String serial = canonical(header);
        if (serial == null) {
            throw new Refusal(Reason.MALFORMED, "the Wechatpay-Serial header is neither a key id nor a serial number");
        }
        Keys.Public key = Optional.ofNullable(configured.get(serial))
                .or(() -> certificates.stream()
                        .filter(one -> one.getSerialNumber().toString(16).equals(serial))
                        .findFirst()
                        .map(Keys.Public::of))
                .orElseThrow(() -> new Refusal(
                        Reason.UNKNOWN_KEY,
                        PUBLIC_KEY_ID.matcher(header).matches()
                                ? "signed with the public key " + header + ", which is not in public-keys"
                                : "signed with the platform certificate " + header
                                        + ", which is not in platform-keys"));
        if (key.certificate() != null
                && now.isAfter(key.certificate().getNotAfter().toInstant())) {
            throw new Refusal(Reason.UNKNOWN_KEY, "the platform certificate " + header + " has expired");
        }
        return key;
    }

    /** Serial numbers are compared as numbers: letter case and leading zeros vary. */
    private static @Nullable String canonical(String serial) {
        if (HEX_SERIAL.matcher(serial).matches()) {
            return new BigInteger(serial, 16).toString(16);
        }
        return PUBLIC_KEY_ID.matcher(serial).matches() ? serial : null;
    }

    private static String header(Function<String, @Nullable String> headers, String name) throws Refusal {
        String value = headers.apply(name);
        if (value == null) {
            throw new Refusal(Reason.MALFORMED, "the " + name + " header is missing; does a proxy remove it?");
        }
        return value;
    }
}
