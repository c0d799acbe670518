package io.sluice.internal.sync.push;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.tables.SyncTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Seeks the document that a row without a UNID has already, so that it gets no second one. */
final class ExistingDocumentFinder {
  private static final int PAGE = 100;

  private final Job job;
  private final SyncMapping plan;
  private final ScratchFile scratch;

  /**
   * The UNIDs of rows by key, since each of many new rows with one key would read all the others.
   */
  private final ScratchFile.Texts paired;

  /** The UNIDs of the documents in the quarantine, by key. */
  private ScratchFile.@Nullable Texts held;

  ExistingDocumentFinder(Job job, ScratchFile scratch) {
    this.job = job;
    this.scratch = scratch;
    paired = scratch.newMap();
    plan = job.plan();
  }

  Optional<String> withOrigin(String origin) {
    return first(job.form().documentsWithOrigin(origin), any -> true);
  }

  /**
   * No query finds all that reads as a key, such as "017" as 17, so what is known here comes first.
   * Only a query finds a document that has never been in the selection.
   */
  Optional<String> withKeyOf(Row row) {
    String key = plan.keyOf(row.values());
    if (key == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(paired.get(key))
        .or(() -> paired(row, key))
        .or(() -> Optional.ofNullable(held().get(key)))
        .or(() -> first(queryFor(row), document -> mayHaveKey(document, key)));
  }

  /** The document of a deactivated row may be gone, or have another key by now. */
  private Optional<String> paired(Row row, String key) {
    SyncTable main = job.tables().main();
    return job
        .tables()
        .mainRows(main.rowsLike(Collections.singletonList(row.values()), plan.key()))
        .stream()
        .filter(other -> other.unid() != null)
        .filter(other -> other.isActive() || hasKey(requireNonNull(other.unid()), key))
        .map(other -> requireNonNull(other.unid()))
        .findFirst()
        .map(unid -> remember(key, unid));
  }

  private String remember(String key, String unid) {
    paired.put(key, unid);
    return unid;
  }

  private boolean hasKey(String unid, String key) {
    return Document.isUnid(unid)
        && job.domino().find(unid).filter(document -> mayHaveKey(document, key)).isPresent();
  }

  private boolean mayHaveKey(Document document, String key) {
    return document.tooLarge()
        || key.equals(plan.keyOf(new MappedDocument(plan, document).row().values()));
  }

  private ScratchFile.Texts held() {
    if (held == null) {
      held = scratch.newMap();
      ScratchFile.Texts slots = scratch.newMap();
      new QuarantineReader(job.session(), job.run().process()).forEachLiveSlot(slots::add);
      while (!slots.isEmpty()) {
        List<String> page = new ArrayList<>();
        while (page.size() < PAGE && !slots.isEmpty()) {
          page.add(requireNonNull(slots.poll()));
        }
        noteKeys(page, held);
      }
    }
    return held;
  }

  private void noteKeys(List<String> slots, ScratchFile.Texts unids) {
    job.liveIn(slots).values().stream()
        .filter(HeldDocument::isDocument)
        .map(HeldDocument::of)
        .forEach(
            content ->
                Optional.ofNullable(plan.keyOf(plan.read(content.cells()).values()))
                    .ifPresent(key -> unids.put(key, content.note().unid())));
  }

  private Dql queryFor(Row row) {
    Dql query = job.form().documents();
    for (int position : plan.key()) {
      String item = plan.field(position).source().item();
      query =
          item == null
              ? query
              : query.withEitherType(
                  job.form().fieldOf(item), requireNonNull(row.values()[position]));
    }
    return query;
  }

  /** A query ignores the case of letters, and matches any value of a list. */
  private Optional<String> first(Dql query, Predicate<Document> wanted) {
    try (DocumentReader reply = job.domino().unids(query)) {
      for (Document hit = reply.nextDocument(); hit != null; hit = reply.nextDocument()) {
        String unid = hit.unid();
        Document document =
            job.domino()
                .find(unid)
                .orElseThrow(
                    () -> new DominoException("the document " + unid + " went while it was read"));
        if (wanted.test(document)) {
          return Optional.of(unid);
        }
      }
      return Optional.empty();
    }
  }
}
