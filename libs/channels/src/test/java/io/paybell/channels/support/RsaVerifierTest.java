package io.paybell.channels.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RsaVerifierTest {
    private static final String SHA256 = "SHA256withRSA";
    private static KeyPair platform;
    private static KeyPair stranger;

    @BeforeAll
    static void makeKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        platform = generator.generateKeyPair();
        stranger = generator.generateKeyPair();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not Base64!", "c2hvcnQ="})
    void aRefusedMessageIsNoPartOfTheNext(String brokenSignature) throws GeneralSecurityException {
        var verifier = new RsaVerifier(SHA256, platform.getPublic());
        String signature = sign("unpaid");

        assertThat(verifier.verifies(bytes("un"), brokenSignature)).isFalse();
        assertThat(verifier.verifies(bytes("paid"), signature)).isFalse();
        assertThat(verifier.verifies(bytes("unpaid"), signature)).isTrue();
        assertThat(verifier.verifies(bytes("unpaid"), signature)).isTrue();
    }

    @Test
    void verifiersThatShareAThreadKeepTheirOwnKeyAndAlgorithm() throws GeneralSecurityException {
        var verifier = new RsaVerifier(SHA256, platform.getPublic());
        String signature = sign("paid");

        for (RsaVerifier other : new RsaVerifier[] {
            new RsaVerifier(SHA256, stranger.getPublic()), new RsaVerifier("SHA1withRSA", platform.getPublic())
        }) {
            assertThat(verifier.verifies(bytes("paid"), signature)).isTrue();
            assertThat(other.verifies(bytes("paid"), signature)).isFalse();
        }
    }

    private static String sign(String content) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SHA256);
        signature.initSign(platform.getPrivate());
        signature.update(bytes(content));
        return Base64.getEncoder().encodeToString(signature.sign());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
