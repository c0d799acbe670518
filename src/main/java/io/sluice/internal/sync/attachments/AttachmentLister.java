package io.sluice.internal.sync.attachments;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.sync.domino.AttachedFile;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.state.Agreement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds out which files a document has. It asks Domino only if the document has changed since its
 * files were listed. Thread-safe.
 *
 * @param rulesHash the signature of the attachment tables
 * @param full whether it asks Domino about every document
 */
record AttachmentLister(DominoClient domino, String rulesHash, boolean full) {

  /**
   * What a stored list is valid for: one version of the document, and the rules that chose from its
   * files.
   */
  String listVersion(Document document) {
    return document.version() + " " + rulesHash;
  }

  List<AttachedFile> list(Document document, Agreement before) {
    JsonNode names = document.item(Document.FILES);
    if (names.isArray() && names.isEmpty()) {
      return List.of();
    }
    if (full || !listVersion(document).equals(before.filesOf())) {
      return domino.attachments(document.unid());
    }
    Map<String, AttachedFile> known = new HashMap<>();
    before
        .files()
        .forEach(
            (key, file) -> {
              String name = key.substring(key.indexOf('/') + 1);
              known.put(name, AttachedFile.stamped(name, file.stamp()));
            });
    return List.copyOf(known.values());
  }
}
