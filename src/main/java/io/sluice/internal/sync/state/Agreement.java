package io.sluice.internal.sync.state;

import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.definition.SyncColumn;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a document and its row last agreed on, which is the base of their next merge. It is stored
 * under the document's UNID, or under the row's origin while the document is being created.
 *
 * @param version of the document when it was last merged or written
 * @param active whether the document was selected
 * @param rowDeleted whether the row is deleted, and Domino has yet to follow
 * @param values the agreed value of each field that goes back to Domino, and of any other that SQL
 *     has stored differently. Those of child rows and files go by {@link DependentLinks}
 * @param sent by field, the value that is on its way to Domino and may or may not have arrived
 * @param files the stored attachments, by table and name
 * @param filesOf the version of the document that had those files, and a hash of the rules that
 *     chose them
 * @param fingerprint from {@link Fingerprints}; null unless the last merge left nothing to do, and
 *     the agreement has not changed since
 */
public record Agreement(
    @Nullable String version,
    boolean active,
    boolean rowDeleted,
    Map<String, ValuePair> values,
    Map<String, ValuePair> sent,
    Map<String, KnownFile> files,
    @Nullable String filesOf,
    @Nullable Long fingerprint) {
  public static final Agreement NONE =
      new Agreement(null, true, false, Map.of(), Map.of(), Map.of(), null, null);

  /** Is stored under the origin of a row that may have got a document before a restore. */
  public static final Agreement IN_DOUBT =
      new Agreement("restored", true, false, Map.of(), Map.of(), Map.of(), null, null);

  /** Is among the values from a restore until the document has been merged without a conflict. */
  private static final String RESTORED = "(restored)";

  private static final String UNDELETABLE = "kept";

  /** No document has this version, so that the deletion of its row is a conflict. */
  private static final String GONE_UNSEEN = "cascade";

  /**
   * An attachment as it was stored.
   *
   * @param stamp its size and times as the server listed them
   * @param variants the sizes to which it was converted
   */
  public record KnownFile(@Nullable String stamp, String digest, String variants) {}

  /** Empty maps are left out of the JSON, and so are read as null. */
  public Agreement {
    values = Objects.requireNonNullElse(values, Map.of());
    sent = Objects.requireNonNullElse(sent, Map.of());
    files = Objects.requireNonNullElse(files, Map.of());
  }

  /**
   * The agreement with the version that marks its row as one that the database refused to delete.
   */
  public Agreement undeletable() {
    return confirmed(UNDELETABLE, Map.of());
  }

  /**
   * Whether the row has passed the guards on removal already, and only the database has kept it.
   */
  public boolean isUndeletable() {
    return UNDELETABLE.equals(version);
  }

  /** The agreement of a row that is gone without a trigger, by a cascade or a truncation. */
  public Agreement goneUnseen() {
    return withoutRow(GONE_UNSEEN);
  }

  public boolean isGoneUnseen() {
    return rowDeleted && GONE_UNSEEN.equals(version);
  }

  public boolean isInDoubt() {
    return equals(IN_DOUBT);
  }

  /** The agreement with a note that the row may have the old values of a backup. */
  public Agreement restored() {
    if (isRestored()) {
      return this;
    }
    Map<String, ValuePair> all = new HashMap<>(values);
    all.put(RESTORED, ValuePair.EMPTY);
    return new Agreement(version, active, rowDeleted, all, sent, files, filesOf, null);
  }

  public boolean isRestored() {
    return values.containsKey(RESTORED) || Objects.equals(version, IN_DOUBT.version);
  }

  public Agreement activated(boolean now) {
    return new Agreement(version, now, rowDeleted, values, sent, files, filesOf, null);
  }

  public Agreement withoutRow(@Nullable String asOf) {
    return new Agreement(asOf, active, true, values, sent, files, filesOf, null);
  }

  /**
   * Whether a row's value differs from the agreed one. Without an agreed value, any but null does.
   */
  public boolean isEdited(SyncColumn field, @Nullable Object value) {
    ValuePair agreed = values.get(field.link());
    return !Objects.equals(agreed == null ? null : agreed.sql(), ValuePair.identity(value));
  }

  /** Whether the document was without a value in a field. */
  public boolean lacksItem(String link) {
    ValuePair agreed = values.get(link);
    return agreed != null && agreed.domino() == null;
  }

  /** The agreement without some fields, which the next merge then compares as at first sight. */
  public Agreement without(Predicate<String> links) {
    Map<String, ValuePair> keptValues = new HashMap<>(values);
    Map<String, ValuePair> keptSent = new HashMap<>(sent);
    keptValues.keySet().removeIf(link -> !link.equals(RESTORED) && links.test(link));
    keptSent.keySet().removeIf(links);
    return new Agreement(version, active, rowDeleted, keptValues, keptSent, files, filesOf, null);
  }

  /**
   * The agreement after Domino has confirmed a write, with the values that it has stored. Files go
   * by calls of their own, and so may still be on their way.
   */
  public Agreement confirmed(@Nullable String asOf, Map<String, ValuePair> stored) {
    Map<String, ValuePair> all = new HashMap<>(values);
    all.putAll(stored);
    Map<String, ValuePair> underWay = new HashMap<>(sent);
    underWay.keySet().removeIf(link -> !DependentLinks.isFile(link) || stored.containsKey(link));
    return new Agreement(asOf, active, rowDeleted, all, underWay, files, filesOf, null);
  }

  /**
   * The agreement with a note that some child or attachment tables have edits which are not sent.
   */
  public Agreement withEditsIn(Collection<String> tables) {
    if (tables.isEmpty()) {
      return this;
    }
    Map<String, ValuePair> all = new HashMap<>(values);
    tables.forEach(table -> all.put(DependentLinks.ofEdit(table), ValuePair.EMPTY));
    return new Agreement(version, active, rowDeleted, all, sent, files, filesOf, null);
  }

  /**
   * The agreement that has the files listed anew, and those fetched again that are being sent. A
   * new file may have the old one's size and time.
   */
  public Agreement withoutKnowledgeOfSentFiles() {
    if (sent.isEmpty() || sent.keySet().stream().noneMatch(DependentLinks::isFile)) {
      return this;
    }
    Map<String, KnownFile> rest = new HashMap<>(files);
    rest.keySet().removeAll(sent.keySet());
    return new Agreement(version, active, rowDeleted, values, sent, rest, null, null);
  }
}
