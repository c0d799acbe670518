package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The text {@code {key, count, reason, messages}} in which a bundle is delivered and held. */
public final class BundleJson {
  private static final String MESSAGES = "messages";

  private BundleJson() {}

  /** The messages must have their payloads, and keep the very text that they were sent in. */
  public static String of(
      PackageDefinition definition, List<RecordedMessage> members, String reason) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = StrictJson.MAPPER.createGenerator(text)) {
      json.writeStartObject();
      json.writeFieldName("key");
      json.writeRawValue(keyOf(definition, members.get(0)));
      json.writeNumberField("count", members.size());
      json.writeStringField("reason", reason);
      json.writeArrayFieldStart(MESSAGES);
      for (RecordedMessage member : members) {
        json.writeRawValue(Objects.requireNonNull(member.payload()));
      }
      json.writeEndArray();
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** The key as the first message spells it, so that a number stays a number. */
  private static String keyOf(PackageDefinition definition, RecordedMessage first) {
    String key = first.key();
    if (key == null || key.isEmpty()) {
      return "null";
    }
    JsonPointer pointer =
        definition.find(first.interfaceName()).map(Interface::correlate).orElse(null);
    JsonNode message = StrictJson.tree(Objects.requireNonNull(first.payload()));
    return StrictJson.storable(
        pointer != null && key.equals(MessageJson.identifierAt(message, pointer))
            ? message.at(pointer)
            : key);
  }

  /** Whether a held text is a bundle that begins with that message, and not the message itself. */
  public static boolean isBundle(String heldText, RecordedMessage first) {
    return heldText.startsWith("{\"key\":") && !heldText.equals(first.payload());
  }

  public static JsonNode messagesOf(String bundle) {
    return StrictJson.tree(bundle).path(MESSAGES);
  }
}
