package io.paybell.simulator;

import java.math.BigDecimal;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The pieces that the platforms' message formats share. */
public final class Signing {
    private Signing() {}

    public static String rsa(String algorithm, PrivateKey key, byte[] content) {
        try {
            if (key instanceof QuickKey quick && algorithm.equals("SHA256withRSA")) {
                return Base64.getEncoder().encodeToString(quick.signSha256(content));
            }
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            signature.update(content);
            return Base64.getEncoder().encodeToString(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static boolean verifies(String algorithm, PublicKey key, byte[] content, String base64Signature) {
        try {
            Signature signature = Signature.getInstance(algorithm);
            signature.initVerify(key);
            signature.update(content);
            return signature.verify(Base64.getDecoder().decode(base64Signature));
        } catch (GeneralSecurityException | IllegalArgumentException malformed) {
            return false;
        }
    }

    /** {@code name=value&...} in the order of the names, with nothing escaped. */
    public static String sorted(Map<String, String> fields) {
        return new TreeMap<>(fields)
                .entrySet().stream()
                        .map(field -> field.getKey() + "=" + field.getValue())
                        .collect(Collectors.joining("&"));
    }

    public static Message form(Map<String, String> fields, Charset charset) {
        String body = fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), charset))
                .collect(Collectors.joining("&"));
        return new Message(
                Map.of("content-type", "application/x-www-form-urlencoded; charset=" + charset.name()),
                body.getBytes(charset));
    }

    public static String yuan(long fen) {
        return BigDecimal.valueOf(fen, 2).toPlainString();
    }

    public static String randomDigits(int count) {
        var digits = new StringBuilder(count);
        ThreadLocalRandom.current().ints(count, 0, 10).forEach(digits::append);
        return digits.toString();
    }
}
