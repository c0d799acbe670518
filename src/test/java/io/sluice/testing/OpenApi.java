package io.sluice.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks requests and replies against an OpenAPI 3.0 description. Thread-safe. */
public final class OpenApi {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode description;
  private final SchemaRegistry registry = SchemaRegistry.withDialect(Dialects.getOpenApi30());
  private final Map<JsonNode, Schema> schemas = new ConcurrentHashMap<>();

  public OpenApi(JsonNode description) {
    this.description = description;
  }

  /** What is wrong with a request. A body that is not described as JSON is not looked at. */
  public List<String> requestProblems(String method, String uri, String body) {
    JsonNode path = path(uri);
    JsonNode operation = path.path(method.toLowerCase(Locale.ROOT));
    if (operation.isMissingNode()) {
      return List.of(method + " " + uri + " is not described");
    }
    List<String> problems = new ArrayList<>();
    Map<String, String> given = parameters(uri);
    Map<String, JsonNode> described = new HashMap<>();
    Stream.concat(path.path("parameters").valueStream(), operation.path("parameters").valueStream())
        .map(this::resolved)
        .filter(parameter -> parameter.path("in").asText().equals("query"))
        .forEach(parameter -> described.put(parameter.path("name").asText(), parameter));
    described.forEach(
        (name, parameter) -> {
          String value = given.remove(name);
          if (value != null) {
            JsonNode schema = parameter.path("schema");
            boolean bare = schema.path("type").asText().matches("integer|number|boolean");
            problems.addAll(problems(schema, bare ? value : JSON.valueToTree(value).toString()));
          } else if (parameter.path("required").asBoolean()) {
            problems.add("the parameter " + name + " is missing");
          }
        });
    given.keySet().forEach(name -> problems.add("the parameter " + name + " is not described"));
    problems.addAll(problems(jsonSchema(operation.path("requestBody")), body));
    return problems.stream().map(problem -> method + " " + uri + ": " + problem).toList();
  }

  /**
   * What is wrong with a reply. An error that its call does not list is held to one that it does.
   */
  public List<String> replyProblems(String method, String uri, int status, String body) {
    JsonNode replies = path(uri).path(method.toLowerCase(Locale.ROOT)).path("responses");
    JsonNode reply = replies.path(String.valueOf(status));
    if (reply.isMissingNode() && status >= 400) {
      reply = replies.has("500") ? replies.path("500") : replies.path("401");
    }
    return reply.isMissingNode()
        ? List.of(method + " " + uri + " has no reply " + status)
        : problems(jsonSchema(reply), body);
  }

  private JsonNode path(String uri) {
    String asked = URI.create(uri).getRawPath();
    String base = description.at("/servers/0/url").asText();
    JsonNode paths = description.path("paths");
    return paths
        .propertyStream()
        .filter(path -> asked.matches(pattern(base + path.getKey())))
        .min(Comparator.comparing(path -> path.getKey().contains("{")))
        .map(Map.Entry::getValue)
        .orElse(JSON.missingNode());
  }

  private static String pattern(String template) {
    return Pattern.quote(template).replaceAll("\\{\\w+}", "\\\\E[^/]+\\\\Q");
  }

  private static Map<String, String> parameters(String uri) {
    String query = URI.create(uri).getRawQuery();
    Map<String, String> parameters = new HashMap<>();
    for (String pair : query == null ? new String[0] : query.split("&")) {
      String[] parts = pair.split("=", 2);
      parameters.put(
          parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
    }
    return parameters;
  }

  private JsonNode resolved(JsonNode node) {
    return node.has("$ref") ? description.at(node.path("$ref").asText().substring(1)) : node;
  }

  private JsonNode jsonSchema(JsonNode message) {
    return resolved(message).at("/content/application~1json/schema");
  }

  private List<String> problems(JsonNode schema, String json) {
    if (schema.isMissingNode()) {
      return List.of();
    }
    try {
      return schemas
          .computeIfAbsent(schema, this::compiled)
          .validate(
              JSON.readValue(json, JsonNode.class),
              context -> context.executionConfig(config -> config.formatAssertionsEnabled(true)))
          .stream()
          .map(Object::toString)
          .toList();
    } catch (JsonProcessingException e) {
      return List.of("not JSON: " + e.getOriginalMessage());
    }
  }

  private Schema compiled(JsonNode schema) {
    ObjectNode root = JSON.createObjectNode();
    root.set("components", description.path("components"));
    root.putArray("allOf").add(schema);
    return registry.getSchema(root);
  }
}
