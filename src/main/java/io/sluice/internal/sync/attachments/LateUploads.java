package io.sluice.internal.sync.attachments;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.merge.DependentMerge;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.ValuePair;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The uploads to one document that had no reply and had not arrived when Sluice next looked. Domino
 * may yet carry them out, after the file has been sent again, and then gives the copy another name.
 * They are kept among the agreed values, each as the pair of its digest and its deadline.
 */
final class LateUploads {
  /** After that, a file with the same content is taken for one that a person has attached. */
  private static final Duration LONGEST_DELAY = Duration.ofDays(1);

  private record Upload(String name, String digest, Instant deadline) {}

  private final String table;
  private final Instant now;
  private final List<Upload> uploads = new ArrayList<>();

  /**
   * Finds them in the last agreement.
   *
   * @param inDomino the digests of the document's files, by name
   * @param now by the server's clock
   */
  LateUploads(String table, Agreement base, Map<String, String> inDomino, Instant now) {
    this.table = table;
    this.now = now;
    String noted = DependentLinks.ofUpload(table, "");
    base.values()
        .forEach(
            (link, pair) -> {
              if (link.startsWith(noted)) {
                String name = link.substring(noted.length(), link.lastIndexOf('='));
                Instant deadline = Instant.parse(requireNonNull(pair.sql()));
                uploads.add(new Upload(name, requireNonNull(pair.domino()), deadline));
              }
            });
    String file = DependentLinks.ofFile(table, "");
    base.sent()
        .forEach(
            (link, pair) -> {
              if (link.startsWith(file) && pair.sql() != null) {
                String name = link.substring(file.length());
                if (!pair.sql().equals(inDomino.get(name))) {
                  uploads.add(new Upload(name, pair.sql(), now.plus(LONGEST_DELAY)));
                }
              }
            });
  }

  /** The names under which a file of this content and time may have been sent. */
  List<String> namesOf(String digest, Instant attached) {
    return uploads.stream()
        .filter(upload -> upload.digest().equals(digest) && attached.isBefore(upload.deadline()))
        .map(Upload::name)
        .toList();
  }

  /** The names of those that had been given up on by that time. */
  List<String> namesAwaitedAt(Instant time) {
    return uploads.stream()
        .filter(upload -> !time.isBefore(upload.deadline().minus(LONGEST_DELAY)))
        .map(Upload::name)
        .toList();
  }

  /** Passes those that may still arrive on to the next agreement. */
  void keepIn(DependentMerge merge) {
    for (Upload upload : uploads) {
      if (now.isBefore(upload.deadline())) {
        merge.agree(
            DependentLinks.ofUpload(table, upload.name() + "=" + upload.digest()),
            new ValuePair(upload.digest(), upload.deadline().toString()));
      }
    }
  }
}
