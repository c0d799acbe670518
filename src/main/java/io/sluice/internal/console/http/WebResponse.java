package io.sluice.internal.console.http;

import io.sluice.internal.operate.listing.JsonWriter;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An HTTP response, whose body is produced while it is sent. */
public record WebResponse(int status, Map<String, String> headers, Body body) {
  public static final String JSON = "application/json";

  /** Writes a body. If it fails before much is written, the client gets the error instead. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  public static WebResponse of(String type, Body body) {
    return new WebResponse(200, Map.of("Content-Type", type), body);
  }

  public static WebResponse text(String type, String text) {
    return of(type + "; charset=utf-8", out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
  }

  /** Takes any value that a field of a shape may hold. */
  public static WebResponse json(@Nullable Object value) {
    return of(JSON, out -> writeJson(value, out));
  }

  public static <T> WebResponse json(Shape<T> shape, Listing<T> rows, long limit) {
    return json(new Shape.Many<>(shape, rows, limit));
  }

  public static void writeJson(@Nullable Object value, OutputStream out) {
    JsonWriter.writeLine(value, new OutputStreamWriter(out, StandardCharsets.UTF_8));
  }

  /** Redirects to a page of the console. Any other address leads to the overview. */
  public static WebResponse redirect(String target) {
    boolean own = target.matches("/(?![/\\\\])[!-~]*");
    return new WebResponse(303, Map.of("Location", own ? target : "/"), out -> {});
  }

  public WebResponse withStatus(int other) {
    return new WebResponse(other, headers, body);
  }

  public WebResponse with(String header, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(header, value);
    return new WebResponse(status, more, body);
  }
}
