package io.sluice.packaging;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.format.Json;
import io.sluice.packaging.PackageDefinition.Interface;
import io.sluice.quarantine.RefusedException;
import io.sluice.run.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Exchange;

/**
 * Takes apart what a sender hands in at once. What is past a limit is a {@link RefusedException}.
 */
record Batches(Inspector inspector, int mostBytes) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** A map or another object is one message, and a collection is as many as it has elements. */
  List<Arrival> of(Interface via, Object body, Arrival.Origin origin) throws IOException {
    if (body instanceof Collection<?> elements) {
      List<Arrival> arrivals = new ArrayList<>();
      for (Object element : elements) {
        Object content = element instanceof Exchange part ? part.getMessage().getBody() : element;
        arrivals.addAll(of(via, Objects.requireNonNullElse(content, "null"), origin));
      }
      return arrivals;
    } else if (body instanceof InputStream in) {
      return ofBytes(via, in.readNBytes(mostBytes + 1), origin);
    } else if (body instanceof byte[] bytes) {
      return ofBytes(via, bytes, origin);
    } else if (body instanceof CharSequence text) {
      return StandardCharsets.UTF_8.newEncoder().canEncode(text)
          ? ofText(via, text.toString(), origin)
          : List.of(
              Inspector.unreadable(
                  via, text.toString(), "the message has half a character", origin));
    }
    try {
      return ofText(via, Json.storable(body), origin);
    } catch (UncheckedIOException e) {
      throw new RefusedException(
          "A %s cannot be written as JSON: %s"
              .formatted(body.getClass().getName(), Failures.reasonOf(e)));
    }
  }

  /** For a source that cannot be refused. */
  List<Arrival> ofOrHeld(Interface via, Object body, Arrival.Origin origin) throws IOException {
    try {
      return of(via, body, origin);
    } catch (RefusedException e) {
      String text =
          body instanceof byte[] bytes
              ? new String(bytes, StandardCharsets.UTF_8)
              : body.toString();
      return List.of(inspector.refused(via, text, e, origin));
    }
  }

  private List<Arrival> ofBytes(Interface via, byte[] bytes, Arrival.Origin origin) {
    requireWithinLimit(bytes.length);
    try {
      return ofText(
          via,
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(),
          origin);
    } catch (CharacterCodingException e) {
      String text = new String(bytes, StandardCharsets.UTF_8);
      return List.of(Inspector.unreadable(via, text, "the message is not valid UTF-8", origin));
    }
  }

  private void requireWithinLimit(int length) {
    if (length > mostBytes) {
      throw new RefusedException(
          "The body is longer than %d bytes (sluice.limits.body).".formatted(mostBytes));
    }
  }

  private List<Arrival> ofText(Interface via, String whole, Arrival.Origin origin) {
    requireWithinLimit(whole.length());
    String text = (whole.startsWith(BYTE_ORDER_MARK) ? whole.substring(1) : whole).strip();
    List<String> parts =
        text.startsWith("[")
            ? elementsOf(text)
            : isJsonLines(text)
                ? text.lines().filter(line -> !line.isBlank()).toList()
                : List.of(text);
    return parts.stream().map(part -> inspector.inspect(via, part, origin)).toList();
  }

  /** A broken array stays in one piece, since nobody can say where its messages end. */
  private static List<String> elementsOf(String array) {
    List<String> elements = new ArrayList<>();
    try (JsonParser json = Json.MAPPER.createParser(array)) {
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

  /** Whether there are several lines, of which the first is a whole value. */
  private static boolean isJsonLines(String text) {
    int end = text.indexOf('\n');
    try {
      return end > 0 && Json.MAPPER.readTree(text.substring(0, end)).isObject();
    } catch (JsonProcessingException | NumberFormatException partOfOne) {
      return false;
    }
  }
}
