package io.paybell.channels.support;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.util.Base64;
import org.conscrypt.Conscrypt;
import org.jspecify.annotations.Nullable;

/** Checks Base64 signatures against one key. Thread-safe. */
public final class RsaVerifier {
    /** BoringSSL verifies in half the JDK's time, but has no build for some systems, Alpine among them. */
    private static final Provider PROVIDER =
            Conscrypt.isAvailable() ? Conscrypt.newProvider() : Security.getProvider("SunRsaSign");

    /** Importing a key costs more than using it. */
    private static final LoadingCache<PublicKey, PublicKey> IMPORTED = CacheBuilder.newBuilder()
            .weakKeys()
            .maximumSize(10_000)
            .build(new CacheLoader<>() {
                @Override
                public PublicKey load(PublicKey key) throws GeneralSecurityException {
                    return (PublicKey) KeyFactory.getInstance("RSA", PROVIDER).translateKey(key);
                }
            });

    /** A {@link Signature} that has accepted a message is ready for the next, and setting one up is a tenth of the work. */
    private static final ThreadLocal<@Nullable Prepared> LAST_USED = new ThreadLocal<>();

    private record Prepared(String algorithm, PublicKey key, Signature signature) {}

    private final String algorithm;
    private final PublicKey key;

    /** @param algorithm a JCA name such as {@code SHA256withRSA} */
    public RsaVerifier(String algorithm, PublicKey key) {
        this.algorithm = algorithm;
        this.key = IMPORTED.getUnchecked(key);
    }

    public boolean verifies(byte[] content, String base64Signature) {
        boolean genuine = false;
        try {
            Signature signature = signature();
            signature.update(content);
            genuine = signature.verify(Base64.getDecoder().decode(base64Signature));
            return genuine;
        } catch (SignatureException | IllegalArgumentException malformedSignature) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot verify " + algorithm, e);
        } finally {
            if (!genuine) {
                // It may still hold this content, which would then count as the start of the next.
                LAST_USED.remove();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Keys are imported once, and comparing their contents is slow.
    private Signature signature() throws GeneralSecurityException {
        Prepared last = LAST_USED.get();
        if (last == null || last.key != key || !last.algorithm.equals(algorithm)) {
            last = new Prepared(algorithm, key, Signature.getInstance(algorithm, PROVIDER));
            last.signature.initVerify(key);
            LAST_USED.set(last);
        }
        return last.signature;
    }
}
