package io.paybell.webhooks;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.paybell.core.Ids;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Makes signed calls to one endpoint. It has threads and connections of its own, and stays off Vert.x, where a slow
 * name lookup would block the event loops that answer callbacks.
 */
final class Sender {
    private final Endpoint endpoint;
    private final Clock clock;
    private final HttpClient http;
    /** They wait in {@code send}, because on two cores or fewer {@code sendAsync} starts a thread for every reply. */
    private final ExecutorService callers;

    Sender(Endpoint endpoint, Clock clock) {
        this.endpoint = endpoint;
        this.clock = clock;
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(endpoint.timeout())
                // Reading a reply never blocks, so a hand-over to another thread would only add to its cost.
                .executor(Runnable::run)
                .build();
        callers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setNameFormat("webhook-" + endpoint.name() + "-%d")
                .setDaemon(true)
                .build());
    }

    /** Completes within the endpoint's time-out, and never exceptionally. */
    CompletableFuture<Attempt> send(String eventId, String document) {
        Instant at = clock.instant();
        long startNanos = System.nanoTime();
        HttpRequest request = HttpRequest.newBuilder(endpoint.url())
                .header("Content-Type", "application/json")
                .header("User-Agent", "Paybell")
                .header("webhook-id", eventId)
                .header("webhook-timestamp", Long.toString(at.getEpochSecond()))
                .header("webhook-signature", endpoint.signer().sign(eventId, at.getEpochSecond(), document))
                .POST(HttpRequest.BodyPublishers.ofString(document))
                .build();
        var reply = new Reply();
        var answered = new CompletableFuture<HttpResponse<Boolean>>();
        Future<?> call = callers.submit(() -> {
            try {
                answered.complete(http.send(request, reply));
            } catch (IOException | InterruptedException | RuntimeException e) {
                answered.completeExceptionally(e);
            }
        });
        // A request's own time-out ends at the headers, and would let a body drip for ever.
        return answered.orTimeout(endpoint.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .handle((response, failure) -> {
                    if (failure instanceof TimeoutException) {
                        call.cancel(true);
                    }
                    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
                    return new Attempt(at, millis, reply.status(), error(reply, failure));
                });
    }

    /** The status decides, whatever becomes of the body. */
    private @Nullable String error(Reply reply, @Nullable Throwable failure) {
        Integer status = reply.status();
        if (status == null) {
            return failure == null ? "no reply" : explain(failure);
        }
        if (status / 100 == 2) {
            return null;
        }
        String detail = status / 100 == 3 ? "redirects are not followed" : reply.excerpt();
        return "HTTP " + status + (detail.isEmpty() ? "" : ": " + detail);
    }

    private String explain(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream().anyMatch(e -> e instanceof TimeoutException || e instanceof HttpTimeoutException)) {
            return "no reply within " + endpoint.timeout().toSeconds() + " s";
        }
        if (causes.stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "the host name is unknown";
        }
        if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
            return "cannot connect";
        }
        return Ids.printable(Throwables.getRootCause(failure).toString(), 200);
    }
}
