package io.sluice.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.format.Json;
import io.sluice.format.Limits;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the documents of a reply one by one, and of each only the wanted items. A reply counts as
 * complete only once its array has closed.
 */
final class Elements implements AutoCloseable {
  /** More than the parser reads ahead. */
  private static final int SLACK = 16_384;

  private static final Set<String> ERROR_KEYS =
      Set.of("status", "statusCode", "errorId", "message", "details", "unid");

  private final Reply reply;
  private final Map<String, List<String>> wanted;
  private final Limits limits;
  private final JsonFactory factory;
  private final Map<String, List<String>> spellings = new HashMap<>();
  private JsonParser parser;
  private long shift;
  private long ceiling = Long.MAX_VALUE;
  private boolean begun;
  private long start;
  private boolean skims;

  /** A document, or else what stands in its place. */
  record Element(@Nullable Document document, ObjectNode error) {}

  private static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /**
   * Takes the reply over. Domino ignores the case of names, so each item may be wanted under
   * several.
   */
  Elements(Reply reply, Collection<String> items, Limits limits) {
    this.reply = reply;
    this.limits = limits;
    wanted =
        items.stream()
            .distinct()
            .collect(Collectors.groupingBy(name -> name.toLowerCase(Locale.ROOT)));
    factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(limits.depth())
                    .build())
            .build();
    try {
      parser = parserAt(0, "");
    } catch (IOException e) {
      reply.close();
      throw unreadable(e);
    } catch (RuntimeException e) {
      reply.close();
      throw e;
    }
  }

  /** How many bytes have been read. */
  long position() {
    return shift + parser.currentLocation().getByteOffset();
  }

  /** The next element of an array, or null at its end. */
  @Nullable Element next() {
    try {
      if (!begun) {
        begun = true;
        requireArray();
      }
      if (parser.nextToken() != JsonToken.END_ARRAY) {
        return bounded("[");
      }
      if (parser.nextToken() != null) {
        throw malformed();
      }
      return null;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void requireArray() throws IOException {
    if (parser.nextToken() == JsonToken.START_OBJECT) {
      throw DominoException.ofElement(reply.call(), bounded("").error());
    }
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      throw malformed();
    }
  }

  /** The next document of an array in which an error means that the rest is missing. */
  @Nullable Document nextDocument() {
    Element element = next();
    return element == null ? null : documentOf(element);
  }

  /** How many bytes have arrived and are not read yet. */
  long backlog() {
    return reply.size() - position();
  }

  /** Like {@link #nextDocument}, without its items. */
  @Nullable Document skim() {
    skims = true;
    try {
      return nextDocument();
    } finally {
      skims = false;
    }
  }

  /** Where the latest element starts. */
  long start() {
    return start;
  }

  /** Another reader of the same reply, which needs no closing. */
  Elements again() {
    return new Elements(reply, wanted.values().stream().flatMap(List::stream).toList(), limits);
  }

  /** The document that starts at a position. */
  Document at(long position) {
    try {
      parser.close();
      parser = parserAt(position, "");
    } catch (IOException e) {
      throw unreadable(e);
    }
    return only();
  }

  /** The document that is the whole reply. */
  Document only() {
    try {
      parser.nextToken();
      return documentOf(bounded(""));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private Document documentOf(Element element) {
    Document document = element.document();
    if (document == null) {
      throw element.error().isEmpty()
          ? malformed()
          : DominoException.ofElement(reply.call(), element.error());
    }
    return document;
  }

  /** An element past the limit is read again, for its UNID alone. */
  private Element bounded(String opening) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw malformed();
    }
    start = position() - 1;
    if (skims) {
      return element(true);
    }
    try {
      ceiling = start + limits.recordBytes() + SLACK;
      Element element = element(false);
      if (position() - start <= limits.recordBytes()) {
        return element;
      }
    } catch (TooLargeException e) {
      parser.close();
    } finally {
      ceiling = Long.MAX_VALUE;
    }
    parser = parserAt(start, opening);
    while (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.nextToken();
    }
    return element(true);
  }

  private Element element(boolean tooLarge) throws IOException {
    ObjectNode meta = Json.object();
    ObjectNode items = Json.object();
    ObjectNode error = Json.object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      List<String> names = tooLarge ? List.of() : namesOf(name);
      if (name.startsWith("@")) {
        readMeta(name.substring(1), meta);
      } else if (!names.isEmpty() || (!tooLarge && ERROR_KEYS.contains(name))) {
        JsonNode value = value();
        names.forEach(asked -> items.set(asked, value));
        if (ERROR_KEYS.contains(name)) {
          error.set(name, value);
        }
      } else if (token == JsonToken.START_OBJECT && !tooLarge) {
        addGroup(value(), items);
      } else {
        parser.skipChildren();
      }
    }
    String unid = meta.path("unid").asText("").toUpperCase(Locale.ROOT);
    if (!Document.isUnid(unid) || (error.has("errorId") && !meta.has("lastmodified"))) {
      return new Element(null, unid.isEmpty() ? error : error.put("unid", unid));
    }
    return new Element(
        new Document(
            unid,
            meta.path("revision").textValue(),
            meta.path("lastmodified").textValue(),
            items,
            tooLarge),
        error);
  }

  private List<String> namesOf(String name) {
    if (spellings.size() > limits.columns()) {
      spellings.clear();
    }
    return spellings.computeIfAbsent(
        name, any -> wanted.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()));
  }

  /** Some replies have {@code @meta}, and others {@code @unid} and the like. */
  private void readMeta(String name, ObjectNode meta) throws IOException {
    if (name.equals("meta") && parser.currentToken() == JsonToken.START_OBJECT) {
      for (String inner = parser.nextFieldName(); inner != null; inner = parser.nextFieldName()) {
        parser.nextToken();
        readMeta(inner, meta);
      }
    } else if (parser.currentToken() == JsonToken.VALUE_STRING
        && (name.equals("unid") || name.equals("revision") || name.equals("lastmodified"))) {
      meta.put(name, parser.getText());
    } else {
      parser.skipChildren();
    }
  }

  /**
   * A field group comes as an object of rows "0", "1" and so on, and is made parallel lists again.
   */
  private void addGroup(JsonNode group, ObjectNode items) {
    for (int row = 0; group.has(String.valueOf(row)); row++) {
      for (Map.Entry<String, JsonNode> member : group.path(String.valueOf(row)).properties()) {
        for (String name : namesOf(member.getKey())) {
          ArrayNode list =
              items.get(name) instanceof ArrayNode known ? known : items.putArray(name);
          IntStream.range(list.size(), group.size()).forEach(any -> list.addNull());
          list.set(row, member.getValue());
        }
      }
    }
  }

  private JsonNode value() throws IOException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    switch (parser.currentToken()) {
      case START_ARRAY -> {
        ArrayNode list = nodes.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          list.add(value());
        }
        return list;
      }
      case START_OBJECT -> {
        ObjectNode object = nodes.objectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          object.set(name, value());
        }
        return object;
      }
      default -> {
        return scalar(nodes);
      }
    }
  }

  private JsonNode scalar(JsonNodeFactory nodes) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> nodes.textNode(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(parser.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
      default -> nodes.nullNode();
    };
  }

  private JsonParser parserAt(long from, String opening) throws IOException {
    shift = from - opening.length();
    InputStream rest =
        new FilterInputStream(reply.open(from)) {
          private long position = from;

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            if (position > ceiling) {
              throw new TooLargeException();
            }
            // A parser that is made for one document would read several times its size.
            int read = super.read(bytes, offset, (int) Math.min(length, 1024 + position - from));
            position += Math.max(read, 0);
            return read;
          }
        };
    return factory.createParser(
        new SequenceInputStream(new ByteArrayInputStream(opening.getBytes(UTF_8)), rest));
  }

  private DominoException malformed() {
    return new DominoException(
        "Domino's reply to " + reply.call() + " is incomplete, or is not the JSON of documents");
  }

  private RuntimeException unreadable(IOException cause) {
    if (cause instanceof StreamConstraintsException
        && String.valueOf(cause.getMessage()).contains("nesting")) {
      return new DominoException(
          "Domino's reply to " + reply.call() + " is nested deeper than sluice.limits.depth");
    }
    return cause instanceof JsonProcessingException || cause instanceof CharConversionException
        ? malformed()
        : new UncheckedIOException(cause);
  }

  @Override
  public void close() {
    reply.close();
  }
}
