package io.sluice.internal.sync.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.SyncProcess;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.write.DocumentCount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that could not go to Domino, as records in the quarantine. Each run tries them again.
 */
public final class HeldWrites {
  private static final String PREFIX = "o";

  private final Job job;
  private Set<String> live = Set.of();

  /**
   * What is to go to Domino.
   *
   * @param name the document's UNID, or the origin of a new row
   */
  record Parcel(String name, String rowKey, Map<String, Cell> cells) {
    Parcel only(List<@Nullable String> columns) {
      Map<String, Cell> some = new LinkedHashMap<>(cells);
      some.keySet().retainAll(columns);
      return new Parcel(name, rowKey, some);
    }

    String content() {
      return new HeldDocument(cells, new HeldDocument.Note(name, "", false, List.of(), List.of()))
          .encode();
    }
  }

  HeldWrites(Job job) {
    this.job = job;
  }

  public static boolean isOne(HeldRecord record) {
    return String.valueOf(record.holding().slot()).startsWith(PREFIX);
  }

  /** Looks up at once which of the coming names have a record. */
  void expect(List<String> names) {
    live = job.liveIn(names.stream().map(PREFIX::concat).toList()).keySet();
  }

  private Optional<HeldRecord> recordOf(String name) {
    if (!live.contains(PREFIX + name)) {
      return Optional.empty();
    }
    return Optional.ofNullable(job.liveIn(List.of(PREFIX + name)).get(PREFIX + name));
  }

  /** Whether just these values were discarded, or were ignored by Domino and nobody has retried. */
  boolean isInVain(Parcel parcel) {
    return recordOf(parcel.name())
        .filter(record -> record.holding().content().equals(parcel.content()))
        .filter(
            record ->
                !record.isHeld()
                    || (wasIgnored(record) && !RetryRequests.isOpen(job.session(), record)))
        .isPresent();
  }

  /** A refusal of the whole request names no column. */
  private boolean wasIgnored(HeldRecord record) {
    return SyncErrors.openOf(job.session(), record).stream()
        .anyMatch(
            error ->
                error.code().equals(SyncErrorCodes.REFUSED_BY_DOMINO) && error.place() != null);
  }

  DocumentCount hold(Parcel parcel, List<RecordError> errors) {
    job.run().lock();
    QuarantineWriter ledger = job.ledger();
    String content = parcel.content();
    Optional<HeldRecord> before = recordOf(parcel.name());
    boolean again = before.filter(record -> record.holding().content().equals(content)).isPresent();
    if (again) {
      HeldRecord record = before.orElseThrow();
      ledger.recheck(record.id(), errors);
      if (RetryRequests.isOpen(job.session(), record)) {
        RetryRequests.answer(job.session(), record.id());
      }
    } else {
      before.ifPresent(record -> ledger.displace(record.id()));
      ObjectNode payload = StrictJson.object();
      parcel.cells().forEach((column, cell) -> payload.put(column, cell.text()));
      ledger.hold(
          new RecordData(
              PREFIX + parcel.name(),
              parcel.rowKey(),
              SyncProcess.TO_DOMINO,
              null,
              payload.toString(),
              content,
              null,
              null,
              null),
          errors);
    }
    ledger.write(job.session());
    return again && !job.run().isForChosenRecords() ? DocumentCount.SKIPPED : DocumentCount.HELD;
  }

  /** Ends the record of a name, if it has one. Tells whether that has released it. */
  boolean end(String name, boolean sent) {
    if (!live.contains(PREFIX + name)) {
      return false;
    }
    job.run().lock();
    Optional<HeldRecord> record = recordOf(name);
    boolean releases = sent && record.filter(HeldRecord::isHeld).isPresent();
    QuarantineWriter ledger = job.ledger();
    record.map(HeldRecord::id).ifPresent(releases ? ledger::release : ledger::displace);
    ledger.write(job.session());
    return releases;
  }

  /**
   * Puts the held rows back into the change table, and ends the records of new rows that are gone.
   */
  void requeue() {
    HeldPages pages = new HeldPages(job.session(), job.run().process(), 500);
    for (List<HeldRecord> page = pages.next(); !page.isEmpty(); page = pages.next()) {
      List<String> names =
          page.stream()
              .filter(HeldWrites::isOne)
              .map(record -> HeldDocument.of(record).note().unid())
              .toList();
      job.changes().add(names.stream().filter(Document::isUnid).toList(), false);
      List<String> origins = names.stream().filter(name -> !Document.isUnid(name)).toList();
      Set<String> waiting =
          job.definition().back().creates() ? job.tables().newRowsOf(origins).keySet() : Set.of();
      expect(origins);
      origins.stream()
          .filter(origin -> !waiting.contains(origin))
          .forEach(origin -> end(origin, false));
      job.run().checkpoint();
    }
  }
}
