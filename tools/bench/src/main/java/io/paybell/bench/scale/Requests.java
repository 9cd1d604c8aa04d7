package io.paybell.bench.scale;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.bench.speed.Cluster;
import io.paybell.core.Ids;
import io.paybell.simulator.PaybellClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;

/** Requests that may take minutes, and checks of their replies. */
record Requests(Cluster cluster) {
    static final Duration LIMIT = Duration.ofMinutes(30);

    void importOrders(Path file, int count) {
        expect(upload(Cluster.ORDERS, "POST", "/v1/order-imports", file), "/created", count);
    }

    JsonNode get(String module, String path) {
        return send(module, "GET", path, BodyPublishers.noBody());
    }

    JsonNode upload(String module, String method, String path, Path file) {
        try {
            return send(module, method, path, BodyPublishers.ofFile(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void expect(JsonNode reply, String pointer, long value) {
        if (reply.at(pointer).asLong(-1) != value) {
            throw new IllegalStateException(
                    "expected " + pointer + " to be " + value + " in " + Ids.printable(reply.toString(), 1_000));
        }
    }

    private JsonNode send(String module, String method, String path, BodyPublisher body) {
        PaybellClient client = cluster.client(module);
        return client.send(client.authorized(path).timeout(LIMIT).method(method, body))
                .json();
    }
}
