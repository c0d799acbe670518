package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.quarantine.record.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;

/**
 * Takes apart what a sender hands in at once. What is past a limit is a {@link RefusedException}.
 */
public record BodySplitter(MessageParser inspector, int mostBytes) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final char UNDECODABLE = 0xFFFD;

  /** Times are written in ISO spelling, where Jackson would refuse them or count milliseconds. */
  private static final ObjectWriter OBJECTS =
      StrictJson.MAPPER
          .copy()
          .registerModule(
              new SimpleModule()
                  .addSerializer(Temporal.class, ToStringSerializer.instance)
                  .addSerializer(java.sql.Date.class, ToStringSerializer.instance)
                  .addSerializer(java.sql.Timestamp.class, ToStringSerializer.instance))
          .writer()
          .without(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .with(JsonWriteFeature.ESCAPE_NON_ASCII);

  /** The text of one message, and whether all of its bytes or characters could be read. */
  private record Part(String text, boolean sound) {}

  /** A map or another object is one message, and a collection is as many as it has elements. */
  public List<IncomingMessage> of(Interface via, Object body, IncomingMessage.Origin origin)
      throws IOException {
    return partsOf(body, mostBytes).stream()
        .map(
            part ->
                part.sound()
                    ? inspector.inspect(via, part.text(), origin)
                    : undecodable(via, part, origin))
        .toList();
  }

  /** For a source that cannot be refused: each message that is past a limit is held. */
  public List<IncomingMessage> ofOrHeld(Interface via, Object body) throws IOException {
    IncomingMessage.Origin origin = IncomingMessage.Origin.NONE;
    return partsOf(body, Integer.MAX_VALUE - 1).stream()
        .map(
            part ->
                part.sound()
                    ? inspector.inspectOrHold(via, part.text(), origin)
                    : undecodable(via, part, origin))
        .toList();
  }

  private static IncomingMessage undecodable(
      Interface via, Part part, IncomingMessage.Origin origin) {
    return MessageParser.unreadable(via, part.text(), "the message is not valid UTF-8", origin);
  }

  private static List<Part> partsOf(Object body, int limit) throws IOException {
    if (body instanceof Collection<?> elements) {
      List<Part> parts = new ArrayList<>();
      for (Object element : elements) {
        Object content = element instanceof Exchange each ? each.getMessage().getBody() : element;
        parts.addAll(partsOf(Objects.requireNonNullElse(content, "null"), limit));
      }
      return parts;
    } else if (body instanceof InputStream in) {
      return partsOf(in.readNBytes(limit + 1), limit);
    } else if (body instanceof Reader text) {
      return partsOf(IOUtils.toString(new BoundedReader(text, limit + 1)), limit);
    } else if (body instanceof byte[] bytes) {
      requireWithin(limit, bytes.length);
      String text = new String(bytes, StandardCharsets.UTF_8);
      boolean sound =
          text.indexOf(UNDECODABLE) < 0
              || Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8));
      return textsOf(text).stream()
          .map(it -> new Part(it, sound || it.indexOf(UNDECODABLE) < 0))
          .toList();
    }
    String text =
        body instanceof CharSequence given ? given.toString() : OBJECTS.writeValueAsString(body);
    requireWithin(limit, text.length());
    return textsOf(text).stream().map(it -> new Part(it, MessageParser.isWhole(it))).toList();
  }

  private static void requireWithin(int limit, int length) {
    if (length > limit) {
      throw new RefusedException(
          "The body is longer than %d bytes (sluice.limits.body).".formatted(limit));
    }
  }

  private static List<String> textsOf(String whole) {
    String text = (whole.startsWith(BYTE_ORDER_MARK) ? whole.substring(1) : whole).strip();
    if (text.startsWith("[")) {
      return elementsOf(text);
    } else if (text.indexOf('\n') < 0 || HeldMessageContent.objectIn(text).isPresent()) {
      return List.of(text);
    }
    List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
    // The lines of one broken message are few of them objects, and those are indented.
    boolean isJsonLines =
        HeldMessageContent.objectIn(lines.get(0)).isPresent()
            || 2
                    * lines.stream()
                        .filter(
                            it -> it.startsWith("{") && HeldMessageContent.objectIn(it).isPresent())
                        .count()
                >= lines.size();
    return isJsonLines ? lines : List.of(text);
  }

  /** A broken array stays in one piece, since nobody can say where its messages end. */
  private static List<String> elementsOf(String array) {
    List<String> elements = new ArrayList<>();
    try (JsonParser json = StrictJson.MAPPER.createParser(array)) {
      json.disable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).nextToken();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        int from = (int) json.currentTokenLocation().getCharOffset();
        json.skipChildren().finishToken();
        elements.add(array.substring(from, (int) json.currentLocation().getCharOffset()).strip());
      }
      return json.nextToken() == null ? elements : List.of(array);
    } catch (IOException broken) {
      return List.of(array);
    }
  }
}
