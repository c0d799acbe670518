package io.sluice.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.format.AllFields;
import io.sluice.format.SourceRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** All the fields of a held record, as the quarantine keeps them for columns that come later. */
final class DeliveredFields {
  /** Stands for the fields of a record from a release that did not keep them. */
  static final String UNKNOWN = "";

  /** In a class of its own, so that a load that holds nothing does not load Jackson. */
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper(Content.Json.FACTORY.copy());
  }

  private DeliveredFields() {}

  /** Null where the names of its columns say all that there is to say. */
  static @Nullable String worthKeeping(@Nullable SourceRecord record, Plan plan) {
    AllFields all = record == null ? null : record.allFields();
    if (all == null
        || (all.names() != null && !plan.hasHeaders() && plan.fields().containsAll(all.names()))) {
      return null;
    }
    return encode(all);
  }

  static String encode(Object value) {
    try {
      return Json.MAPPER.writeValueAsString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T decode(String text, Class<T> type) {
    try {
      return Json.MAPPER.readValue(text, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
