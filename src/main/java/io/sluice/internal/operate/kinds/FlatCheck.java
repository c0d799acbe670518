package io.sluice.internal.operate.kinds;

import io.sluice.internal.bapi.flat.FlatVerifier;
import io.sluice.internal.bapi.flat.FlatVerifier.Loss;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.csv.PlainCsv;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a flat BAPI file as a row-based connector would, to find the rows that it would lose.
 *
 * @param name what messages call the file
 * @param sequence the column that tells calls apart, if not the usual one
 */
public record FlatCheck(
    Path file, String name, Charset charset, @Nullable String sequence, Limits limits) {
  /** Visits at most {@code limit} of the rows that would be lost, and counts all of them. */
  public FlatVerifier.Totals run(long limit, Consumer<? super Loss> visitor) {
    AtomicLong shown = new AtomicLong();
    try (InputStream in = Files.newInputStream(file);
        PlainCsv csv = new PlainCsv(in, name, charset, limits)) {
      return new FlatVerifier(csv, sequence)
          .verify(
              loss -> {
                if (shown.incrementAndGet() <= limit) {
                  visitor.accept(loss);
                }
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
