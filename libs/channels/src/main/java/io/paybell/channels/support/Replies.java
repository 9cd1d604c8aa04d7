package io.paybell.channels.support;

import io.paybell.channels.Refusal;
import io.paybell.core.InvalidValueException;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Arrays;

/**
 * Turns a reply that cannot be used into the {@link IOException} that means "ask again later".
 *
 * @param platform what the errors call it
 */
public record Replies(String platform) {
    public interface Call<T> {
        T run() throws IOException, Refusal;
    }

    /** Runs a call whose reply may turn out to be not genuine, not ours or not readable. */
    public <T> T checked(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (Refusal | InvalidValueException e) {
            throw new IOException(platform + "'s reply cannot be used: " + e.getMessage());
        } catch (RuntimeException bug) {
            // Its message may quote the reply, so only the place is passed on.
            throw new IOException("calling " + platform + " failed: " + bug.getClass() + " at "
                    + Arrays.stream(bug.getStackTrace()).limit(5).toList());
        }
    }

    public <T> T requireOk(HttpResponse<T> response) throws IOException {
        if (response.statusCode() != 200) {
            throw new IOException(platform + " answered with HTTP " + response.statusCode());
        }
        return response.body();
    }
}
