package io.sluice.internal.console.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.internal.process.problem.Problems;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The JSON object in a request. It is read strictly, because ignoring a misspelt or empty condition
 * would let an action reach more records than were meant.
 */
public final class JsonRequestBody {
  private static final int MAX_TOKENS = 200_000;
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxTokenCount(MAX_TOKENS).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final JsonNode object;

  public JsonRequestBody(WebRequest request, Collection<String> members) throws IOException {
    try {
      object = JSON.readTree(request.body());
    } catch (JsonProcessingException e) {
      throw new HttpStatusException(400, "The body is not JSON: " + e.getOriginalMessage());
    }
    if (!object.isObject() && !object.isMissingNode()) {
      throw new HttpStatusException(400, "The body must be a JSON object.");
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!members.contains(member.getKey())) {
        throw new HttpStatusException(
            400,
            "Unknown member \"%s\". %s"
                .formatted(member.getKey(), Problems.advice(member.getKey(), members)));
      }
    }
  }

  public @Nullable String text(String name) {
    return read(name, it -> it.isTextual() && !it.asText().isEmpty(), "a text that is not empty")
        .map(it -> RequestFields.checked(it.asText()))
        .orElse(null);
  }

  public @Nullable Long number(String name) {
    return read(name, JsonRequestBody::isWhole, "a whole number")
        .map(JsonNode::asLong)
        .orElse(null);
  }

  public boolean flag(String name) {
    return read(name, JsonNode::isBoolean, "true or false").map(JsonNode::asBoolean).orElse(false);
  }

  public List<Long> numbers(String name) {
    return read(
            name,
            it ->
                it.isArray()
                    && !it.isEmpty()
                    && it.valueStream().allMatch(JsonRequestBody::isWhole),
            "an array of one or more whole numbers")
        .stream()
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asLong)
        .toList();
  }

  /** Takes only texts, since a JSON number would lose the spelling that its column has to parse. */
  public Map<String, String> texts(String name) {
    Map<String, String> texts = new LinkedHashMap<>();
    read(
            name,
            it -> it.isObject() && it.valueStream().allMatch(JsonNode::isTextual),
            "an object of texts")
        .ifPresent(
            found ->
                found.forEachEntry(
                    (key, value) -> texts.put(key, RequestFields.checked(value.asText()))));
    return texts;
  }

  private Optional<JsonNode> read(String name, Predicate<JsonNode> fits, String expected) {
    JsonNode value = object.get(name);
    if (value != null && !fits.test(value)) {
      throw new HttpStatusException(400, "\"%s\" must be %s.".formatted(name, expected));
    }
    return Optional.ofNullable(value);
  }

  private static boolean isWhole(JsonNode value) {
    return value.isIntegralNumber() && value.canConvertToLong();
  }
}
