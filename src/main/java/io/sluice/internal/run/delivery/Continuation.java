package io.sluice.internal.run.delivery;

import io.sluice.internal.store.Session;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A delivery that continues one that has loaded: it has the same name, and starts with the same
 * bytes.
 *
 * @param earlier the id of the one that has loaded
 * @param bytes how many bytes that had
 * @param records how many records that had
 * @param cutLine the number of its last line, if that goes on in this one
 */
public record Continuation(long earlier, long bytes, long records, @Nullable Long cutLine) {
  /**
   * Only an earlier delivery whose last line goes on, or whose own file has grown, is continued.
   */
  public static Optional<Continuation> of(Session session, String process, Delivery delivery) {
    String name = delivery.name();
    if (name == null) {
      return Optional.empty();
    }
    // Other files of that name may have loaded while a sender had stalled.
    return Stream.concat(
            Deliveries.lastLoaded(session, process, name).stream(),
            Deliveries.grown(session, process, name).stream())
        .distinct()
        .flatMap(earlier -> of(earlier, delivery).stream())
        .max(Comparator.comparingLong(Continuation::bytes));
  }

  private static Optional<Continuation> of(Deliveries.Loaded last, Delivery delivery) {
    // A single value that starts like another may well be another value.
    if (!(last.takenBack() || (last.end().inMidLine() && last.records() != 1))) {
      return Optional.empty();
    }
    try (InputStream in = new BufferedInputStream(delivery.content().open())) {
      int next =
          FileEnd.of(in, last.end().bytes()).filter(last.end()::equals).isPresent()
              ? in.read()
              : -1;
      boolean cut = last.end().inMidLine() && next != '\n' && next != '\r';
      return next < 0 || !(cut || last.takenBack())
          ? Optional.empty()
          : Optional.of(
              new Continuation(
                  last.id(),
                  last.end().bytes(),
                  last.records(),
                  cut ? lastLine(delivery, last.end().bytes()) : null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long lastLine(Delivery delivery, long bytes) throws IOException {
    long lines = 1;
    try (InputStream in = start(delivery, bytes)) {
      for (byte[] block = in.readNBytes(1 << 16);
          block.length > 0;
          block = in.readNBytes(1 << 16)) {
        for (byte one : block) {
          lines += one == '\n' ? 1 : 0;
        }
      }
    }
    return lines;
  }

  private static InputStream start(Delivery delivery, long bytes) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(delivery.content().open())
        .setMaxCount(bytes)
        .get();
  }

  /** The earlier delivery, whose bytes are the first of the whole one. */
  public Delivery partOf(Delivery whole) {
    return new Delivery(earlier, whole.name(), records, null, false, () -> start(whole, bytes));
  }
}
