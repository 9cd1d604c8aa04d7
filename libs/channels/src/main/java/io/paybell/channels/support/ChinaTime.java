package io.paybell.channels.support;

import io.paybell.core.InvalidValueException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;

/** The zoneless times of the Chinese platforms, which all mean UTC+8. */
public final class ChinaTime {
    public static final ZoneOffset OFFSET = ZoneOffset.ofHours(8);
    public static final DateTimeFormatter SPACED =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withResolverStyle(ResolverStyle.STRICT);
    public static final DateTimeFormatter COMPACT =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withResolverStyle(ResolverStyle.STRICT);

    private ChinaTime() {}

    /** Any fraction of a second is dropped. */
    public static Instant parse(String name, String text, DateTimeFormatter format) {
        int dot = text.indexOf('.');
        try {
            return LocalDateTime.parse(dot < 0 ? text : text.substring(0, dot), format)
                    .toInstant(OFFSET);
        } catch (DateTimeParseException e) {
            throw new InvalidValueException(name + " is not a time in the platform's format");
        }
    }

    public static Instant dayStart(LocalDate day) {
        return day.atStartOfDay().toInstant(OFFSET);
    }

    public static String format(Instant time, DateTimeFormatter format) {
        return format.format(time.atOffset(OFFSET));
    }
}
