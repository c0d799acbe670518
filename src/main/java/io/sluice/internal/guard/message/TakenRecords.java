package io.sluice.internal.guard.message;

import io.sluice.internal.guard.RouteProcess;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.snapshot.BodyCopy;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The records that a route has taken from a file of some name, by their content. They are skipped
 * when the file comes again grown, or edited before it was finished. Thread-safe.
 */
final class TakenRecords {
  private static final Duration KEPT = Duration.ofDays(90);
  private static final String OWN = " where name_digest = ? and process = ?";
  private static final int DIGITS = 16;

  private final ConsumerRun run;
  private final RouteProcess process;
  private final String name;
  private final StringBuilder fresh = new StringBuilder();
  private final BitSet found = new BitSet();

  /** Sorted, with one entry for each time that a record was taken. */
  private long[] earlier = {};

  private long rows;
  private @Nullable String stem;
  private boolean outdated;

  TakenRecords(ConsumerRun run, RouteProcess process, String file) {
    this.run = run;
    this.process = process;
    name = Digests.of(file);
  }

  /** Without a content that can be read again, a file is never known as grown. */
  synchronized void read(@Nullable IOSupplier<InputStream> content) {
    LongStream.Builder hashes = LongStream.builder();
    run.session()
        .forEach(
            "select hashes, stem from sluice_taken" + OWN + " order by n",
            row -> {
              String text = row.getString(1);
              for (int at = 0; at < text.length(); at += DIGITS) {
                hashes.add(HexFormat.fromHexDigitsToLong(text, at, at + DIGITS));
              }
              stem = row.getString(2);
              rows++;
            },
            name,
            process.name());
    try {
      outdated =
          stem != null
              && (content == null
                  || process.definition().loadsRepeats()
                  || !FilePrefix.begins(stem, content));
      stem = content == null ? FilePrefix.UNKNOWN : FilePrefix.of(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    earlier = outdated ? earlier : hashes.build().sorted().toArray();
  }

  /** Null for a part that cannot be looked at without reading it. */
  static @Nullable Long hashOf(RecordTop top, BodyCopy body) {
    return body.ifAtHand()
        .map(it -> Digests.bytesOf(top.name() + it.toString().replace("\\r", "")))
        .map(digest -> ByteBuffer.wrap(digest).getLong())
        .orElse(null);
  }

  /** Whether such a record has been taken more often than this file has shown it so far. */
  synchronized boolean strikeOff(long hash) {
    int low = 0;
    for (int high = earlier.length; low < high; ) {
      int middle = (low + high) >>> 1;
      // Equal hashes are struck off from the left.
      if (earlier[middle] < hash || (earlier[middle] == hash && found.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    boolean taken = low < earlier.length && earlier[low] == hash;
    if (taken) {
      found.set(low);
    }
    return taken;
  }

  synchronized void add(long hash) {
    fresh.append(HexFormat.of().toHexDigits(hash));
  }

  /** The file gives its result only with all of its records, so none may be skipped. */
  synchronized void forget() {
    earlier = new long[0];
    fresh.setLength(0);
    outdated = true;
  }

  synchronized void write(boolean finished) {
    if (outdated && rows > 0) {
      run.session().update("delete from sluice_taken" + OWN, name, process.name());
      rows = 0;
    }
    outdated = false;
    if (!fresh.isEmpty() || (finished && rows > 0)) {
      run.session()
          .update(
              "insert into sluice_taken values (?, ?, ?, ?, ?, ?)",
              name,
              process.name(),
              rows++,
              fresh.toString(),
              finished ? stem : null,
              run.now());
      fresh.setLength(0);
    }
    if (finished && process.isTimeToPrune(run.now())) {
      prune();
    }
  }

  private void prune() {
    run.session()
        .update(
            """
            delete from sluice_taken where process = ? and name_digest in (
              select name_digest from sluice_taken where process = ?
              group by name_digest having max(taken_at) < ?)
            """,
            process.name(),
            process.name(),
            run.now().minus(KEPT));
  }
}
