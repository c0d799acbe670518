package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.run.pipeline.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads documents by their UNIDs, in bulk calls that are small enough for the server and for
 * memory.
 */
public final class BulkDocumentReader {
  private static final long MAX_BYTES = 8 << 20;
  private static final Pattern UNID = Pattern.compile("(?i)(?<![0-9A-F])[0-9A-F]{32}(?![0-9A-F])");

  private final DominoClient domino;
  private final DeferredFailures failures;
  private int size = 100;

  /**
   * The result of one call.
   *
   * @param missing the UNIDs of documents that are deleted or hidden, which look the same
   * @param denied the UNIDs of documents that the server refuses to show for another reason
   */
  public record Page(List<Document> found, List<String> missing, List<String> denied) {}

  /**
   * A document on which the server fails is in no page. Its failure is deferred to the end of the
   * run.
   */
  public BulkDocumentReader(DominoClient domino, DeferredFailures failures) {
    this.failures = failures;
    this.domino = domino;
  }

  /**
   * Reads at least one of the pending documents, and removes those that it has read from the set.
   */
  public Page next(Set<String> pending) {
    List<String> asked = pending.stream().limit(size).toList();
    try (DocumentReader reply = domino.bulk(asked)) {
      int before = pending.size();
      Page page = read(reply, pending);
      if (pending.size() == before) {
        throw new DominoException(
            "Domino's bulk reply says nothing of the document " + asked.get(0));
      }
      return page;
    } catch (DominoException e) {
      if ((e.status() != 400 && e.status() != 413) || asked.size() == 1) {
        throw e;
      }
      size = asked.size() / 2;
      return next(pending);
    }
  }

  /**
   * Like {@link #next}, but reads a document again by itself if the bulk reply lacks its revision,
   * which a merge needs.
   */
  private Page nextWithRevisions(Set<String> pending) {
    Page bulk = next(pending);
    Page page = new Page(new ArrayList<>(), bulk.missing(), bulk.denied());
    for (Document document : bulk.found()) {
      try {
        (document.revision() == null ? domino.find(document.unid()) : Optional.of(document))
            .ifPresentOrElse(page.found()::add, () -> page.missing().add(document.unid()));
      } catch (DominoException e) {
        failures.defer(e);
      }
    }
    return page;
  }

  /**
   * Reads the documents of each chunk of UNIDs, with their revisions. It asks for the next UNIDs
   * only when all before them are read.
   *
   * @param records makes a chunk of each page
   */
  public <R> Source<R> pagesOf(Source<String> unids, Function<Page, List<R>> records) {
    Set<String> pending = new LinkedHashSet<>();
    Source<Page> pages =
        () -> {
          if (pending.isEmpty()) {
            pending.addAll(unids.next());
          }
          return pending.isEmpty() ? List.of() : List.of(nextWithRevisions(pending));
        };
    return pages.map(one -> records.apply(one.get(0)));
  }

  private Page read(DocumentReader reply, Set<String> pending) {
    Page page = new Page(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Set<String> answered = new HashSet<>();
    ReplyElement element;
    while (reply.position() < MAX_BYTES && (element = reply.next()) != null) {
      Document document = element.document();
      String unid = document == null ? subjectOf(element.error()) : document.unid();
      if (!pending.contains(unid) || !answered.add(unid)) {
        continue;
      }
      if (document != null) {
        page.found().add(document);
        failures.succeeded();
      } else if (failureOf(element.error()).isMissingDocument()) {
        page.missing().add(unid);
      } else if (failureOf(element.error()).mayConcernOneDocument()) {
        failures.defer(failureOf(element.error()).about(unid));
      } else {
        page.denied().add(unid);
      }
    }
    pending.removeAll(answered);
    return page;
  }

  /** The UNID that an error is about. Any other error means that the reply is incomplete. */
  private static String subjectOf(ObjectNode error) {
    Matcher unid =
        UNID.matcher(
            error.path("unid") + " " + error.path("details") + " " + error.path("message"));
    DominoException failure = failureOf(error);
    if (!unid.find()
        || !(failure.isMissingDocument()
            || failure.isRefusal()
            || failure.mayConcernOneDocument())) {
      throw failure;
    }
    return unid.group().toUpperCase(Locale.ROOT);
  }

  private static DominoException failureOf(ObjectNode error) {
    return DominoException.ofElement("POST /bulk/unid", error);
  }
}
