package io.paybell.standalone.harness;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The packaged command line, or an example from the manual, run as a user runs it. */
public final class PaybellProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final Path log;

    public PaybellProcess(Map<String, String> environment, Object... arguments) throws IOException {
        this(List.of("-jar", "target/quarkus-app/quarkus-run.jar"), environment, arguments);
    }

    private PaybellProcess(List<String> program, Map<String, String> environment, Object[] arguments)
            throws IOException {
        log = Files.createTempFile(Path.of("target"), "paybell-", ".log");
        var builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC");
        builder.command().addAll(program);
        Stream.of(arguments).map(Object::toString).forEach(builder.command()::add);
        builder.environment().keySet().removeIf(name -> name.matches("(PAYBELL|QUARKUS|KAFKA|MP)_.*"));
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    /** Compiles and runs one source file, with the tests' libraries. */
    public static PaybellProcess example(Path source, Map<String, String> environment, Object... arguments)
            throws IOException {
        return new PaybellProcess(
                List.of("-cp", System.getProperty("java.class.path"), source.toString()), environment, arguments);
    }

    public PaybellProcess awaitReady() {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || output().contains("Paybell is ready"));
        if (!process.isAlive()) {
            throw new AssertionError("Paybell did not start:\n" + output());
        }
        return this;
    }

    public int exitStatus() {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    public String output() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        exitStatus();
    }
}
