package io.sluice.component;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.temporal.Temporal;
import java.util.Collection;

/** Writes rows that a route has in memory as a file that a load reads. */
final class JsonRows {
  /** A byte-order mark wins over the charset that a load has set for its files. */
  static final String UTF8_MARK = "\uFEFF";

  private static final SecureRandom RANDOM = new SecureRandom();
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
      out.write(UTF8_MARK);
      JSON.writer().without(JsonGenerator.Feature.AUTO_CLOSE_TARGET).writeValue(out, rows);
      // Equal rows are not a file sent twice, which an append would skip by its content. So each
      // file ends in blanks of its own.
      out.write(Long.toBinaryString(RANDOM.nextLong()).replace('0', ' ').replace('1', '\n'));
    }
  }
}
