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
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of the records that a route has taken from the file of some name, in {@code
 * sluice_taken}. When the file comes again grown, or edited before it was finished, those records
 * are skipped. Thread-safe.
 *
 * <p>Each commit adds a row. The row that finishes the file has its {@link FilePrefix}. A row with
 * neither hashes nor a prefix marks the place where an unfinished run began to add new records.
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

  /** The last record that was taken from this file before, until this run takes a new one. */
  private @Nullable LastRecord last;

  /** The last records of earlier runs after which the file has given new ones. */
  private final List<LastRecord> mayBeCut = new ArrayList<>();

  private boolean hasUnwrittenMark;
  private @Nullable String prefix;
  private boolean outdated;

  /** A record whose hash is the last in its row. */
  private record LastRecord(long row, long hash) {}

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
              prefix = row.getString(2);
              noteRow(text);
              rows++;
            },
            name,
            process);
    try {
      outdated =
          prefix != null
              && (content == null || loadsRepeats || !FilePrefix.matches(prefix, content));
      earlier = outdated ? earlier : hashes.build().sorted().toArray();
      // If no run had finished the file, only its other records can show that this is the same one.
      boolean maybeSameFile = !outdated && (prefix != null || earlier.length > 1);
      last = maybeSameFile ? last : null;
      prefix = content == null ? FilePrefix.UNKNOWN : FilePrefix.of(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void noteRow(String hashes) {
    int end = hashes.length();
    if (end > 0) {
      last = new LastRecord(rows, HexFormat.fromHexDigitsToLong(hashes, end - DIGITS, end));
    }
    if (prefix != null) {
      // The run that finished the file has dealt with them.
      mayBeCut.clear();
    } else if (end == 0 && last != null) {
      mayBeCut.add(last);
    }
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
   * At the end of the file: removes and returns the hashes of the records that were cut off while
   * it was being written. Such a record was the last that a run took, and new ones have come after
   * it. The file no longer has it, but has all the others.
   */
  synchronized List<Long> removeCutRecords() {
    List<LastRecord> missing = mayBeCut.stream().filter(it -> match(it.hash())).toList();
    if (missing.isEmpty() || matched.cardinality() != earlier.length) {
      return List.of();
    }
    String sql =
        "update sluice_taken set hashes = substring(hashes from 1 for char_length(hashes) - %d)%s and n = ?"
            .formatted(DIGITS, OF_FILE);
    missing.forEach(it -> run.session().update(sql, name, process, it.row()));
    return missing.stream().map(LastRecord::hash).toList();
  }

  synchronized void add(long hash) {
    if (last != null) {
      mayBeCut.add(last);
      last = null;
      hasUnwrittenMark = true;
    }
    unwritten.append(HexFormat.of().toHexDigits(hash));
  }

  /** Drops all hashes, for a route that needs every record of a file. */
  synchronized void forget() {
    earlier = new long[0];
    unwritten.setLength(0);
    hasUnwrittenMark = false;
    outdated = true;
  }

  synchronized void write(boolean finished) {
    if (outdated && rows > 0) {
      run.session().update("delete from sluice_taken" + OF_FILE, name, process);
      rows = 0;
    }
    outdated = false;
    if (hasUnwrittenMark && !finished) {
      insert("", null);
      hasUnwrittenMark = false;
    }
    if (!unwritten.isEmpty() || (finished && rows > 0)) {
      insert(unwritten.toString(), finished ? prefix : null);
      unwritten.setLength(0);
    }
    if (finished && name != null && state.isTimeToPrune(run.now())) {
      prune();
    }
  }

  private void insert(String hashes, @Nullable String filePrefix) {
    String sql = "insert into sluice_taken values (?, ?, ?, ?, ?, ?)";
    run.session().update(sql, name, process, rows++, hashes, filePrefix, run.now());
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
