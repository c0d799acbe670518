package io.sluice.internal.packaging.receiver;

import io.sluice.internal.packaging.message.RecordedMessage;
import java.util.List;

/**
 * What the receiver gets in one exchange, or in one row of a batch: a message or a bundle.
 *
 * @param text the JSON object that becomes the body
 * @param members the recorded messages that it is made of, from which the headers come
 */
public record ReceiverMessage(String text, List<RecordedMessage> members) {}
