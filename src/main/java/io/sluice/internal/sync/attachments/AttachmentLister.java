package io.sluice.internal.sync.attachments;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.Agreement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds out which files documents have, and asks Domino only about those that have changed. */
final class AttachmentLister {
  private final Job job;
  private final boolean thorough;

  /** A thorough one asks even about a document that has not changed. */
  AttachmentLister(Job job, boolean thorough) {
    this.job = job;
    this.thorough = thorough;
  }

  /**
   * What a stored list holds for: one version of the document, and the rules that chose from it.
   */
  String asOf(MergedDocument candidate) {
    return candidate.document.version()
        + " "
        + Integer.toHexString(job.definition().attachments().toString().hashCode());
  }

  /** Thread-safe. */
  List<DominoClient.Attachment> of(MergedDocument candidate) {
    Agreement before = Objects.requireNonNullElse(candidate.storedAgreement, Agreement.NONE);
    JsonNode names = candidate.document.item(Document.FILES);
    if (names.isArray() && names.isEmpty()) {
      return List.of();
    }
    if (thorough || !asOf(candidate).equals(before.filesOf())) {
      return job.domino().attachments(candidate.unid());
    }
    Map<String, DominoClient.Attachment> known = new HashMap<>();
    before
        .files()
        .forEach(
            (key, file) -> {
              String name = key.substring(key.indexOf('/') + 1);
              known.put(name, DominoClient.Attachment.stamped(name, file.stamp()));
            });
    return List.copyOf(known.values());
  }
}
