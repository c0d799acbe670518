package io.sluice.internal.sync.pull;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.tables.MainRow;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * An item that every mode lacks, or has under an external name that the server does not tell, looks
 * empty in all documents. A query's condition sees the items themselves, and so reveals it.
 */
final class HiddenItemCheck {
  /** With these too a server refuses a condition or a document, which then reveals nothing. */
  private static final Set<Integer> REFUSALS = Set.of(403, 500, 501);

  /** A server that finds a document by this does not take the condition as it is meant. */
  private static final String NO_ITEM = "SluiceNoSuchItem";

  private final Job job;
  private final Dql window;
  private final boolean reconciles;
  private final ModeComparison probe;

  /** The mapped items that no document has shown so far. */
  private final Set<String> unshown;

  HiddenItemCheck(Job job, Dql window, boolean reconciles, ModeComparison probe) {
    this.job = job;
    this.window = window;
    this.reconciles = reconciles;
    this.probe = probe;
    unshown = new LinkedHashSet<>(job.definition().items());
    unshown.removeIf(item -> item.startsWith("$"));
  }

  /** Asks once in a run: in a reconciliation, or else before a row loses a value. */
  void requireNone(List<MergedDocument> chunk) {
    unshown.removeIf(
        item -> chunk.stream().anyMatch(candidate -> candidate.document.items().has(item)));
    if (unshown.isEmpty() || !(reconciles || wouldLose(chunk))) {
      return;
    }
    Optional<Document> witness = witnessOf(unshown);
    while (witness.isPresent() && unshown.removeIf(witness.get().items()::has)) {
      witness = witnessOf(unshown);
    }
    List<String> hidden =
        witness.isEmpty() ? List.of() : unshown.stream().filter(this::isHidden).toList();
    if (!hidden.isEmpty() && witnessOf(Set.of(NO_ITEM)).isEmpty()) {
      throw RunException.failed(
          "documents have %s, but the mode %s does not show that, so it would look empty. Add it to the mode. If it has an external name there, give that as \"item\"."
              .formatted(String.join(", ", hidden), job.definition().server().readMode()));
    }
    unshown.clear();
  }

  private boolean wouldLose(List<MergedDocument> chunk) {
    Map<String, MainRow> rows =
        job.tables().rowsOf(chunk.stream().map(MergedDocument::unid).toList());
    List<MergedDocument> known =
        chunk.stream().filter(candidate -> rows.containsKey(candidate.unid())).toList();
    return !probe.losing(known, rows, unshown).isEmpty();
  }

  private boolean isHidden(String item) {
    return witnessOf(Set.of(item)).filter(document -> !document.items().has(item)).isPresent();
  }

  /** A document that has one of the items, as a read shows it. */
  private Optional<Document> witnessOf(Set<String> items) {
    if (items.isEmpty()) {
      return Optional.empty();
    }
    try {
      return job.domino()
          .any(window.havingAny(items.stream().map(job.form()::fieldOf).toList()))
          .flatMap(
              found ->
                  job.domino()
                      .find(found.unid())
                      .filter(
                          read ->
                              !read.tooLarge()
                                  && Objects.equals(read.revision(), found.revision())));
    } catch (DominoException e) {
      if (e.isRefusal() || REFUSALS.contains(e.status())) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
