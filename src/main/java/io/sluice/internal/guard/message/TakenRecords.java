package io.sluice.internal.guard.message;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of the records that a route has taken from the file of some name, in {@code
 * sluice_taken}. When the file comes again grown, or edited before it was finished, those records
 * are skipped. Thread-safe.
 */
final class TakenRecords {
  private static final Duration KEPT = Duration.ofDays(90);
  private static final String OF_FILE = " where name_digest = ? and process = ?";
  private static final int DIGITS = 16;

  private final ConsumerRun run;
  private final String process;
  private final @Nullable String name;
  private final RouteState state;
  private final StringBuilder unwritten = new StringBuilder();
  private final BitSet matched = new BitSet();

  /** Sorted, with one entry for each time that a record was taken. */
  private long[] earlier = {};

  private long rows;

  /** The last row that has hashes. Its last hash is that of the last record taken. */
  private @Nullable StoredRow lastRow;

  private boolean grown;
  private boolean hasNewRecords;
  private @Nullable String prefix;
  private boolean outdated;

  private record StoredRow(long number, String hashes) {}

  /** The file is null if the records are not the parts of one. Then nothing is stored. */
  TakenRecords(ConsumerRun run, String process, @Nullable String file, RouteState state) {
    this.run = run;
    this.process = process;
    this.state = state;
    name = file == null ? null : Digests.of(file);
  }

  boolean isStored() {
    return name != null;
  }

  /**
   * Reads the hashes, unless they are of another file with this name.
   *
   * @param content null if it can be read only once. Then the file is never recognized as grown
   */
  synchronized void read(@Nullable IOSupplier<InputStream> content, boolean loadsRepeats) {
    if (name == null) {
      return;
    }
    LongStream.Builder hashes = LongStream.builder();
    run.session()
        .forEach(
            "select hashes, stem from sluice_taken" + OF_FILE + " order by n",
            row -> {
              String text = row.getString(1);
              for (int at = 0; at < text.length(); at += DIGITS) {
                hashes.add(HexFormat.fromHexDigitsToLong(text, at, at + DIGITS));
              }
              lastRow = text.isEmpty() ? lastRow : new StoredRow(rows, text);
              prefix = row.getString(2);
              rows++;
            },
            name,
            process);
    try {
      outdated =
          prefix != null
              && (content == null || loadsRepeats || !FilePrefix.matches(prefix, content));
      grown = prefix != null && !outdated;
      prefix = content == null ? FilePrefix.UNKNOWN : FilePrefix.of(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    earlier = outdated ? earlier : hashes.build().sorted().toArray();
  }

  /** Null if nothing is stored, or if the body is a stream that would have to be read. */
  @Nullable Long hashOf(RecordTop top, BodyCopy body) {
    if (name == null) {
      return null;
    }
    return body.ifInMemory().map(it -> hashOf(top.name(), it)).orElse(null);
  }

  static long hashOf(String top, JsonNode body) {
    return ByteBuffer.wrap(Digests.bytesOf(top + body.toString().replace("\\r", ""))).getLong();
  }

  /** Whether an earlier run has taken such a record. Each stored hash matches only one record. */
  synchronized boolean match(long hash) {
    int low = 0;
    for (int high = earlier.length; low < high; ) {
      int middle = (low + high) >>> 1;
      // Equal hashes are matched from the left.
      if (earlier[middle] < hash || (earlier[middle] == hash && matched.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    boolean taken = low < earlier.length && earlier[low] == hash;
    if (taken) {
      matched.set(low);
    }
    return taken;
  }

  /**
   * At the end of the file: the hash of the last record taken before, if that was cut off while the
   * file was being written. It was if it is the only one that the file no longer has, and new
   * records have come. The hash is removed.
   */
  synchronized OptionalLong removeCutRecord() {
    // If no run had finished the file, only its other records show that this is the same file.
    boolean sameFile = grown || earlier.length > 1;
    if (lastRow == null
        || !sameFile
        || !hasNewRecords
        || matched.cardinality() != earlier.length - 1) {
      return OptionalLong.empty();
    }
    int last = lastRow.hashes().length() - DIGITS;
    long hash = HexFormat.fromHexDigitsToLong(lastRow.hashes().substring(last));
    if (!match(hash)) {
      return OptionalLong.empty();
    }
    run.session()
        .update(
            "update sluice_taken set hashes = ?" + OF_FILE + " and n = ?",
            lastRow.hashes().substring(0, last),
            name,
            process,
            lastRow.number());
    return OptionalLong.of(hash);
  }

  synchronized void add(long hash) {
    hasNewRecords = true;
    unwritten.append(HexFormat.of().toHexDigits(hash));
  }

  /** Drops all hashes, for a route that needs every record of a file. */
  synchronized void forget() {
    earlier = new long[0];
    unwritten.setLength(0);
    outdated = true;
  }

  synchronized void write(boolean finished) {
    if (outdated && rows > 0) {
      run.session().update("delete from sluice_taken" + OF_FILE, name, process);
      rows = 0;
    }
    outdated = false;
    if (!unwritten.isEmpty() || (finished && rows > 0)) {
      run.session()
          .update(
              "insert into sluice_taken values (?, ?, ?, ?, ?, ?)",
              name,
              process,
              rows++,
              unwritten.toString(),
              finished ? prefix : null,
              run.now());
      unwritten.setLength(0);
    }
    if (finished && name != null && state.isTimeToPrune(run.now())) {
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
            process,
            process,
            run.now().minus(KEPT));
  }
}
