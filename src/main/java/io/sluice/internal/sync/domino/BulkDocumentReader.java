package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads documents by their UNIDs, in bulk calls of a size that the server and the memory take. */
public final class BulkDocumentReader {
  private static final long MOST_BYTES = 8 << 20;
  private static final Pattern UNID = Pattern.compile("(?i)(?<![0-9A-F])[0-9A-F]{32}(?![0-9A-F])");

  private final DominoClient domino;
  private final DominoFailures outage;
  private int size = 100;

  /**
   * What one call has found out.
   *
   * @param missing deleted or hidden, which look the same
   * @param denied those that the server will not show, and does not call missing
   */
  public record Answers(List<Document> found, List<String> missing, List<String> denied) {}

  /** A document that the server fails on is in no answer, and is left to the outage. */
  public BulkDocumentReader(DominoClient domino, DominoFailures outage) {
    this.outage = outage;
    this.domino = domino;
  }

  /** Takes at least one UNID out of the open ones, and answers for those that it takes. */
  public Answers next(Set<String> open) {
    List<String> asked = open.stream().limit(size).toList();
    try (DocumentReader reply = domino.bulk(asked)) {
      int before = open.size();
      Answers answers = read(reply, open);
      if (open.size() == before) {
        throw new DominoException(
            "Domino's bulk reply says nothing of the document " + asked.get(0));
      }
      return answers;
    } catch (DominoException e) {
      if ((e.status() != 400 && e.status() != 413) || asked.size() == 1) {
        throw e;
      }
      size = asked.size() / 2;
      return next(open);
    }
  }

  /**
   * Like {@link #next}, for documents that are to be merged. Some bulk replies have no revisions.
   */
  public Answers nextWithRevisions(Set<String> open) {
    Answers bulk = next(open);
    Answers answers = new Answers(new ArrayList<>(), bulk.missing(), bulk.denied());
    for (Document document : bulk.found()) {
      try {
        (document.revision() == null ? domino.find(document.unid()) : Optional.of(document))
            .ifPresentOrElse(answers.found()::add, () -> answers.missing().add(document.unid()));
      } catch (DominoException e) {
        outage.postpone(e);
      }
    }
    return answers;
  }

  private Answers read(DocumentReader reply, Set<String> open) {
    Answers answers = new Answers(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Set<String> answered = new HashSet<>();
    DocumentReader.Element element;
    while (reply.position() < MOST_BYTES && (element = reply.next()) != null) {
      Document document = element.document();
      String unid = document == null ? subjectOf(element.error()) : document.unid();
      if (!open.contains(unid) || !answered.add(unid)) {
        continue;
      }
      if (document != null) {
        answers.found().add(document);
        outage.succeeded();
      } else if (failureOf(element.error()).isMissingDocument()) {
        answers.missing().add(unid);
      } else if (failureOf(element.error()).mayConcernOneDocument()) {
        outage.postpone(failureOf(element.error()).about(unid));
      } else {
        answers.denied().add(unid);
      }
    }
    open.removeAll(answered);
    return answers;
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
