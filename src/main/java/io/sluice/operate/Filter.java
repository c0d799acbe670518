package io.sluice.operate;

import org.jspecify.annotations.Nullable;

/**
 * Narrows the records of the quarantine by all the parts that it has.
 *
 * @param code of an open error; for a record that is no longer held, of any error that it had
 * @param source the name of the delivered file
 */
public record Filter(@Nullable String process, @Nullable String code, @Nullable String source) {
  public static final Filter NONE = new Filter(null, null, null);

  Filter within(String oneProcess) {
    return new Filter(oneProcess, code, source);
  }

  /** Conditions on {@code sluice_record r}, each with its "and" before it. */
  Query conditions() {
    // A scalar subquery stays a probe by record, where "exists" may become a join with all errors.
    String hasError =
        """
        (select count(*) from sluice_error e
         where e.record_id = r.id and e.code = ? and (r.status <> 'held' or not e.mended)) > 0
        """;
    return Query.of("")
        .and("r.process = ?", process)
        .and("r.source = ?", source)
        .and(hasError, code);
  }
}
