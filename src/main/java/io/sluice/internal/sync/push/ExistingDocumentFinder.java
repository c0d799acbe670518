package io.sluice.internal.sync.push;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.SyncSlots;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks for a document that a new row already has, so that it does not get a second one. */
final class ExistingDocumentFinder {
  private static final int PAGE = 100;

  private final QuarantineReader quarantine;
  private final SyncTables tables;
  private final DominoClient domino;
  private final SyncMapping mapping;
  private final ScratchFile scratch;

  /**
   * The UNIDs of paired rows by key. Without this, each of many new rows with one key would read
   * all the others.
   */
  private final ScratchFile.Texts paired;

  /** The UNIDs of the documents in the quarantine, by key. */
  private ScratchFile.@Nullable Texts held;

  ExistingDocumentFinder(
      Run run, SyncMapping mapping, SyncTables tables, DominoClient domino, ScratchFile scratch) {
    quarantine = new QuarantineReader(run.session(), run.process());
    this.mapping = mapping;
    this.tables = tables;
    this.domino = domino;
    this.scratch = scratch;
    paired = scratch.newMap();
  }

  Optional<String> withOrigin(String origin) {
    return first(domino.form().documentsWithOrigin(origin), any -> true);
  }

  /**
   * Looks among the rows and the held documents first, since no query finds every value that reads
   * as the key, such as "017" for 17. Only a query finds a document that has never been selected.
   */
  Optional<String> withKeyOf(Row row) {
    String key = mapping.keyOf(row.values());
    if (key == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(paired.get(key))
        .or(() -> paired(row, key))
        .or(() -> Optional.ofNullable(held().get(key)))
        .or(() -> first(queryFor(row), document -> mayHaveKey(document, key)));
  }

  /**
   * The document of a row with the key. That of a deactivated row is checked, since it may be gone
   * or have another key by now.
   */
  private Optional<String> paired(Row row, String key) {

    Optional<String> found =
        tables.rowsWithKeyOf(Collections.singletonList(row.values())).stream()
            .filter(other -> other.unid() != null)
            .filter(other -> other.isActive() || hasKey(requireNonNull(other.unid()), key))
            .map(other -> requireNonNull(other.unid()))
            .findFirst();
    found.ifPresent(unid -> paired.put(key, unid));
    return found;
  }

  private boolean hasKey(String unid, String key) {
    return Document.isUnid(unid)
        && domino.find(unid).filter(document -> mayHaveKey(document, key)).isPresent();
  }

  private boolean mayHaveKey(Document document, String key) {
    return document.tooLarge()
        || key.equals(mapping.keyOf(new MappedDocument(mapping, document).row().values()));
  }

  private ScratchFile.Texts held() {
    if (held == null) {
      held = scratch.newMap();
      ScratchFile.Texts slots = scratch.newMap();
      quarantine.forEachLiveSlot(slots::add);
      while (!slots.isEmpty()) {
        noteKeys(slots.poll(PAGE), held);
      }
    }
    return held;
  }

  private void noteKeys(List<String> slots, ScratchFile.Texts unids) {
    quarantine.liveIn(slots).values().stream()
        .map(records -> records.get(0))
        .filter(SyncSlots::isDocument)
        .map(HeldDocument::of)
        .forEach(
            content ->
                Optional.ofNullable(mapping.keyOf(mapping.read(content.cells()).values()))
                    .ifPresent(key -> unids.put(key, content.metadata().unid())));
  }

  private Dql queryFor(Row row) {
    Dql query = domino.form().documents();
    for (int position : mapping.key()) {
      String item = mapping.field(position).source().item();
      query =
          item == null
              ? query
              : query.withEitherType(
                  domino.form().fieldOf(item), requireNonNull(row.values()[position]));
    }
    return query;
  }

  /**
   * The first document of a query that passes a test. A query alone is not exact: it ignores letter
   * case, and matches any value of a list.
   */
  private Optional<String> first(Dql query, Predicate<Document> wanted) {
    try (DocumentReader reply = domino.unids(query)) {
      for (Document hit = reply.nextDocument(); hit != null; hit = reply.nextDocument()) {
        String unid = hit.unid();
        Document document =
            domino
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
