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
 * Splits a body that a sender hands in into its messages, and parses them.
 *
 * @param mostBytes the limit {@code sluice.limits.body}
 */
public record BodySplitter(MessageParser parser, int mostBytes) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final char UNDECODABLE = 0xFFFD;

  /** Writes times in ISO spelling. By default Jackson refuses them, or writes milliseconds. */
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

  /** The text of one message, and whether all of its bytes could be decoded. */
  private record MessageText(String text, boolean decoded) {}

  /**
   * A map or another object is one message, and a collection is as many as it has elements.
   *
   * @throws RefusedException if the body or one of its messages is past a limit
   */
  public List<IncomingMessage> split(Interface via, Object body, MessageProvenance origin)
      throws IOException {
    return messagesIn(body, mostBytes).stream()
        .map(
            it ->
                it.decoded() ? parser.parse(via, it.text(), origin) : undecodable(via, it, origin))
        .toList();
  }

  /** For a source that cannot be refused, such as a topic. A message past a limit is malformed. */
  public List<IncomingMessage> splitLeniently(Interface via, Object body) throws IOException {
    MessageProvenance origin = MessageProvenance.of(null, null);
    return messagesIn(body, Integer.MAX_VALUE - 1).stream()
        .map(
            it ->
                it.decoded()
                    ? parser.parseLeniently(via, it.text(), origin)
                    : undecodable(via, it, origin))
        .toList();
  }

  private static IncomingMessage undecodable(
      Interface via, MessageText text, MessageProvenance origin) {
    return MessageParser.malformed(via, text.text(), "the message is not valid UTF-8", origin);
  }

  private static List<MessageText> messagesIn(Object body, int limit) throws IOException {
    if (body instanceof Collection<?> elements) {
      List<MessageText> messages = new ArrayList<>();
      for (Object element : elements) {
        Object content = element instanceof Exchange each ? each.getMessage().getBody() : element;
        messages.addAll(messagesIn(Objects.requireNonNullElse(content, "null"), limit));
      }
      return messages;
    } else if (body instanceof InputStream in) {
      return messagesIn(in.readNBytes(limit + 1), limit);
    } else if (body instanceof Reader text) {
      return messagesIn(IOUtils.toString(new BoundedReader(text, limit + 1)), limit);
    } else if (body instanceof byte[] bytes) {
      requireWithin(limit, bytes.length);
      String text = new String(bytes, StandardCharsets.UTF_8);
      boolean decoded =
          text.indexOf(UNDECODABLE) < 0
              || Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8));
      return textsOf(text).stream()
          .map(it -> new MessageText(it, decoded || it.indexOf(UNDECODABLE) < 0))
          .toList();
    }
    String text =
        body instanceof CharSequence given ? given.toString() : OBJECTS.writeValueAsString(body);
    requireWithin(limit, text.length());
    return textsOf(text).stream()
        .map(it -> new MessageText(it, MessageJson.isValidUnicode(it)))
        .toList();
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
    } else if (text.indexOf('\n') < 0 || MessageJson.parseObject(text).isPresent()) {
      return List.of(text);
    }
    List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
    // It may also be one broken message. Then few of its lines are objects, and those are indented.
    boolean isJsonLines =
        MessageJson.parseObject(lines.get(0)).isPresent()
            || 2
                    * lines.stream()
                        .filter(it -> it.startsWith("{") && MessageJson.parseObject(it).isPresent())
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
