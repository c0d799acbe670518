package io.sluice.internal.sync.pull;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.DeferredFailures;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.FormSchema;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.tables.MainRow;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the query's mode shows the same items as other reads, by reading some documents
 * in both. An item that a mode leaves out looks like an empty one.
 *
 * <p>Few documents may have an item, so a sample is not enough. While the query has not shown an
 * item, every document that may have it is read twice.
 */
final class ModeComparison {
  private static final int SAMPLE = 20;

  private final Run run;
  private final SyncDefinition definition;
  private final FormSchema form;
  private final BulkDocumentReader reader;
  private final ValueLossCheck losses;
  private final boolean allAreChanged;
  private final @Nullable Instant readThrough;

  /** The items that the query has not shown so far, and that its mode is not known to have. */
  private final Set<String> unseenInQuery;

  /** The items that other reads have not shown so far. */
  private final Set<String> unseenInReads;

  private boolean sampled;
  private boolean queryLacksItems;

  /**
   * Prepares the comparison for one query.
   *
   * @param allAreChanged whether every document of the query is new or changed
   * @param readThrough up to when earlier runs have seen all changes, if that is known
   */
  ModeComparison(
      Run run,
      SyncDefinition definition,
      DominoClient domino,
      ValueLossCheck losses,
      boolean allAreChanged,
      @Nullable Instant readThrough) {
    this.run = run;
    this.definition = definition;
    this.losses = losses;
    this.allAreChanged = allAreChanged;
    this.readThrough = readThrough;
    form = domino.form();
    // The failures are not the run's: a document that fails only here is no reason to fail that.
    reader = new BulkDocumentReader(domino, new DeferredFailures());
    unseenInQuery = new HashSet<>(definition.items());
    unseenInReads = new HashSet<>(unseenInQuery);
    unseenInQuery.removeIf(form::queriesShow);
  }

  /**
   * The UNIDs of the documents that the query may have given only in part. Fails the run if the
   * other reads lack items, since nothing can replace those.
   */
  Set<String> incompleteAmong(List<MappedDocument> chunk) {
    Set<String> incomplete = new LinkedHashSet<>();
    boolean hasTwoModes = definition.server().mode() == null;
    if (hasTwoModes && !sampled && !queryLacksItems) {
      report(new TreeSet<>(form.itemsNotQueried()), Set.of());
    }
    if (hasTwoModes && !queryLacksItems) {
      Map<String, Document> probes = new LinkedHashMap<>();
      for (MappedDocument document :
          chunk.subList(0, sampled ? 0 : Math.min(SAMPLE, chunk.size()))) {
        probes.put(document.unid(), document.document());
      }
      sampled = true;
      addOneForEachItem(chunk, probes);
      for (MappedDocument document : mayHaveUnseenItems(chunk)) {
        probes.put(document.unid(), document.document());
        incomplete.add(document.unid());
      }
      incomplete.removeAll(compare(probes));
    }
    if (queryLacksItems) {
      chunk.forEach(document -> incomplete.add(document.unid()));
    }
    return incomplete;
  }

  /**
   * Adds one document for each item that the query shows, and that other reads have not shown yet.
   */
  private void addOneForEachItem(List<MappedDocument> chunk, Map<String, Document> probes) {
    for (String item : unseenInReads) {
      chunk.stream()
          .map(MappedDocument::document)
          .filter(document -> document.items().has(item))
          .findFirst()
          .ifPresent(
              example -> {
                unseenInQuery.remove(item);
                probes.put(example.unid(), example);
              });
    }
  }

  /**
   * The documents that are new or changed, and those whose rows have a value from an unseen item.
   */
  private List<MappedDocument> mayHaveUnseenItems(List<MappedDocument> chunk) {
    if (unseenInQuery.isEmpty()) {
      return List.of();
    }
    List<MappedDocument> whole =
        chunk.stream().filter(document -> !document.document().tooLarge()).toList();
    if (allAreChanged) {
      return whole;
    }
    Map<String, MainRow> rows = losses.rowsOf(whole);
    Set<MappedDocument> found = new LinkedHashSet<>(losses.losing(whole, rows, unseenInQuery));
    whole.stream()
        .filter(
            document -> !rows.containsKey(document.unid()) || isKnownChanged(document.document()))
        .forEach(found::add);
    return List.copyOf(found);
  }

  private boolean isKnownChanged(Document document) {
    Instant start = readThrough;
    return start != null
        && secondOf(document).filter(at -> at >= start.getEpochSecond()).isPresent();
  }

  /** Reads documents again, and returns the UNIDs of those that could be compared. */
  private Set<String> compare(Map<String, Document> queried) {
    Set<String> compared = new HashSet<>();
    Set<String> notQueried = new TreeSet<>();
    Set<String> notRead = new TreeSet<>();
    List<String> items = definition.items();
    Set<String> pending = new LinkedHashSet<>(queried.keySet());
    while (!pending.isEmpty() && notQueried.isEmpty()) {
      run.giveUpIfStopping();
      for (Document read : reader.next(pending).found()) {
        Document listed = requireNonNull(queried.get(read.unid()));
        if (areComparable(listed, read)) {
          compared.add(read.unid());
          unseenInReads.removeIf(read.items()::has);
          items.stream().filter(item -> showsLess(listed, read, item)).forEach(notQueried::add);
          items.stream().filter(item -> showsLess(read, listed, item)).forEach(notRead::add);
        }
      }
    }
    report(notQueried, notRead);
    return compared;
  }

  /**
   * Whether one reading lacks an item that the other has, or has only the first value of its list.
   */
  private static boolean showsLess(Document one, Document other, String item) {
    JsonNode whole = other.item(item);
    return one.items().has(item)
        ? whole.isArray() && whole.size() > 1 && !one.item(item).isArray()
        : other.items().has(item);
  }

  private void report(Set<String> notQueried, Set<String> notRead) {
    if (!notRead.isEmpty()) {
      throw RunException.failed(
          "the mode default lacks %s, which would look empty. Add that to the mode, or set domino.mode."
              .formatted(String.join(", ", notRead)));
    }
    queryLacksItems = !notQueried.isEmpty();
    if (queryLacksItems) {
      run.warn(
          "the mode dql lacks "
              + String.join(", ", notQueried)
              + ", so every document is read twice");
    }
  }

  private static boolean areComparable(Document listed, Document read) {
    boolean same =
        read.revision() != null
            ? read.revision().equals(listed.revision())
            : secondOf(read).equals(secondOf(listed));
    return same && !listed.tooLarge() && !read.tooLarge();
  }

  private static Optional<Long> secondOf(Document document) {
    return document.modifiedAt().map(Instant::getEpochSecond);
  }
}
