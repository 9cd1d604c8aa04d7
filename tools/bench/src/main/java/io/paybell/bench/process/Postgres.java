package io.paybell.bench.process;

import io.paybell.embedded.DataFolder;
import io.paybell.embedded.EmbeddedPostgres;
import io.paybell.embedded.Ports;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server with the settings that {@code serve} gives it, and a connection for the tool's own statements. */
public final class Postgres {
    /** Of 16 MB each, up to {@code max_wal_size}. */
    private static final int LOG_FILES = 128;

    private final EmbeddedPostgres server;
    private Connection connection;

    public Postgres(Children children, DataFolder data) {
        server = new EmbeddedPostgres(data, Ports.free());
        // The data is thrown away, so a last checkpoint would only take time.
        children.atEnd(server::crash);
        server.start();
        connection = connect();
    }

    public int port() {
        return server.port();
    }

    /** The {@code database} section of a settings file, for the server's own port or a proxy's. */
    public Map<String, String> settings(int port) {
        String url = server.jdbcUrl().replace(":" + port(), ":" + port);
        return Map.of("url", url, "user", server.user(), "password", server.password());
    }

    public void execute(String command, Object... arguments) {
        texts(command, arguments);
    }

    public long number(String query, Object... arguments) {
        return Long.parseLong(texts(query, arguments).get(0));
    }

    public boolean exists(String rows) {
        return !texts("select 1 from " + rows + " limit 1").isEmpty();
    }

    /** The first column of each row. */
    public synchronized List<String> texts(String query, Object... arguments) {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            var values = new ArrayList<String>();
            if (statement.execute()) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Another connection, which the caller closes. */
    public Connection connect() {
        try {
            return DriverManager.getConnection(server.jdbcUrl(), server.user(), server.password());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A server in service reuses its log files. A new one stalls to create each, which would fall on whatever runs first. */
    public void createLogFiles() {
        execute("alter system set min_wal_size = '" + LOG_FILES * 16 + "MB'");
        execute("select pg_reload_conf()");
        for (int i = 0; i < LOG_FILES; i++) {
            execute("select pg_logical_emit_message(true, 'bench', ''), pg_switch_wal()");
        }
        execute("checkpoint");
    }

    public void crash() {
        server.crash();
    }

    /** Also starts a server that has crashed. */
    public synchronized void restart() {
        server.stop();
        server.start();
        connection = connect();
    }
}
