package io.sluice.run;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file or of a query's result, whose shape has been checked.
 *
 * @param id that of the run that staged it
 * @param name the file's name
 * @param readThrough how far its source has been read once it has loaded
 * @param stored whether the database has it; if not, its run is one transaction
 */
public record Delivery(
    long id,
    @Nullable String name,
    long records,
    @Nullable String readThrough,
    boolean stored,
    Content content) {

  /** Can be read any number of times, on any thread. */
  @FunctionalInterface
  public interface Content {
    InputStream open() throws IOException;
  }
}
