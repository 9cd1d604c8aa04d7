package io.paybell.channels.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.paybell.channels.Callback;
import io.paybell.channels.Refusal;
import io.paybell.core.InvalidValueException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Flat fields, sorted by name, for platforms that sign {@code name=value&...}. Values keep their exact bytes, one char
 * per byte, because the signature covers bytes and the charset can be trusted only once it has been checked.
 */
public final class Form {
    private final SortedMap<String, String> fields = new TreeMap<>();

    /** Decodes {@code application/x-www-form-urlencoded} exactly once. */
    public static Form parse(byte[] body) throws Refusal {
        var form = new Form();
        String text = CharMatcher.anyOf("\r\n").trimTrailingFrom(new String(body, ISO_8859_1));
        byte[] scratch = new byte[text.length()];
        for (int start = 0; start < text.length(); ) {
            int stop = indexOrElse(text, '&', start, text.length());
            if (stop > start) {
                int equals = indexOrElse(text, '=', start, stop);
                form.add(decode(body, start, equals, scratch), decode(body, equals + 1, stop, scratch));
            }
            start = stop + 1;
        }
        return form;
    }

    /** Adds a field that arrived as text, from XML or JSON; {@code charset} is the one that it is signed in. */
    public void add(String name, String value, Charset charset) throws Refusal {
        add(new String(name.getBytes(charset), ISO_8859_1), new String(value.getBytes(charset), ISO_8859_1));
    }

    /** The value with one char per byte, which is the text itself if it is ASCII. Null if absent or empty. */
    public @Nullable String ascii(String name) {
        String value = fields.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** Null if absent or empty. */
    public @Nullable String text(String name, Charset charset) {
        String value = ascii(name);
        return value == null ? null : new String(value.getBytes(ISO_8859_1), charset);
    }

    public String required(String name, Charset charset) {
        String value = text(name, charset);
        if (value == null) {
            throw new InvalidValueException(name + " is missing");
        }
        return value;
    }

    /** Null if absent or empty. */
    public @Nullable Instant chinaTime(String name, DateTimeFormatter format) {
        String text = ascii(name);
        return text == null ? null : ChinaTime.parse(name, text, format);
    }

    /** The charset that this field declares: GBK and GB2312 are read as their superset, and anything else as UTF-8. */
    public Charset charset(String name) {
        String declared = ascii(name);
        return declared != null && declared.regionMatches(true, 0, "gb", 0, 2) ? BillFile.GB18030 : UTF_8;
    }

    /** Every field, with one char per byte. */
    public SortedMap<String, String> fields() {
        return Collections.unmodifiableSortedMap(fields);
    }

    /** The fields that {@code signed} accepts, as {@code name=value} joined by {@code &}. */
    public byte[] joined(BiPredicate<String, String> signed) {
        var joined = new StringBuilder(1024);
        fields.forEach((name, value) -> {
            if (signed.test(name, value)) {
                joined.append(joined.isEmpty() ? "" : "&")
                        .append(name)
                        .append('=')
                        .append(value);
            }
        });
        return joined.toString().getBytes(ISO_8859_1);
    }

    private void add(String name, String value) throws Refusal {
        // Such a name would let two different forms share one signed string.
        if (name.indexOf('=') >= 0 || name.indexOf('&') >= 0) {
            throw new Refusal(Refusal.Reason.MALFORMED, "a field's name contains = or &");
        }
        if (fields.put(name, value) != null) {
            throw new Refusal(Refusal.Reason.MALFORMED, "a field is repeated");
        }
        if (fields.size() > Callback.MAX_FIELDS) {
            throw new Refusal(Refusal.Reason.MALFORMED, "more than " + Callback.MAX_FIELDS + " fields");
        }
    }

    private static int indexOrElse(String text, char wanted, int from, int limit) {
        int index = text.indexOf(wanted, from);
        return index < 0 ? limit : Math.min(index, limit);
    }

    /** Not {@code URLDecoder}, which takes a sign for a hex digit and does not say where an escape is broken. */
    private static String decode(byte[] body, int from, int to, byte[] scratch) throws Refusal {
        int length = 0;
        for (int i = from; i < to; i++) {
            byte next = body[i];
            if (next == '+') {
                next = ' ';
            } else if (next == '%') {
                if (i + 2 >= to || !HexFormat.isHexDigit(body[i + 1]) || !HexFormat.isHexDigit(body[i + 2])) {
                    throw new Refusal(Refusal.Reason.MALFORMED, "a broken %-escape at byte " + i);
                }
                next = (byte) (HexFormat.fromHexDigit(body[i + 1]) << 4 | HexFormat.fromHexDigit(body[i + 2]));
                i += 2;
            }
            scratch[length++] = next;
        }
        return new String(scratch, 0, length, ISO_8859_1);
    }
}
