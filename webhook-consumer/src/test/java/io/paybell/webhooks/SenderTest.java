package io.paybell.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.netty.handler.ssl.util.SelfSignedCertificate;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SenderTest {
    private static final String NEW_SECRET = "whsec_" + "n".repeat(32);
    private static final String OLD_SECRET = "o".repeat(32);
    private static final String DOCUMENT = "{\"subject\":\"订单-1\"}";
    private static final Duration AMPLE = Duration.ofSeconds(30);

    private HttpServer server;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void duringARotationTheLibraryVerifiesWithEitherSecret() throws Exception {
        var received = new CompletableFuture<Map.Entry<String, Map<String, List<String>>>>();
        Attempt attempt = answeredBy(exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            received.complete(Map.entry(body, exchange.getRequestHeaders()));
            exchange.sendResponseHeaders(204, -1);
        });

        assertThat(attempt.error()).isNull();
        var call = received.get();
        assertThat(call.getKey()).isEqualTo(DOCUMENT);
        new Webhook(NEW_SECRET).verify(call.getKey(), call.getValue());
        new Webhook(OLD_SECRET).verify(call.getKey(), call.getValue());
        assertThatThrownBy(() -> new Webhook("x".repeat(32)).verify(call.getKey(), call.getValue()))
                .isInstanceOf(WebhookVerificationException.class);
    }

    @Test
    void aRedirectIsAFailureAndIsNotFollowed() {
        var calls = new AtomicInteger();
        Attempt attempt = answeredBy(exchange -> {
            calls.incrementAndGet();
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(307, -1);
        });

        assertThat(attempt.error()).isEqualTo("HTTP 307: redirects are not followed");
        assertThat(calls).hasValue(1);
    }

    @Test
    void anEndlessReplyIsCutOffAndQuotedBriefly() throws Exception {
        var cutOff = new CompletableFuture<IOException>();
        Attempt attempt = answeredBy(exchange -> {
            exchange.sendResponseHeaders(500, 0);
            try {
                while (true) {
                    exchange.getResponseBody().write("a\0".repeat(1_000).getBytes(UTF_8));
                }
            } catch (IOException e) {
                cutOff.complete(e);
            }
        });

        assertThat(attempt.error()).isEqualTo("HTTP 500: " + "a?".repeat(100));
        assertThat(cutOff.get(20, TimeUnit.SECONDS)).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf"})
    void aStalledCallEndsAtTheTimeOutAndFreesItsConnection(String sent) throws Exception {
        try (var listener = new ServerSocket(0, 1, server.getAddress().getAddress())) {
            var call = send(listener.getLocalPort(), Duration.ofSeconds(2));
            try (Socket connection = listener.accept()) {
                connection.setSoTimeout(20_000);
                connection.getOutputStream().write(sent.getBytes(UTF_8));

                assertThat(call.get().error()).isEqualTo(sent.isEmpty() ? "no reply within 2 s" : null);
                assertThat(new String(connection.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("POST");
            }
        }
    }

    @Test
    void aClosedPortIsNamedAsTheCause() {
        int port = server.getAddress().getPort();
        server.stop(0);

        assertThat(send(port, AMPLE).join())
                .extracting(Attempt::status, Attempt::error)
                .containsExactly(null, "cannot connect");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void noBrokenReplyKeepsTheNextCallFromBeingMade(String scheme) throws Exception {
        try (var listener = new ServerSocket(0, 1, server.getAddress().getAddress())) {
            listener.setSoTimeout(20_000);
            Sender sender = sender(scheme + "://127.0.0.1:" + listener.getLocalPort(), Duration.ofSeconds(2));
            for (String reply : List.of(
                    "junk\r\n\r\n",
                    "HTTP/1.1 500 \r\nContent-Length: many\r\n\r\n",
                    "HTTP/1.1 500 \r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
                    "HTTP/1.1 500 \r\nBad Name: 1\r\n\r\n",
                    "HTTP/1.1 500 \r\nConnection: close\r\n\r\n")) {
                var call = sender.send("event-1", DOCUMENT);
                try (Socket connection = listener.accept()) {
                    assertThat(connection.getInputStream().read(new byte[8_192]))
                            .isPositive();
                    connection.getOutputStream().write(reply.getBytes(UTF_8));
                }
                assertThat(call.get().error()).as(reply).isNotNull();
            }
        }
    }

    @Test
    void httpsNeedsATrustedCertificate() throws Exception {
        SSLContext usual = SSLContext.getDefault();
        SSLContext trusting = selfSigned();
        var https = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        https.setHttpsConfigurator(new HttpsConfigurator(trusting));
        https.createContext("/", SenderTest::accept);
        https.start();
        String url = "https://localhost:" + https.getAddress().getPort();
        try {
            assertThat(sender(url, AMPLE).send("event-1", DOCUMENT).join().error())
                    .contains("certification path");

            SSLContext.setDefault(trusting);
            Sender sender = sender(url, AMPLE);
            for (int round = 0; round < 10; round++) {
                assertThat(Stream.generate(() -> sender.send("event-1", DOCUMENT))
                                .limit(16)
                                .toList())
                        .extracting(call -> call.join().status())
                        .containsOnly(204);
            }
        } finally {
            SSLContext.setDefault(usual);
            https.stop(0);
        }
    }

    @Test
    void callsReuseTheirThreads() {
        server.createContext("/", SenderTest::accept);
        Sender sender = sender("http://127.0.0.1:" + server.getAddress().getPort(), AMPLE);
        long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
        for (int call = 0; call < 200; call++) {
            assertThat(sender.send("event-1", DOCUMENT).join().error()).isNull();
        }
        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
                .isLessThan(100);
    }

    private static void accept(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(204, -1);
        exchange.close();
    }

    /** Both serves and trusts one new certificate for localhost. */
    private static SSLContext selfSigned() throws GeneralSecurityException, IOException {
        var certificate = new SelfSignedCertificate("localhost");
        certificate.delete();
        var store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("server", certificate.key(), new char[0], new Certificate[] {certificate.cert()});
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, new char[0]);
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private Attempt answeredBy(HttpHandler handler) {
        server.createContext("/", handler);
        return send(server.getAddress().getPort(), AMPLE).join();
    }

    private static CompletableFuture<Attempt> send(int port, Duration timeout) {
        return sender("http://127.0.0.1:" + port, timeout).send("event-1", DOCUMENT);
    }

    private static Sender sender(String url, Duration timeout) {
        var signer = new Signer(List.of(NEW_SECRET, OLD_SECRET));
        var endpoint = new Endpoint("shop", URI.create(url), signer, Set.of(), timeout, 1);
        return new Sender(endpoint, Clock.systemUTC());
    }
}
