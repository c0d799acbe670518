package io.sluice.internal.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A reply of the Domino stand-in, before any fault is applied to it. */
public sealed interface DominoReply {
  String JSON = "application/json";

  record Whole(int status, String type, ByteBuffer content) implements DominoReply {}

  /** An array that is written in chunks, each element when its turn comes. */
  record Array(int size, IntFunction<JsonNode> element) implements DominoReply {}

  static Whole of(JsonNode json) {
    return of(200, JSON, json.toString());
  }

  static Whole of(DominoErrorReply error) {
    return of(error.status(), JSON, error.json().toString());
  }

  static Whole of(int status, String type, String text) {
    return new Whole(status, type, ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
  }

  static Whole page(int status, String heading) {
    return of(status, "text/html", "<html><body><h1>" + heading + "</h1></body></html>");
  }

  static Whole done(String message) {
    return of(
        JsonNodeFactory.instance
            .objectNode()
            .put("status", "OK")
            .put("statusCode", 200)
            .put("message", message));
  }

  /** Does the work for each element at once. A refusal becomes that element's outcome. */
  static <T> Array outcomes(List<T> elements, Function<T, JsonNode> work) {
    List<JsonNode> outcomes = new ArrayList<>();
    for (T element : elements) {
      try {
        outcomes.add(work.apply(element));
      } catch (DominoErrorReply e) {
        outcomes.add(e.json());
      }
    }
    return new Array(outcomes.size(), outcomes::get);
  }
}
