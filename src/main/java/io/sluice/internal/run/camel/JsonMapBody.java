package io.sluice.internal.run.camel;

import io.sluice.internal.format.json.StrictJson;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.TypeConverterRegistry;
import org.apache.camel.spi.TypeConvertible;
import org.apache.camel.support.SimpleTypeConverter;

/**
 * The body that an endpoint gets: a map, which is JSON to whoever needs text or bytes. It is a type
 * of its own, so that no other map in the context is converted differently.
 */
public final class JsonMapBody extends LinkedHashMap<String, Object> {
  private static final long serialVersionUID = 1L;

  public JsonMapBody() {}

  public JsonMapBody(Map<String, Object> members) {
    super(members);
  }

  public static synchronized void makeConvertible(CamelContext context) {
    TypeConverterRegistry converters = context.getTypeConverterRegistry();
    converters.addConverter(
        new TypeConvertible<>(JsonMapBody.class, byte[].class),
        new SimpleTypeConverter(false, (type, exchange, body) -> bytes(body)));
    converters.addConverter(
        new TypeConvertible<>(JsonMapBody.class, InputStream.class),
        new SimpleTypeConverter(
            false, (type, exchange, body) -> new ByteArrayInputStream(bytes(body))));
  }

  private static byte[] bytes(Object body) {
    return body.toString().getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return StrictJson.text(this);
  }
}
