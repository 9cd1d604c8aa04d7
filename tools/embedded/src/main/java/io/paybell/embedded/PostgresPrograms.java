package io.paybell.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs PostgreSQL's programs under an identity they accept: they refuse to run as root. */
final class PostgresPrograms {
    private static final int NOBODY = 65_534;

    /** The ways for root to run as someone else and still reach a folder under, say, /root. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private enum Identity {
        UNCHANGED(),
        /** Root's files stay root's; inside the namespace both they and the process appear as nobody's. */
        USER_NAMESPACE("unshare", "--user"),
        /** For containers that deny user namespaces. The capability opens the folders above the data. */
        NOBODY_WITH_FILE_ACCESS(
                "setpriv",
                "--reuid=" + NOBODY,
                "--regid=" + NOBODY,
                "--clear-groups",
                "--securebits=+no_setuid_fixup",
                "--inh-caps=+dac_override",
                "--ambient-caps=+dac_override");

        private final List<String> prefix;

        Identity(String... prefix) {
            this.prefix = List.of(prefix);
        }

        ProcessBuilder command(String program, String... arguments) {
            var command = new ArrayList<>(prefix);
            command.add(program);
            command.addAll(List.of(arguments));
            return new ProcessBuilder(command).redirectErrorStream(true);
        }

        boolean reaches(Path path) {
            try {
                return exitCode(command("test", "-x", path.toString())
                                .redirectOutput(Redirect.DISCARD)
                                .start())
                        == 0;
            } catch (IOException notInstalled) {
                return false;
            }
        }
    }

    private final Path bin;
    private final ServerLog log;
    private final Identity identity;

    PostgresPrograms(Path home, ServerLog log) throws IOException {
        this.bin = PostgresBinaries.install(home);
        this.log = log;
        this.identity = isRoot(home) ? identityForRoot(home, bin) : Identity.UNCHANGED;
    }

    /** Runs a program on a cluster and waits for it. Its output, and that of a server it starts, is logged. */
    void run(Path cluster, String input, String program, String... arguments) throws IOException {
        handOver(cluster);
        ProcessBuilder builder = identity.command(bin.resolve(program).toString(), arguments)
                .directory(cluster.toFile())
                .redirectOutput(Redirect.appendTo(log.file().toFile()));
        // The user's PG variables must not steer this server, and their secrets are not its business.
        builder.environment().keySet().retainAll(List.of("PATH", "LD_LIBRARY_PATH"));
        builder.environment().put("LC_ALL", "C");
        // Otherwise glibc returns a batch's memory to the system after each statement, and faults it in for the next.
        builder.environment().put("MALLOC_TOP_PAD_", Integer.toString(4 << 20));
        builder.environment().put("PGDATA", cluster.toString());
        long logStart = log.size();
        Process process = builder.start();
        try (var stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        if (exitCode(process) != 0) {
            throw new StartupException(
                    "PostgreSQL did not start. The end of %s:%n%s".formatted(log.file(), log.lastLinesSince(logStart)));
        }
    }

    private static boolean isRoot(Path home) throws IOException {
        // JDK 17 also reports 0 for a user without a passwd entry, as in many containers.
        return new UnixSystem().getUid() == 0 && ownerOf(home) == 0;
    }

    private static Identity identityForRoot(Path home, Path bin) {
        return Stream.of(Identity.USER_NAMESPACE, Identity.NOBODY_WITH_FILE_ACCESS)
                .filter(identity -> identity.reaches(home) && identity.reaches(bin))
                .findFirst()
                .orElseThrow(() -> new StartupException(
                        "PostgreSQL refuses to run as root, and neither `unshare` nor `setpriv` can run it as another"
                                + " user here. Start Paybell as an ordinary user, or use an external PostgreSQL."));
    }

    /** PostgreSQL must own its cluster, and the identity that works may differ from the last start's. */
    private void handOver(Path cluster) throws IOException {
        int owner = identity == Identity.NOBODY_WITH_FILE_ACCESS ? NOBODY : 0;
        if (identity == Identity.UNCHANGED || ownerOf(cluster) == owner) {
            return;
        }
        try (Stream<Path> tree = Files.walk(cluster)) {
            // The top comes last, so that an interrupted hand-over is repeated.
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.setAttribute(path, "unix:uid", owner, NOFOLLOW_LINKS);
            }
        }
    }

    private static int ownerOf(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid");
    }

    private static int exitCode(Process process) {
        return process.onExit().join().exitValue();
    }
}
