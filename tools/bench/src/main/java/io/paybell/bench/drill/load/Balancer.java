package io.paybell.bench.drill.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paybell.bench.drill.cluster.Replica;
import io.paybell.bench.process.Launch;
import io.paybell.simulator.Message;
import io.paybell.simulator.PaybellClient.Response;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Sends each request to the least busy replica that is answering, as a load balancer does. */
public final class Balancer {
    /** The most impatient platform, WeChat Pay, waits five seconds. */
    private static final Duration PLATFORM_PATIENCE = Duration.ofSeconds(5);

    private static final int FIRST_RETRY_MILLIS = 100;
    private static final int MAX_RETRY_MILLIS = 1_600;
    private static final int SHUN_MILLIS = 500;
    private static final Response NO_ANSWER = new Response(0, "");

    /** Touched only on the event loop. */
    private static final class Target {
        final int port;
        int inFlight;
        boolean shunned;

        Target(int port) {
            this.port = port;
        }
    }

    private final Context loop;
    private final HttpClient client;
    private final List<Target> targets;
    private final Random ties = new Random();
    private final AtomicLong retries = new AtomicLong();

    public Balancer(Context loop, List<Replica> replicas, int connectionsPerReplica) {
        this.loop = loop;
        client = loop.owner()
                .createHttpClient(new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(connectionsPerReplica));
        targets = replicas.stream().map(replica -> new Target(replica.port())).toList();
    }

    /** Tries until the answer is a success or a refusal. */
    public CompletableFuture<Response> deliver(HttpMethod method, String path, Message message) {
        var result = new CompletableFuture<Response>();
        loop.runOnContext(now -> retry(method, path, message, FIRST_RETRY_MILLIS, result));
        return result;
    }

    /** Tries once. The status is 0 if no answer came. */
    public void attempt(HttpMethod method, String path, Message message, Duration patience, Consumer<Response> then) {
        loop.runOnContext(now -> send(method, path, message, patience).onSuccess(then::accept));
    }

    public void close() {
        client.close();
    }

    long retries() {
        return retries.get();
    }

    private void retry(
            HttpMethod method, String path, Message message, int waitMillis, CompletableFuture<Response> result) {
        send(method, path, message, PLATFORM_PATIENCE).onSuccess(response -> {
            if (response.status() > 0 && response.status() < 500 && response.status() != 408) {
                result.complete(response);
            } else {
                retries.incrementAndGet();
                int nextWait = Math.min(2 * waitMillis, MAX_RETRY_MILLIS);
                loop.owner().setTimer(waitMillis, id -> retry(method, path, message, nextWait, result));
            }
        });
    }

    private Future<Response> send(HttpMethod method, String path, Message message, Duration patience) {
        Target target = choose();
        target.inFlight++;
        var options = new RequestOptions()
                .setHost(Launch.LOOPBACK)
                .setPort(target.port)
                .setMethod(method)
                .setURI(path)
                .setConnectTimeout(patience.toMillis())
                .setIdleTimeout(patience.toMillis());
        message.headers().forEach((name, value) -> options.putHeader(name, value));
        return client.request(options)
                .compose(request -> request.send(Buffer.buffer(message.body()))
                        .compose(reply ->
                                reply.body().map(body -> new Response(reply.statusCode(), body.toString(UTF_8)))))
                .onFailure(failure -> shun(target))
                .otherwise(NO_ANSWER)
                .onSuccess(response -> target.inFlight--);
    }

    private Target choose() {
        int first = ties.nextInt(targets.size());
        return Collections.min(
                List.of(targets.get(first), targets.get((first + 1) % targets.size())),
                Comparator.<Target, Boolean>comparing(target -> target.shunned)
                        .thenComparingInt(target -> target.inFlight));
    }

    private void shun(Target target) {
        if (!target.shunned) {
            target.shunned = true;
            loop.owner().setTimer(SHUN_MILLIS, id -> target.shunned = false);
        }
    }
}
