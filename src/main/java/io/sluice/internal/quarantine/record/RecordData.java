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

  /** Where a record comes from. It has no slot and no content as yet. */
  public static RecordData delivered(
      @Nullable String source, long delivery, long line, String payload) {
    return new RecordData(null, null, source, line, payload, "", null, delivery, null);
  }

  /** The same record with another identity and content, and no fix. */
  public RecordData with(@Nullable String otherSlot, @Nullable String key, String otherContent) {
    return new RecordData(
        otherSlot, key, source, line, payload, otherContent, null, delivery, group);
  }

  public String currentContent() {
    return fixedContent == null ? content : fixedContent;
  }
}
