package io.sluice.standin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.testing.DominoDescription;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A plain client that holds every complete reply of the API to HCL's description. */
final class DominoStandInClient {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String url;
  private String token = "";

  DominoStandInClient(String url) {
    this.url = url;
  }

  JsonNode logIn(String password) throws Exception {
    JsonNode reply = call("POST", "/auth", "{`username`:`demo`,`password`:`" + password + "`}");
    token = reply.path("bearer").asText(token);
    return reply;
  }

  /** In the body, a backtick stands for a double quote. */
  JsonNode call(String method, String path, String body) throws Exception {
    HttpResponse<String> reply = send(method, path, "application/json", body.replace('`', '"'));
    String uri = reply.uri().toString();
    DominoDescription.checkReply(method, uri, reply.statusCode(), reply.body());
    JsonNode json = DominoJson.MAPPER.readTree(reply.body());
    assertThat(json.path("status").asInt(200)).isEqualTo(reply.statusCode());
    return json;
  }

  JsonNode get(String path) throws Exception {
    return call("GET", path, "");
  }

  JsonNode query(String dql) throws Exception {
    return call("POST", "/query?action=execute", "{`query`:`" + dql + "`}");
  }

  HttpResponse<String> send(String method, String path, String type, String body) throws Exception {
    String scope = path.equals("/auth") ? "" : (path.contains("?") ? "&" : "?") + "dataSource=shop";
    String base = path.startsWith("/stand-in/") ? url : url + "/api/v1";
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(base + path + scope))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
