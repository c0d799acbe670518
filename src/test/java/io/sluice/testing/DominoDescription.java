package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * HCL's OpenAPI description of the Domino REST API, which is not part of the repository.
 *
 * <p>The tests of the sync and of the stand-in run without it. Where it is present, they also check
 * each request and reply against it. One test calls {@link #required}, so that its absence shows as
 * a skipped test, and as a failure in CI.
 */
public final class DominoDescription {
  private static final String FILE = "reference/domino-openapi/openapi.json";
  private static @Nullable OpenApi description;

  private DominoDescription() {}

  /** The description. Skips the calling test if it is absent. */
  public static synchronized OpenApi required() {
    if (description == null) {
      try {
        JsonNode file = new ObjectMapper().readTree(Shared.path(FILE).toFile());
        // It demands a Form inside @meta, which none of its own examples has.
        file.withObject("/components/schemas/DocumentMeta").remove("required");
        description = new OpenApi(file);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return description;
  }

  /** Fails if the description is present and does not allow this request. */
  public static void checkRequest(String method, String uri, String body) {
    if (Shared.has(FILE)) {
      assertThat(required().requestProblems(method, uri, body)).as(body).isEmpty();
    }
  }

  /** Fails if the description is present and does not allow this reply. */
  public static void checkReply(String method, String uri, int status, String body) {
    if (Shared.has(FILE)) {
      assertThat(required().replyProblems(method, uri, status, body)).isEmpty();
    }
  }
}
