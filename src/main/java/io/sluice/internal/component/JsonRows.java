package io.sluice.internal.component;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.sluice.internal.run.delivery.Delivery;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.Collection;

/** Writes rows that a route has in memory as a file that a load reads. */
final class JsonRows {
  /** A byte-order mark wins over the charset that a load has set for its files. */
  static final String UTF8_MARK = "\uFEFF";

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(com.fasterxml.jackson.databind.SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .registerModule(
              new SimpleModule()
                  .addSerializer(Temporal.class, ToStringSerializer.instance)
                  .addSerializer(java.sql.Date.class, ToStringSerializer.instance)
                  .addSerializer(java.sql.Timestamp.class, ToStringSerializer.instance));

  private JsonRows() {}

  static void write(Collection<?> rows, Path file) throws IOException {
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write(Delivery.ROWS_START);
      JSON.writer().without(JsonGenerator.Feature.AUTO_CLOSE_TARGET).writeValue(out, rows);
    }
  }
}
