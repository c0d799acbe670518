package io.sluice.internal.operate.records;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the records of the quarantine that match all of its components that are not null.
 *
 * @param code of an open error; for a record that is no longer held, of any error that it had
 * @param source the name of the delivered file
 * @param value the missing value of such an error
 * @param text is found by a {@link TextSearch}
 * @param through the highest id, so that an action spares what was held after someone looked
 */
public record RecordFilter(
    @Nullable String process,
    @Nullable String code,
    @Nullable String source,
    @Nullable String value,
    @Nullable String text,
    @Nullable Long through) {
  public static final RecordFilter NONE = new RecordFilter(null, null, null);

  public RecordFilter(@Nullable String process, @Nullable String code, @Nullable String source) {
    this(process, code, source, null, null, null);
  }

  /** Whether it has a condition other than {@code through}. */
  public boolean narrows() {
    return Stream.of(process, code, source, value, text).anyMatch(Objects::nonNull);
  }

  public RecordFilter within(String oneProcess) {
    return new RecordFilter(oneProcess, code, source, value, text, through);
  }

  /** Those of some records that have the text, if there is one. */
  List<Long> withText(Session session, List<Long> ids, AccessScope scope) {
    return text == null ? ids : new TextSearch(text).among(session, ids, new Redaction(scope));
  }

  /** Conditions on {@code sluice_record r}, each with its "and". {@link #withText} must follow. */
  ListQuery conditions() {
    ListQuery conditions =
        ListQuery.of("")
            .and("r.process = ?", process)
            .and("r.source = ?", source)
            .and("r.id + 0 <= ?", through);
    if (text != null) {
      conditions = conditions.plus(new TextSearch(text).roughCondition());
    }
    if (code == null && value == null) {
      return conditions;
    }
    // A scalar subquery stays a probe by record, where "exists" may become a join with all errors.
    return conditions
        .plus("and (select count(*) from sluice_error e where e.record_id = r.id")
        .and("e.code = ?", code)
        .and("e.missing_value = ?", value)
        .plus("and (r.status <> 'held' or not e.mended)) > 0");
  }

  /** The text for the audit trail, which has the process in a column of its own. */
  @Override
  public String toString() {
    StringJoiner parts = new StringJoiner(", ", "all with ", "").setEmptyValue("all");
    Optional.ofNullable(code).ifPresent(it -> parts.add("code " + it));
    Optional.ofNullable(source).ifPresent(it -> parts.add("source " + it));
    Optional.ofNullable(value).ifPresent(it -> parts.add("missing value " + it));
    Optional.ofNullable(text).ifPresent(it -> parts.add("text " + it));
    return parts.toString();
  }
}
