package io.paybell.channels.settings;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One reading of the settings file. It remembers every file it read, to tell when one changes. */
public final class SettingsFile {
    private static final int MAX_FILE_BYTES = 2 << 20;

    private final Path path;
    private final Function<String, @Nullable String> environment;
    private final Map<Path, byte[]> filesRead = new ConcurrentHashMap<>();

    public SettingsFile(Path path, Function<String, @Nullable String> environment) {
        this.path = path.toAbsolutePath();
        this.environment = environment;
    }

    public Section read() {
        try (YAMLParser parser = new YAMLFactory().createParser(bytes(path.toString()))) {
            Object root = parser.nextToken() == null ? "" : node(parser);
            if (parser.nextToken() != null) {
                throw error(parser.currentLocation(), "a second YAML document starts here; use one");
            }
            return Section.of(this, "", root);
        } catch (JsonProcessingException e) {
            // The parser's own message quotes the line, which may hold a secret.
            throw error(e.getLocation(), "not valid YAML; check the indentation (spaces, not tabs) and the quotes");
        } catch (IOException e) {
            throw new SettingsException(e.getMessage() != null ? e.getMessage() : "cannot read " + path);
        }
    }

    public boolean changedOnDisk() {
        return filesRead.entrySet().stream().anyMatch(read -> {
            try {
                return !Arrays.equals(read.getValue(), readBounded(read.getKey()));
            } catch (IOException e) {
                return read.getValue().length > 0;
            }
        });
    }

    @Nullable
    String variable(String name) {
        return environment.apply(name);
    }

    Path resolve(String relativePath) {
        return path.resolveSibling(relativePath).normalize();
    }

    /** The first reading is the one remembered: what was built from it is stale even after a second sees the change. */
    byte[] bytes(String relativePath) throws IOException {
        Path file = resolve(relativePath);
        byte[] bytes = {};
        try {
            bytes = readBounded(file);
            return bytes;
        } finally {
            filesRead.putIfAbsent(file, bytes);
        }
    }

    private static byte[] readBounded(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = ByteStreams.limit(in, MAX_FILE_BYTES + 1L).readAllBytes();
        } catch (NoSuchFileException e) {
            throw new IOException("there is no file " + file, e);
        } catch (IOException e) {
            throw new IOException("cannot read " + file + "; is it a file that this user may read?", e);
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw new IOException(file + " is larger than 2 MiB");
        }
        return bytes;
    }

    /** Scalars stay the text that was typed: YAML would read an unquoted id such as 0123 as the number 83. */
    private Object node(YAMLParser parser) throws IOException {
        if (parser.isCurrentAlias()) {
            throw error(parser.currentLocation(), "YAML aliases (*name) are not supported; write the value out");
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            return mapping(parser);
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            var list = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                list.add(node(parser));
            }
            return list;
        }
        return parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText();
    }

    private Map<String, Object> mapping(YAMLParser parser) throws IOException {
        var map = new LinkedHashMap<String, Object>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            JsonLocation location = parser.currentTokenLocation();
            parser.nextToken();
            if (map.put(name, node(parser)) != null) {
                throw error(location, name + " is given twice");
            }
        }
        return map;
    }

    private SettingsException error(@Nullable JsonLocation location, String problem) {
        String line = location == null ? "" : ", line " + location.getLineNr();
        return new SettingsException(path.getFileName() + line + ": " + problem);
    }
}
