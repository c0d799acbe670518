package io.sluice.internal.run.delivery;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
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
  public Delivery withId(long other) {
    return new Delivery(other, name, records, readThrough, stored, content);
  }

  /**
   * Whether its last line may lack a line end. One that is stored is too large to be read for this.
   */
  public boolean mayEndInMidLine() {
    if (stored) {
      return true;
    }
    try (InputStream in = content.open()) {
      byte[] all = in.readAllBytes();
      return FileEnd.of(new ByteArrayInputStream(all), all.length).orElseThrow().inMidLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The start of rows that a route has had in memory. They are no file: they are never taken for
   * one that comes again, and each may lack any member. The blanks are stored with the rows.
   */
  public static final String ROWS_START = "\uFEFF \t \t\t \t ";

  /** Leaves the stream where it is. */
  public static boolean startsAsRows(BufferedInputStream in) throws IOException {
    byte[] start = ROWS_START.getBytes(StandardCharsets.UTF_8);
    in.mark(start.length);
    boolean rows = Arrays.equals(in.readNBytes(start.length), start);
    in.reset();
    return rows;
  }

  /** Whether it is {@linkplain #ROWS_START rows} and no file. */
  public boolean isRows() {
    try (BufferedInputStream in = new BufferedInputStream(content.open())) {
      return startsAsRows(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Can be read any number of times, on any thread. */
  @FunctionalInterface
  public interface Content {
    InputStream open() throws IOException;
  }
}
