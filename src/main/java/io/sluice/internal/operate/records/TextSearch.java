package io.sluice.internal.operate.records;

import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.store.Session;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a text, in any case, in what people see of a record: its values, its text as delivered, its
 * key, its file's name, and the codes and messages of its errors.
 */
record TextSearch(String text) {
  /** How pages spell an invisible character, which someone may copy into the search. */
  private static final Pattern SPELT_OUT = Pattern.compile("⟨U\\+(\\p{XDigit}{4,5})⟩");

  /** What stands in stored JSON as it is, and what every database puts in lower case alike. */
  private static final Pattern PLAIN = Pattern.compile("[\\w .,:;=#@+-]+");

  TextSearch {
    text =
        folded(
            SPELT_OUT
                .matcher(text)
                .replaceAll(
                    it ->
                        Matcher.quoteReplacement(
                            Character.toString(Integer.parseInt(it.group(1), 16)))));
  }

  /**
   * A condition on {@code sluice_record r} that spares the reading of most records which do not
   * fit.
   */
  ListQuery roughCondition() {
    if (!PLAIN.matcher(text).matches()) {
      return ListQuery.of("");
    }
    return ListQuery.of(
        """
        and (position(? in lower(concat(r.payload, r.row_key, r.source, coalesce(r.fixed_content, r.content)))) > 0
          or (select count(*) from sluice_error e
            where e.record_id = r.id and position(? in lower(concat(e.code, ' ', e.message))) > 0) > 0)
        """,
        text,
        text);
  }

  /** Those of some records that have the text. What is withheld is not searched. */
  List<Long> among(Session session, List<Long> ids, Redaction redaction) {
    if (ids.isEmpty()) {
      return ids;
    }
    Map<Long, List<StoredError>> errors = RecordErrors.of(session, ids);
    return QuarantineReader.findAll(session, ids).stream()
        .filter(it -> isIn(it, errors.getOrDefault(it.id(), List.of()), redaction))
        .map(HeldRecord::id)
        .toList();
  }

  private boolean isIn(HeldRecord record, List<StoredError> errors, Redaction redaction) {
    RecordData data = record.data();
    return isIn(data.payload())
        || isIn(data.rowKey())
        || isIn(data.source())
        || errors.stream()
            .filter(it -> !it.mended() || !record.isHeld())
            .map(it -> redaction.of(it.error()))
            .anyMatch(it -> isIn(it.code() + " " + it.message()))
        || ContentValues.of(data.currentContent()).values().stream().anyMatch(this::isIn);
  }

  private boolean isIn(@Nullable String shown) {
    return shown != null && folded(shown).contains(text);
  }

  private static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }
}
