package io.paybell.simulator;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.HashMap;
import java.util.Map;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Throw-away keys, made on first use and kept in a folder so that other processes can sign with them too. */
public final class KeyFolder {
    private final Path folder;
    private final Map<String, KeyPair> known = new HashMap<>();
    private final boolean quick;

    public KeyFolder(Path folder) {
        this(folder, false);
    }

    private KeyFolder(Path folder, boolean quick) {
        this.folder = folder.toAbsolutePath();
        this.quick = quick;
    }

    /** With keys that sign several times faster in this process, and cost the same to verify. */
    public static KeyFolder quick(Path folder) {
        return new KeyFolder(folder, true);
    }

    public Path publicKeyFile(String name) {
        return folder.resolve(name + "-public.pem");
    }

    public Path privateKeyFile(String name) {
        return folder.resolve(name + "-private.pem");
    }

    public synchronized KeyPair rsa(String name) {
        return known.computeIfAbsent(name, this::loadOrMake);
    }

    private KeyPair loadOrMake(String name) {
        try {
            if (!Files.exists(privateKeyFile(name))) {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
                generator.initialize(2048);
                KeyPair pair = quick ? QuickKey.generate() : generator.generateKeyPair();
                writePem(publicKeyFile(name), "PUBLIC KEY", pair.getPublic().getEncoded());
                writePem(privateKeyFile(name), "PRIVATE KEY", pair.getPrivate().getEncoded());
                return pair;
            }
            KeyFactory factory = KeyFactory.getInstance("RSA");
            return new KeyPair(
                    factory.generatePublic(new X509EncodedKeySpec(readPem(publicKeyFile(name)))),
                    factory.generatePrivate(new PKCS8EncodedKeySpec(readPem(privateKeyFile(name)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void writePem(Path file, String type, byte[] der) throws IOException {
        Files.createDirectories(folder);
        try (var writer = new PemWriter(Files.newBufferedWriter(file, US_ASCII))) {
            writer.writeObject(new PemObject(type, der));
        }
    }

    private static byte[] readPem(Path file) throws IOException {
        try (var reader = new PemReader(Files.newBufferedReader(file, US_ASCII))) {
            return reader.readPemObject().getContent();
        }
    }
}
