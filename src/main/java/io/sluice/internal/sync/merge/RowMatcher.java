package io.sluice.internal.sync.merge;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.pull.DocumentRowRemover;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the row of each document: by its UNID, else by its origin, else by its key. */
public final class RowMatcher {
  private final Job job;
  private final SyncMapping plan;
  private final Map<String, String> origins = new HashMap<>();

  private final FirstSyncFilter newcomers;

  public RowMatcher(Job job, boolean sends) {
    this.job = job;
    newcomers = new FirstSyncFilter(job, sends);
    plan = job.plan();
  }

  /**
   * Asks for the documents of creates that got no reply, since a query need not show their origin.
   */
  public void seekCreated() {
    if (!job.tables().hasOrigins()) {
      return;
    }
    List<String> attempts = job.agreements().attemptsOf(job.tables().main());
    if (!job.definition().back().creates()) {
      if (!attempts.isEmpty() && plan.key().length == 0) {
        throw RunException.failed(
            "%d rows may have documents already, which would become second rows. Set \"create: true\" for one more run, or delete the row with the sluice_origin %s and its like."
                .formatted(attempts.size(), attempts.get(0)));
      }
      return;
    }
    for (String origin : attempts) {
      try (DocumentReader reply = job.domino().unids(job.form().documentsWithOrigin(origin))) {
        Optional.ofNullable(reply.nextDocument())
            .ifPresent(document -> origins.put(document.unid(), origin));
      }
    }
  }

  /** The UNIDs of which something may be stored. */
  List<String> knownAmong(List<MergedDocument> chunk) {
    newcomers.beginChunk();
    return chunk.stream().filter(it -> !newcomers.isNew(it)).map(MergedDocument::unid).toList();
  }

  void pair(List<MergedDocument> chunk, List<String> unids) {
    Map<String, MainRow> rows = job.tables().rowsOf(unids);
    Map<String, Agreement> agreements = job.agreements().of(unids);
    for (MergedDocument candidate : chunk) {
      candidate.stored = rows.get(candidate.unid());
      candidate.storedAgreement = agreements.get(candidate.unid());
      candidate.base = candidate.storedAgreement;
      candidate.selected = candidate.listed != null ? candidate.listed : wasSelected(candidate);
    }
    if (job.definition().back().creates()) {
      byOrigin(chunk);
    }
    byKey(chunk);
    if (job.definition().back().deletes()) {
      noteDeletions(chunk);
    }
  }

  private static boolean wasSelected(MergedDocument candidate) {
    if (candidate.record != null && candidate.record.isHeld()) {
      return HeldDocument.of(candidate.record).note().selected();
    }
    return candidate.base != null
        ? candidate.base.active()
        : candidate.stored != null && candidate.stored.isActive();
  }

  /** These were created for rows, and the reply was lost. */
  private void byOrigin(List<MergedDocument> chunk) {
    Map<String, MergedDocument> marked = new HashMap<>();
    for (MergedDocument candidate : chunk) {
      String origin = originOf(candidate);
      if (candidate.stored == null && candidate.base == null && !origin.isEmpty()) {
        marked.putIfAbsent(origin, candidate);
      }
    }
    Map<String, Agreement> attempts = job.agreements().of(List.copyOf(marked.keySet()));
    Map<String, MainRow> rows = job.tables().newRowsOf(attempts.keySet());
    attempts.forEach(
        (origin, attempt) -> {
          MergedDocument candidate = requireNonNull(marked.get(origin));
          candidate.created = true;
          candidate.stored = rows.get(origin);
          candidate.base = candidate.stored == null ? attempt.withoutRow(null) : attempt;
        });
  }

  /** The origin in a document, or an empty text. Anyone may have written into that item. */
  public String originOf(MergedDocument candidate) {
    JsonNode item = candidate.document.item(job.definition().back().originItem());
    String origin = (item.isArray() ? item.path(0) : item).asText("");
    return !origin.isEmpty() && origin.matches("[0-9a-f-]{36}")
        ? origin
        : origins.getOrDefault(candidate.unid(), "");
  }

  private void byKey(List<MergedDocument> chunk) {
    Map<String, List<MergedDocument>> seeking = new LinkedHashMap<>();
    List<@Nullable Object[]> patterns = new ArrayList<>();
    for (MergedDocument candidate : chunk) {
      String key = plan.keyOf(candidate.domino().values());
      if (key != null && !holds(candidate.stored, key)) {
        if (!seeking.containsKey(key) && !newcomers.isNewKey(key)) {
          patterns.add(candidate.domino().values());
        }
        seeking.computeIfAbsent(key, any -> new ArrayList<>()).add(candidate);
      }
    }
    Map<@Nullable String, List<MainRow>> holders = new HashMap<>();
    for (MainRow row : job.tables().mainRows(job.tables().main().rowsLike(patterns, plan.key()))) {
      holders.computeIfAbsent(plan.keyOf(row.values()), any -> new ArrayList<>()).add(row);
    }
    Set<String> present = chunk.stream().map(MergedDocument::unid).collect(Collectors.toSet());
    seeking.forEach(
        (key, candidates) -> {
          List<MainRow> rows = holders.getOrDefault(key, List.of());
          if (rows.isEmpty()) {
            return;
          }
          candidates.forEach(candidate -> candidate.keyHolders = rows);
          candidates.stream()
              .filter(candidate -> candidate.stored == null)
              .min(
                  Comparator.comparing(
                      candidate ->
                          !candidate.mapped.errors().isEmpty() || !candidate.domino().isSound()))
              .ifPresent(candidate -> adopt(candidate, rows, present));
        });
  }

  private boolean holds(@Nullable MainRow row, String key) {
    return row != null && row.isActive() && key.equals(plan.keyOf(row.values()));
  }

  /** A row is free if it has no document, or one that is gone or has left the selection. */
  private void adopt(MergedDocument candidate, List<MainRow> rows, Set<String> present) {
    List<MainRow> unpaired = rows.stream().filter(row -> row.unid() == null).toList();
    if (unpaired.size() > 1) {
      candidate.errors.add(duplicate(candidate, "is that of " + unpaired.size() + " rows"));
    } else if (unpaired.size() == 1) {
      candidate.stored = unpaired.get(0);
    } else if (candidate.selected
        && rows.size() == 1
        && !rows.get(0).isActive()
        && !present.contains(rows.get(0).unid())) {
      succeed(candidate, rows.get(0));
    }
  }

  /**
   * What the row has from its former document gives way. What it has from SQL was meant for that
   * document, and so is met as at first sight, once it has been sent there.
   */
  private void succeed(MergedDocument candidate, MainRow row) {
    String former = requireNonNull(row.unid());
    Agreement agreed = job.agreements().of(List.of(former)).getOrDefault(former, Agreement.NONE);
    if (row.hasUnsentEdit(plan, agreed)
        && !DocumentRowRemover.wasKept(agreed)
        && !job.changes().among(List.of(former)).isEmpty()) {
      candidate.errors.add(
          duplicate(
              candidate, "is that of a row whose edit has yet to reach the document " + former));
      return;
    }
    Set<String> fromSql =
        IntStream.range(0, plan.width())
            .filter(
                i ->
                    plan.field(i).owner() == SyncColumn.Owner.SQL
                        || agreed.isEdited(plan.field(i), row.value(i)))
            .mapToObj(i -> plan.field(i).link())
            .collect(Collectors.toSet());
    candidate.stored = row;
    candidate.base = agreed.without(fromSql::contains);
  }

  /** A row that is merely missing, as after a truncation, comes back. */
  private void noteDeletions(List<MergedDocument> chunk) {
    List<MergedDocument> rowless =
        chunk.stream()
            .filter(candidate -> candidate.stored == null && candidate.base != null)
            .toList();
    Map<String, Boolean> logged =
        job.changes().among(rowless.stream().map(MergedDocument::unid).toList());
    for (MergedDocument candidate : rowless) {
      candidate.rowDeleted =
          requireNonNull(candidate.base).rowDeleted()
              || logged.getOrDefault(candidate.unid(), false);
    }
  }

  /** Fails each document that would take a key which another keeps or takes first. */
  void failDuplicates(List<MergedDocument> chunk) {
    if (plan.key().length == 0) {
      return;
    }
    Map<@Nullable String, MergedDocument> byUnid = new HashMap<>();
    for (MergedDocument candidate : chunk) {
      byUnid.put(candidate.unid(), candidate);
      if (candidate.isOpen() && sendsKey(candidate)) {
        candidate.keyHolders =
            job.tables()
                .mainRows(
                    job.tables()
                        .main()
                        .rowsLike(
                            Collections.singletonList(candidate.merge().row().values()),
                            plan.key()));
      }
    }
    // One that fails keeps its old key, which another may have counted on.
    for (boolean failed = true; failed; ) {
      failed = false;
      Map<String, String> claims = new HashMap<>();
      for (MergedDocument candidate : chunk) {
        String rival =
            candidate.isOpen() && candidate.selected ? rivalOf(candidate, byUnid, claims) : null;
        if (rival != null) {
          candidate.errors.add(duplicate(candidate, "is that of " + rival));
          failed = true;
        }
      }
    }
  }

  /** Who else has the key that a document or its row is about to take. */
  private @Nullable String rivalOf(
      MergedDocument candidate,
      Map<@Nullable String, MergedDocument> byUnid,
      Map<String, String> claims) {
    String key = plan.keyOf(candidate.merge().row().values());
    if (key == null
        || (holds(candidate.stored, key) && !candidate.takesRowOver() && !sendsKey(candidate))) {
      return null;
    }
    for (MainRow row : candidate.keyHolders) {
      MergedDocument other = byUnid.get(row.unid());
      boolean leaves =
          other != null && other.isOpen() && !key.equals(plan.keyOf(other.merge().row().values()));
      if (holds(row, key) && !leaves && !isOwn(row, candidate)) {
        return row.unid() == null ? "another row" : "the document " + row.unid();
      }
    }
    return claims.putIfAbsent(key, "the document " + candidate.unid());
  }

  private static boolean isOwn(MainRow row, MergedDocument candidate) {
    return candidate.stored != null && Objects.equals(row.unid(), candidate.stored.unid());
  }

  private boolean sendsKey(MergedDocument candidate) {
    List<Integer> outgoing = candidate.merge().outgoing();
    return !outgoing.isEmpty() && Arrays.stream(plan.key()).anyMatch(outgoing::contains);
  }

  private RecordError duplicate(MergedDocument candidate, String reason) {
    return SyncErrors.duplicate(
        job.definition().key(), plan.rowKey(candidate.domino().values(), ""), reason);
  }
}
