package io.paybell.ingress.messages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.paybell.channels.Callback;
import io.paybell.channels.Refusal;
import io.paybell.channels.support.Form;
import io.paybell.channels.support.Json;
import io.paybell.channels.support.Xml;
import io.paybell.core.InvalidValueException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Flattens a message in any channel's format to names and values, with the channels' own parsers and limits. */
final class MessageFields {
    private static final int MAX_PATH_LENGTH = 256;

    private MessageFields() {}

    static List<Map.Entry<String, String>> of(byte[] body) {
        try {
            if (new String(body, 0, Math.min(body.length, 64), UTF_8).strip().startsWith("{")) {
                var fields = new ArrayList<Map.Entry<String, String>>();
                flatten("", Json.parse(body).node(), fields);
                return fields;
            }
            return of(Xml.looksLikeXml(body) ? Xml.parse(body) : Form.parse(body));
        } catch (Refusal | InvalidValueException unparsable) {
            return List.of();
        }
    }

    private static List<Map.Entry<String, String>> of(Form form) {
        // Alipay and UnionPay name the charset in the message.
        Charset charset = form.charset(form.ascii("charset") != null ? "charset" : "encoding");
        return form.fields().entrySet().stream()
                .map(field -> Map.entry(decode(field.getKey(), charset), decode(field.getValue(), charset)))
                .toList();
    }

    private static String decode(String bytes, Charset charset) {
        return new String(bytes.getBytes(ISO_8859_1), charset);
    }

    private static void flatten(String path, JsonNode node, List<Map.Entry<String, String>> fields) {
        if (fields.size() >= Callback.MAX_FIELDS || path.length() > MAX_PATH_LENGTH) {
            return;
        }
        if (node.isObject()) {
            node.properties()
                    .forEach(field -> flatten(
                            path.isEmpty() ? field.getKey() : path + "." + field.getKey(), field.getValue(), fields));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                flatten(path + "." + i, node.get(i), fields);
            }
        } else if (!node.isNull()) {
            fields.add(Map.entry(path, node.asText()));
        }
    }
}
