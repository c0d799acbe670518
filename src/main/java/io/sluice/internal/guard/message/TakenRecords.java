package io.sluice.internal.guard.message;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.guard.snapshot.BodyCopy;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of the records that a route has taken from the file of some name, in {@code
 * sluice_taken}. When the file comes again grown, or edited before it was finished, those records
 * are skipped. Thread-safe.
 *
 * <p>Each commit adds a row. The row that finishes the file has its {@link FilePrefix}. The last
 * record of a split ends its row, and is noted there, since the file may have been cut off within
 * it.
 */
final class TakenRecords {
  private static final Duration KEPT = Duration.ofDays(90);
  private static final String OF_FILE = " where name_digest = ? and process = ?";
  private static final int DIGITS = 16;

  private final ConsumerRun run;
  private final String process;
  private final @Nullable String name;
  private final RouteState state;
  private final List<Row> unwritten = new ArrayList<>();
  private final BitSet matched = new BitSet();

  /** Sorted, with one entry for each time that a record was taken. */
  private long[] earlier = {};

  private long rows;

  /** The last record that each split had in an earlier version of this file. */
  private final Map<Long, LastRecord> lastRecords = new HashMap<>();

  private final List<LastRecord> removed = new ArrayList<>();
  private FilePrefix prefix = FilePrefix.UNKNOWN;
  private boolean outdated;

  /** The prefix of the other file with this name, if that may yet grow. */
  private @Nullable String replaced;

  /**
   * What is remembered of one record.
   *
   * @param lastStem the prefix of its file, if it is the last record of its split
   */
  record Entry(long number, long hash, @Nullable String lastStem) {}

  /**
   * A record whose hash is the last in that row.
   *
   * @param inserts the text of its {@link RecordInserts}, if deleting those would undo it
   */
  record LastRecord(long row, Entry entry, boolean passed, @Nullable String inserts) {}

  /** A row that has yet to be inserted. */
  private static final class Row {
    final StringBuilder hashes = new StringBuilder();
    @Nullable Entry last;
    boolean lastPassed;
    @Nullable String lastInserts;
  }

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
   * @param watched whether an earlier file comes back if it grows
   */
  synchronized void read(
      @Nullable IOSupplier<InputStream> content, boolean loadsRepeats, boolean watched) {
    if (name == null) {
      return;
    }
    LongStream.Builder hashes = LongStream.builder();
    List<Optional<String>> stems =
        run.session()
            .list(
                "select * from sluice_taken" + OF_FILE + " order by n",
                row -> readRow(row, hashes),
                name,
                process);
    rows = stems.size();
    String stem = stems.isEmpty() ? null : stems.get(stems.size() - 1).orElse(null);
    try {
      outdated =
          stem != null && (content == null || loadsRepeats || !FilePrefix.matches(stem, content));
      replaced = outdated && watched && !loadsRepeats ? stem : null;
      earlier = outdated ? earlier : hashes.build().sorted().toArray();
      dropOtherLastRecords(stem, content);
      prefix = content == null ? FilePrefix.UNKNOWN : FilePrefix.of(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void dropOtherLastRecords(
      @Nullable String stem, @Nullable IOSupplier<InputStream> content) throws IOException {
    for (LastRecord last : List.copyOf(lastRecords.values())) {
      String itsStem = Objects.requireNonNull(last.entry().lastStem());
      if (outdated
          || content == null
          || !(itsStem.equals(stem) || FilePrefix.matches(itsStem, content))) {
        lastRecords.values().remove(last);
      }
    }
  }

  /** Returns the prefix of the file, if the row has finished it. */
  private Optional<String> readRow(ResultSet row, LongStream.Builder hashes) throws SQLException {
    String text = row.getString("hashes");
    long hash = 0;
    for (int at = 0; at < text.length(); at += DIGITS) {
      hash = HexFormat.fromHexDigitsToLong(text, at, at + DIGITS);
      hashes.add(hash);
    }
    Long number = SqlValues.longOrNull(row, "last_record");
    if (number != null) {
      Entry entry = new Entry(number, hash, row.getString("last_stem"));
      lastRecords.put(
          MessagePart.splitOf(number),
          new LastRecord(
              row.getLong("n"),
              entry,
              row.getBoolean("last_passed"),
              row.getString("last_inserts")));
    }
    return Optional.ofNullable(row.getString("stem"));
  }

  /** In place of {@link #read}, to add records to a file that is not at hand. */
  synchronized void readOnlyEnd() {
    rows = run.session().number("select count(*) from sluice_taken" + OF_FILE, name, process);
  }

  /** Null if nothing is stored, or if the body is a stream that would have to be read. */
  @Nullable Entry entryOf(MessagePart part, BodyCopy body) {
    if (name == null) {
      return null;
    }
    String stem = part.isLast() ? prefix.text() : null;
    return body.ifInMemory()
        .map(it -> new Entry(part.number(), hashOf(part.top().name(), it), stem))
        .orElse(null);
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
   * The cut-off record whose place a new one has, if any. That was the last of a file which this
   * one begins with, and it has not come again. It is forgotten with the next write.
   */
  synchronized @Nullable LastRecord removeCutRecord(Entry record) {
    LastRecord last = lastRecords.get(MessagePart.splitOf(record.number()));
    if (last == null || last.entry().number() != record.number() || !match(last.entry().hash())) {
      return null;
    }
    removed.add(last);
    return last;
  }

  /**
   * Whether a record may pass although it is cut off. At the end of a line or a document it is
   * whole.
   */
  synchronized boolean mayPassCut(@Nullable Entry record) {
    return record != null && record.lastStem() != null && prefix.endsWithinLine();
  }

  synchronized void add(Entry record, boolean passed, @Nullable String inserts) {
    if (unwritten.isEmpty() || unwritten.get(unwritten.size() - 1).last != null) {
      unwritten.add(new Row());
    }
    Row row = unwritten.get(unwritten.size() - 1);
    row.hashes.append(HexFormat.of().toHexDigits(record.hash()));
    if (passed ? mayPassCut(record) : record.lastStem() != null) {
      row.last = record;
      row.lastPassed = passed;
      row.lastInserts = inserts;
    }
  }

  /** Drops all hashes, for a route that needs every record of a file. */
  synchronized void forget() {
    earlier = new long[0];
    unwritten.clear();
    outdated = true;
  }

  synchronized void write(boolean finished) {
    if (replaced != null) {
      ReplacedFiles.putAside(run.session(), process, Objects.requireNonNull(name), replaced);
      replaced = null;
      rows = 0;
    } else if (outdated && rows > 0) {
      run.session().update("delete from sluice_taken" + OF_FILE, name, process);
      rows = 0;
    }
    outdated = false;
    removed.forEach(this::delete);
    removed.clear();
    if (finished && rows > 0 && unwritten.isEmpty()) {
      unwritten.add(new Row());
    }
    for (int i = 0; i < unwritten.size(); i++) {
      insert(unwritten.get(i), finished && i == unwritten.size() - 1);
    }
    unwritten.clear();
    if (finished && name != null && state.isTimeToPrune(run.now())) {
      prune();
    }
  }

  private void delete(LastRecord cut) {
    String sql =
        "update sluice_taken set last_record = null, last_inserts = null, hashes = substring(hashes from 1 for char_length(hashes) - %d)%s and n = ?";
    run.session().update(sql.formatted(DIGITS, OF_FILE), name, process, cut.row());
  }

  private void insert(Row row, boolean finishes) {
    Entry last = row.last;
    run.session()
        .update(
            "insert into sluice_taken values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            name,
            process,
            rows++,
            row.hashes.toString(),
            finishes ? prefix.text() : null,
            run.now(),
            last == null ? null : last.number(),
            last == null ? null : last.lastStem(),
            row.lastPassed,
            row.lastInserts);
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
