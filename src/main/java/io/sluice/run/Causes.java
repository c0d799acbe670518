package io.sluice.run;

import io.sluice.process.ConfigurationException;
import io.sluice.process.Secrets;
import io.sluice.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Looks into the chain of causes of a failure. */
public final class Causes {
  private static final int LONGEST_MESSAGE = 2000;

  private Causes() {}

  /** The failure itself, and then each of its causes. */
  public static List<Throwable> of(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable link = failure; link != null && !chain.contains(link); link = link.getCause()) {
      chain.add(link);
    }
    return chain;
  }

  /** The mistake in the home that Camel has wrapped, if that is what the failure is. */
  public static Optional<RuntimeException> configurationIn(Throwable failure) {
    return of(failure).stream()
        .filter(ConfigurationException.class::isInstance)
        .map(RuntimeException.class::cast)
        .findFirst();
  }

  /** What went wrong in one line, without the wrappers of Camel and Spring. */
  public static String reasonOf(Throwable failure) {
    List<Throwable> chain = of(failure);
    Throwable telling =
        chain.stream()
            .filter(link -> link.getCause() == null || !isWrapper(link))
            .findFirst()
            .orElse(failure);
    String message =
        telling instanceof SQLException sql
            ? new StoreException(sql).getMessage()
            : telling.getMessage();
    String line =
        Secrets.mask(Objects.toString(message, telling.getClass().getName()))
            .replaceAll("\\.? Exchange\\[[^]]*]", "")
            .replaceAll("\\s*\\n\\s*", " ");
    return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "…" : line;
  }

  private static boolean isWrapper(Throwable link) {
    String type = link.getClass().getName();
    return link.getMessage() == null
        || link.getMessage().equals(String.valueOf(link.getCause()))
        || type.startsWith("org.springframework.")
        || (type.startsWith("org.apache.camel.")
            && !(link instanceof org.apache.camel.TypeConversionException));
  }
}
