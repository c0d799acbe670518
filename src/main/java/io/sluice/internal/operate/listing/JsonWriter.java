package io.sluice.internal.operate.listing;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as JSON while they are read. It uses Jackson's generator alone, since loading an
 * object mapper would slow down every command.
 */
public final class JsonWriter {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .characterEscapes(new TerminalEscapes())
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final JsonGenerator json;

  private JsonWriter(JsonGenerator json) {
    this.json = json;
  }

  /**
   * Writes any value that a field of a {@link Shape} may hold, as one line. After a failure the
   * generator is not closed, so half a listing never looks like a whole one.
   */
  public static void writeLine(@Nullable Object value, Writer out) {
    try {
      JsonGenerator json = JSON.createGenerator(out);
      new JsonWriter(json).write(value);
      json.writeRaw('\n');
      json.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(@Nullable Object value) throws IOException {
    if (value instanceof Shape.One<?> row) {
      writeRow(row);
    } else if (value instanceof Shape.Many<?> rows) {
      writeRows(rows);
    } else if (value instanceof List<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        write(element);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> members) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        json.writeFieldName(member.getKey().toString());
        write(member.getValue());
      }
      json.writeEndObject();
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(
          value instanceof Enum<?> constant ? SqlValues.word(constant) : value.toString());
    }
  }

  private <T> void writeRow(Shape.One<T> one) throws IOException {
    json.writeStartObject();
    for (Shape.Field<T> field : one.shape().fields()) {
      json.writeFieldName(field.name());
      write(field.value().apply(one.row()));
    }
    json.writeEndObject();
  }

  private <T> void writeRows(Shape.Many<T> many) throws IOException {
    json.writeStartArray();
    many.rows().forEach(many.limit(), row -> Uncheck.run(() -> write(many.shape().one(row))));
    json.writeEndArray();
  }

  /** Escapes more than JSON requires, since the output is often read on a terminal. */
  private static final class TerminalEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1L;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      Arrays.setAll(codes, c -> Printable.isUnsafe((char) c) ? ESCAPE_CUSTOM : codes[c]);
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Printable.isUnsafe((char) c)
          ? new SerializedString(Printable.escaped((char) c))
          : null;
    }
  }
}
