package io.sluice.internal.run.camel;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The text of an endpoint, for what only that can tell: whether the user has set an option. Camel
 * takes {@code file-exist} and {@code FILEEXIST} for {@code fileExist}.
 */
public record EndpointUri(String text) {
  /** The value of an option as it is written, in lower case. */
  public Optional<String> option(String name) {
    return Stream.of(text.split("[?&]"))
        .skip(1)
        .map(option -> option.split("=", 2))
        .filter(pair -> pair.length == 2 && pair[0].strip().replace("-", "").equalsIgnoreCase(name))
        .map(pair -> pair[1].strip().toLowerCase(Locale.ROOT))
        .findFirst();
  }

  public boolean sets(String name) {
    return option(name).isPresent();
  }

  public boolean sets(String name, String value) {
    return option(name).filter(value::equalsIgnoreCase).isPresent();
  }

  /** With an option added, unless it is set already. */
  public EndpointUri withDefault(String name, String value) {
    return sets(name)
        ? this
        : new EndpointUri(text + (text.contains("?") ? "&" : "?") + name + "=" + value);
  }
}
