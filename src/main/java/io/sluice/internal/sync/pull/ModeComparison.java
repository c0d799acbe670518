package io.sluice.internal.sync.pull;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoFailures;
import io.sluice.internal.sync.domino.DominoHttp;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.DocumentMerger;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.tables.MainRow;
import java.time.Instant;
import java.util.Arrays;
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
 * An item that a mode leaves out looks like an empty one, so some documents of a query are read in
 * both modes. Few documents may have an item, so a sample alone does not do.
 */
final class ModeComparison {
  private static final int SAMPLE = 20;

  private final Job job;
  private final BulkDocumentReader rereading;
  private final @Nullable Instant readThrough;

  /** Whether every document of the query is new or changed. */
  private final boolean bringsOnlyNews;

  /** The items that the query has not shown so far, and that its mode is not known to have. */
  private final Set<String> unseen;

  /** The items that other reads have not shown so far. */
  private final Set<String> unread;

  private boolean sampled;
  private boolean thin;

  /**
   * @param readThrough up to when earlier runs have seen all changes, if that is known
   */
  ModeComparison(Job job, boolean incremental, @Nullable Instant readThrough) {
    this.job = job;
    this.readThrough = readThrough;
    // A document that only the probe fails on is no reason to fail the run.
    rereading = new BulkDocumentReader(job.domino(), new DominoFailures(job.domino()));
    bringsOnlyNews = incremental || job.tables().main().isEmpty();
    unseen = new HashSet<>(job.definition().items());
    unread = new HashSet<>(unseen);
    unseen.removeIf(job.form()::queriesShow);
  }

  /**
   * The UNIDs of those that the query may have given in part. Fails the run if other reads lack
   * items, since nothing can replace those.
   */
  Set<String> doubtfulOf(List<MergedDocument> chunk) {
    Set<String> doubtful = new LinkedHashSet<>();
    boolean hasTwoModes = job.definition().server().mode() == null;
    if (hasTwoModes && !sampled && !thin) {
      report(new TreeSet<>(job.form().itemsNotQueried()), Set.of());
    }
    if (hasTwoModes && !thin) {
      Map<String, Document> probes = new LinkedHashMap<>();
      for (MergedDocument candidate :
          chunk.subList(0, sampled ? 0 : Math.min(SAMPLE, chunk.size()))) {
        probes.put(candidate.unid(), candidate.document);
      }
      sampled = true;
      addWitnesses(chunk, probes);
      for (MergedDocument candidate : suspectsOf(chunk)) {
        probes.put(candidate.unid(), candidate.document);
        doubtful.add(candidate.unid());
      }
      doubtful.removeAll(compare(probes));
    }
    if (thin) {
      chunk.forEach(candidate -> doubtful.add(candidate.unid()));
    }
    return doubtful;
  }

  /** One document for each item that is here, and has yet to be found in the other mode. */
  private void addWitnesses(List<MergedDocument> chunk, Map<String, Document> probes) {
    for (String item : unread) {
      chunk.stream()
          .map(candidate -> candidate.document)
          .filter(document -> document.items().has(item))
          .findFirst()
          .ifPresent(
              witness -> {
                unseen.remove(item);
                probes.put(witness.unid(), witness);
              });
    }
  }

  /** Those that may have an unseen item: any that has changed, and any whose rows say so. */
  private List<MergedDocument> suspectsOf(List<MergedDocument> chunk) {
    if (unseen.isEmpty()) {
      return List.of();
    }
    List<MergedDocument> whole =
        chunk.stream().filter(candidate -> !candidate.document.tooLarge()).toList();
    if (bringsOnlyNews) {
      return whole;
    }
    Map<String, MainRow> rows =
        job.tables().rowsOf(whole.stream().map(MergedDocument::unid).toList());
    Set<MergedDocument> suspects = new LinkedHashSet<>(losing(whole, rows, unseen));
    whole.stream()
        .filter(candidate -> !rows.containsKey(candidate.unid()) || isKnownChanged(candidate))
        .forEach(suspects::add);
    return List.copyOf(suspects);
  }

  private boolean isKnownChanged(MergedDocument candidate) {
    Instant start = readThrough;
    return start != null
        && secondOf(candidate.document).filter(at -> at >= start.getEpochSecond()).isPresent();
  }

  /** Those whose rows would lose a value, if some items were taken for absent. */
  Set<MergedDocument> losing(
      List<MergedDocument> chunk, Map<String, MainRow> rows, Set<String> items) {
    Set<MergedDocument> losing = new LinkedHashSet<>(losingInMain(chunk, rows, items));
    for (int child = 0; child < job.definition().children().size(); child++) {
      losing.addAll(losingInChild(chunk, child, items));
    }
    return losing;
  }

  private List<MergedDocument> losingInMain(
      List<MergedDocument> chunk, Map<String, MainRow> rows, Set<String> items) {
    SyncMapping plan = job.plan();
    int[] positions =
        Arrays.stream(plan.delivered())
            .filter(i -> items.contains(plan.field(i).source().item()))
            .toArray();
    if (positions.length == 0) {
      return List.of();
    }
    // What an absent item reads as, which is null unless its column has a default.
    @Nullable Object[] absent = plan.read(Map.of()).values();
    return chunk.stream()
        .filter(
            candidate -> {
              MainRow row = rows.get(candidate.unid());
              return row != null
                  && Arrays.stream(positions)
                      .anyMatch(i -> !RowIdentity.same(row.value(i), absent[i]));
            })
        .toList();
  }

  private List<MergedDocument> losingInChild(
      List<MergedDocument> chunk, int child, Set<String> items) {
    if (job.definition().children().get(child).rows().stream()
        .flatMap(List::stream)
        .noneMatch(source -> items.contains(source.item()))) {
      return List.of();
    }
    Map<String, List<@Nullable Object[]>> stored =
        job.tables().parts().get(child).rowsOf(chunk.stream().map(MergedDocument::unid).toList());
    return chunk.stream()
        .filter(
            candidate ->
                !DocumentMerger.editsOf(
                        stored.getOrDefault(candidate.unid(), List.of()),
                        candidate.mapped.children().get(child))
                    .isEmpty())
        .toList();
  }

  /** Returns the UNIDs of those that could be compared. */
  private Set<String> compare(Map<String, Document> queried) {
    Set<String> compared = new HashSet<>();
    Set<String> notQueried = new TreeSet<>();
    Set<String> notRead = new TreeSet<>();
    List<String> items = job.definition().items();
    Set<String> open = new LinkedHashSet<>(queried.keySet());
    while (!open.isEmpty() && notQueried.isEmpty()) {
      job.pulse();
      for (Document read : rereading.next(open).found()) {
        Document listed = requireNonNull(queried.get(read.unid()));
        if (areComparable(listed, read)) {
          compared.add(read.unid());
          unread.removeIf(read.items()::has);
          items.stream().filter(item -> showsLess(listed, read, item)).forEach(notQueried::add);
          items.stream().filter(item -> showsLess(read, listed, item)).forEach(notRead::add);
        }
      }
    }
    report(notQueried, notRead);
    return compared;
  }

  /** A mode that declares an item as single yields only its first value. */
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
    thin = !notQueried.isEmpty();
    if (thin) {
      job.run()
          .warn(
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
    return DominoHttp.timeIn(document.modified()).map(Instant::getEpochSecond);
  }
}
