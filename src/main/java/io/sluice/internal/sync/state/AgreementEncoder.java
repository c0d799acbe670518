package io.sluice.internal.sync.state;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.sluice.internal.format.json.StrictJson;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/**
 * Writes agreements as the JSON that Jackson binds to {@link Agreement}, in ASCII and without what
 * is empty. A first sync writes one for each document, and binding would take twice as long. Not
 * thread-safe.
 */
final class AgreementEncoder {
  private final StringWriter text = new StringWriter();
  private final JsonGenerator json;

  AgreementEncoder() {
    try {
      json =
          StrictJson.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).createGenerator(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    json.setRootValueSeparator(null).disable(JsonGenerator.Feature.STRICT_DUPLICATE_DETECTION);
  }

  String encode(Agreement agreement) {
    text.getBuffer().setLength(0);
    try {
      write(agreement);
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private void write(Agreement agreement) throws IOException {
    json.writeStartObject();
    if (agreement.version() != null) {
      json.writeStringField("version", agreement.version());
    }
    json.writeBooleanField("active", agreement.active());
    if (agreement.rowDeleted()) {
      json.writeBooleanField("rowDeleted", true);
    }
    write("values", agreement.values());
    write("sent", agreement.sent());
    if (!agreement.files().isEmpty()) {
      json.writePOJOField("files", agreement.files());
    }
    if (agreement.filesOf() != null) {
      json.writeStringField("filesOf", agreement.filesOf());
    }
    Long fingerprint = agreement.fingerprint();
    if (fingerprint != null) {
      json.writeNumberField("fingerprint", fingerprint);
    }
    json.writeEndObject();
  }

  /** Equal values are stored once. */
  private void write(String name, Map<String, ValuePair> pairs) throws IOException {
    if (pairs.isEmpty()) {
      return;
    }
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, ValuePair> field : pairs.entrySet()) {
      ValuePair pair = field.getValue();
      json.writeArrayFieldStart(field.getKey());
      json.writeString(pair.domino());
      if (!Objects.equals(pair.domino(), pair.sql())) {
        json.writeString(pair.sql());
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }
}
