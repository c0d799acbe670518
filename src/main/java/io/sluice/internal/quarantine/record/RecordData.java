package io.sluice.internal.quarantine.record;

import org.jspecify.annotations.Nullable;

/**
 * What the quarantine stores of a record.
 *
 * @param slot what a later record of the process is matched by, if anything
 * @param payload the record as delivered, for people
 * @param content all that its kind needs to send it through again
 * @param fixedContent the content after operators' fixes
 * @param delivery the latest delivery that had it
 */
public record RecordData(
    @Nullable String slot,
    @Nullable String rowKey,
    @Nullable String source,
    @Nullable Long line,
    String payload,
    String content,
    @Nullable String fixedContent,
    @Nullable Long delivery,
    @Nullable RecordGroup group) {

  public String currentContent() {
    return fixedContent == null ? content : fixedContent;
  }
}
