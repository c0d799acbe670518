package io.sluice.internal.sync.state;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.sync.definition.SyncColumn;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a document and its row last agreed on. A row that is being created has one under its origin.
 *
 * @param version of the document when it was last merged or written
 * @param rowDeleted whether the row's deletion has yet to reach Domino
 * @param values by field: of those that go back, and of others that SQL has stored differently
 * @param sent by field, what is on its way to Domino and may or may not have arrived
 * @param files by table and name
 * @param filesOf the version of the document that had those files, and the rules that chose them
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Agreement(
    @Nullable String version,
    boolean active,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rowDeleted,
    Map<String, Pair> values,
    Map<String, Pair> sent,
    Map<String, KnownFile> files,
    @Nullable String filesOf) {
  public static final Agreement NONE =
      new Agreement(null, true, false, Map.of(), Map.of(), Map.of(), null);

  /**
   * The identities of one value on both sides, which differ where a side alters what it is given.
   */
  public record Pair(@Nullable String domino, @Nullable String sql) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Pair of(List<@Nullable String> sides) {
      return new Pair(sides.get(0), sides.get(sides.size() - 1));
    }

    @JsonValue
    List<@Nullable String> sides() {
      return Objects.equals(domino, sql)
          ? Collections.singletonList(domino)
          : Arrays.asList(domino, sql);
    }

    /** For a value that is sent: what Domino will have of it, spaces aside. */
    public static Pair sending(@Nullable Object value) {
      return new Pair(looseIdentity(value), identity(value));
    }

    public static @Nullable String identity(@Nullable Object value) {
      return value == null ? null : RowIdentity.of(new Object[] {value}, new int[] {0});
    }

    public static @Nullable String looseIdentity(@Nullable Object value) {
      if (value instanceof String text) {
        return text.isBlank() ? null : identity(text.strip().replaceAll("\\s+", " "));
      }
      return identity(value instanceof LocalDateTime time ? time.withNano(0) : value);
    }
  }

  /**
   * An attachment as it was stored.
   *
   * @param stamp what the server said of it
   * @param variants the sizes to which it was converted
   */
  public record KnownFile(@Nullable String stamp, String digest, String variants) {}

  /** What is empty is left out of the JSON. */
  public Agreement {
    values = Objects.requireNonNullElse(values, Map.of());
    sent = Objects.requireNonNullElse(sent, Map.of());
    files = Objects.requireNonNullElse(files, Map.of());
  }

  public Agreement activated(boolean now) {
    return new Agreement(version, now, rowDeleted, values, sent, files, filesOf);
  }

  public Agreement withoutRow(@Nullable String asOf) {
    return new Agreement(asOf, active, true, values, sent, files, filesOf);
  }

  /** Whether a row has another value in a field than this says, or one that it does not know. */
  public boolean isEdited(SyncColumn field, @Nullable Object value) {
    Pair agreed = values.get(field.link());
    return !Objects.equals(agreed == null ? null : agreed.sql(), Pair.identity(value));
  }

  /** Whether the document was without a value in a field. */
  public boolean lacksItem(String link) {
    Pair agreed = values.get(link);
    return agreed != null && agreed.domino() == null;
  }

  /** As if the two sides had never met in some fields. */
  public Agreement without(Predicate<String> links) {
    Map<String, Pair> keptValues = new HashMap<>(values);
    Map<String, Pair> keptSent = new HashMap<>(sent);
    keptValues.keySet().removeIf(links);
    keptSent.keySet().removeIf(links);
    return new Agreement(version, active, rowDeleted, keptValues, keptSent, files, filesOf);
  }

  /** Once Domino has answered what was sent. */
  public Agreement answered(@Nullable String asOf, Map<String, Pair> stored) {
    Map<String, Pair> all = new HashMap<>(values);
    all.putAll(stored);
    return new Agreement(asOf, active, rowDeleted, all, Map.of(), files, filesOf);
  }
}
