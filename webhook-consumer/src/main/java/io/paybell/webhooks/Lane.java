package io.paybell.webhooks;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.paybell.runtime.OutageLog;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The thread that works through one endpoint's queue. Calls that end together are recorded together. */
final class Lane {
    /** Finds retries that fall due. */
    private static final Duration POLL = Duration.ofSeconds(1);
    /** With an empty queue, all there is to find is what a replica queued just before it died. */
    private static final Duration IDLE_POLL = Duration.ofSeconds(10);

    /** An endpoint that refuses at once would otherwise have its whole queue tried at full speed. */
    private static final int FAILURES_BEFORE_SLOWING = 100;

    private static final Map<State, String> OUTCOMES =
            Map.of(State.DELIVERED, "delivered", State.PENDING, "retried", State.FAILED, "failed");

    private final Endpoint endpoint;
    private final DeliveryQueue queue;
    private final Sender sender;
    private final OutageLog outage;
    private final Thread thread;
    private final Map<State, Counter> counters = new EnumMap<>(State.class);
    private final Semaphore wakeUps = new Semaphore(0);
    private final BlockingQueue<Claim.Result> ended = new LinkedBlockingQueue<>();
    private volatile boolean stopping;

    // Only the lane's thread touches these.
    private final List<Claim.Result> unrecorded = new ArrayList<>();
    private int claimed;
    private boolean idle;
    private long failuresInARow;
    private long lastClaimNanos;

    Lane(Endpoint endpoint, DeliveryQueue queue, MeterRegistry meters, Clock clock) {
        this.endpoint = endpoint;
        this.queue = queue;
        sender = new Sender(endpoint, clock);
        outage = new OutageLog("The queue of webhook " + endpoint.name());
        OUTCOMES.forEach((state, outcome) -> counters.put(
                state, meters.counter("paybell.webhooks", "endpoint", endpoint.name(), "outcome", outcome)));
        thread = new Thread(this::run, "webhook-" + endpoint.name());
        thread.setDaemon(true);
    }

    Lane start() {
        thread.start();
        return this;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    void wake() {
        wakeUps.release();
    }

    /** Claims no more, and ends once the calls in flight are recorded. */
    void stop() {
        stopping = true;
        wake();
    }

    /** Calls still in flight after {@code nanos} are left to their leases. */
    void awaitStop(long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
        thread.interrupt();
    }

    private void run() {
        try {
            work(true);
            while (!stopping || claimed > 0) {
                boolean woken = wakeUps.tryAcquire((idle ? IDLE_POLL : POLL).toMillis(), TimeUnit.MILLISECONDS);
                work(wakeUps.drainPermits() > 0 || woken);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void work(boolean woken) {
        outage.attempt(() -> {
            recordEnded();
            idle = !woken && claimed == 0 && !queue.hasPending(endpoint);
            if (!idle) {
                startDue();
            }
        });
    }

    private void recordEnded() {
        ended.drainTo(unrecorded);
        if (unrecorded.isEmpty()) {
            return;
        }
        queue.record(endpoint, unrecorded);
        for (Claim.Result result : unrecorded) {
            Objects.requireNonNull(counters.get(result.state())).increment();
            failuresInARow = result.state() == State.DELIVERED ? 0 : failuresInARow + 1;
        }
        claimed -= unrecorded.size();
        unrecorded.clear();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A sender's future never fails.
    private void startDue() {
        boolean slowed =
                failuresInARow >= FAILURES_BEFORE_SLOWING && System.nanoTime() - lastClaimNanos < POLL.toNanos();
        if (stopping || slowed || claimed == endpoint.concurrency()) {
            return;
        }
        lastClaimNanos = System.nanoTime();
        for (Claim claim : queue.claim(endpoint, endpoint.concurrency() - claimed)) {
            sender.send(claim.eventId(), claim.document()).thenAccept(attempt -> {
                ended.add(claim.after(attempt));
                wake();
            });
            claimed++;
        }
    }
}
