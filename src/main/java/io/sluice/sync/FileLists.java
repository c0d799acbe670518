package io.sluice.sync;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Finds out which files documents have, and asks Domino only about those that have changed. */
final class FileLists implements AutoCloseable {
  /** Each document takes one call for its list, so a few go side by side. */
  private static final int LISTERS = 4;

  private final Job job;
  private final boolean thorough;
  private final ExecutorService listers =
      Executors.newFixedThreadPool(
          LISTERS,
          task -> {
            Thread thread = new Thread(task, "sluice-lister");
            thread.setDaemon(true);
            return thread;
          });

  /** A thorough one asks even about a document that has not changed. */
  FileLists(Job job, boolean thorough) {
    this.job = job;
    this.thorough = thorough;
  }

  /**
   * What a stored list holds for: one version of the document, and the rules that chose from it.
   */
  String asOf(Candidate candidate) {
    return candidate.document.version()
        + " "
        + Integer.toHexString(job.definition().attachments().toString().hashCode());
  }

  /** Begins to ask. The result waits for the answer, and throws what the call has thrown. */
  Supplier<List<Domino.Attachment>> of(Candidate candidate) {
    Agreement before = Objects.requireNonNullElse(candidate.storedAgreement, Agreement.NONE);
    JsonNode names = candidate.document.item(Document.FILES);
    if (names.isArray() && names.isEmpty()) {
      return List::of;
    }
    if (thorough || !asOf(candidate).equals(before.filesOf())) {
      CompletableFuture<List<Domino.Attachment>> coming =
          CompletableFuture.supplyAsync(() -> job.domino().attachments(candidate.unid()), listers);
      return () -> await(coming);
    }
    Map<String, Domino.Attachment> known = new HashMap<>();
    before
        .files()
        .forEach(
            (key, file) -> {
              String name = key.substring(key.indexOf('/') + 1);
              known.put(name, Domino.Attachment.stamped(name, file.stamp()));
            });
    return () -> List.copyOf(known.values());
  }

  private static List<Domino.Attachment> await(CompletableFuture<List<Domino.Attachment>> coming) {
    try {
      return coming.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    listers.shutdownNow();
  }
}
