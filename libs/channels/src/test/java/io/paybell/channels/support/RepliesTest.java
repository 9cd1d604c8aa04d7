package io.paybell.channels.support;

import static org.assertj.core.api.Assertions.assertThatIOException;

import org.junit.jupiter.api.Test;

class RepliesTest {
    @Test
    void anUnexpectedFailureNamesItsPlaceButNotWhatItRead() {
        assertThatIOException()
                .isThrownBy(() -> new Replies("Alipay").checked(() -> Long.parseLong("buyer@example.com")))
                .withMessageContainingAll("NumberFormatException", "parseLong")
                .withMessageNotContaining("buyer")
                .withNoCause();
    }
}
