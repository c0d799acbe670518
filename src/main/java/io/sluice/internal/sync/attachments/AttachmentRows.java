package io.sluice.internal.sync.attachments;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.Digests;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoHttp;
import io.sluice.internal.sync.domino.SpoolFile;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.RowEdit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the rows of a document's files, for which it fetches and converts what has changed. */
final class AttachmentRows {
  private static final int NAME = 1;
  private static final int VARIANT = 2;
  private static final int POSITION = 3;
  private static final int SIZE = 4;
  private static final int TIME = 5;

  private final AttachmentDownloader downloads;
  private final int mostMegapixels;

  AttachmentRows(AttachmentDownloader downloads, int mostMegapixels) {
    this.downloads = downloads;
    this.mostMegapixels = mostMegapixels;
  }

  /**
   * The edits of one table. A broken file becomes an error of the candidate.
   *
   * @param known gets what is to be remembered of each file
   */
  List<RowEdit> edits(
      MergedDocument candidate,
      AttachmentTable rule,
      List<DominoClient.Attachment> listed,
      List<@Nullable Object[]> stored,
      Map<String, Agreement.KnownFile> known) {
    Map<String, List<@Nullable Object[]>> rows = new HashMap<>();
    stored.forEach(
        row -> rows.computeIfAbsent(String.valueOf(row[NAME]), any -> new ArrayList<>()).add(row));
    List<RowEdit> edits = new ArrayList<>();
    long position = 0;
    for (DominoClient.Attachment file : inOrder(rule, listed, candidate.document)) {
      Wanted wanted =
          new Wanted(
              candidate,
              rule,
              file,
              ++position,
              Objects.requireNonNullElse(rows.remove(file.name()), List.of()));
      try {
        known.put(wanted.key(), update(wanted, edits));
      } catch (BadValueException e) {
        candidate.errors.add(
            new RecordError(
                SyncErrorCodes.BAD_ATTACHMENT,
                rule.table().text(),
                Excerpt.of(file.name()) + ": " + e.getMessage()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    rows.values().forEach(gone -> gone.forEach(row -> edits.add(new RowEdit.Delete(row))));
    return edits;
  }

  /** Those that the item names come first, and the others by name. */
  private static List<DominoClient.Attachment> inOrder(
      AttachmentTable rule, List<DominoClient.Attachment> listed, Document document) {
    JsonNode item =
        rule.orderBy() == null ? MissingNode.getInstance() : document.item(rule.orderBy());
    Map<String, Integer> ranks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    (item.isArray() ? item : List.of(item))
        .forEach(name -> ranks.putIfAbsent(name.asText("").strip(), ranks.size()));
    Set<String> seen = new HashSet<>();
    return listed.stream()
        .filter(file -> rule.match().matches(file.name()) && seen.add(file.name()))
        .sorted(
            Comparator.<DominoClient.Attachment>comparingInt(
                    file -> ranks.getOrDefault(file.name(), Integer.MAX_VALUE))
                .thenComparing(DominoClient.Attachment::name))
        .toList();
  }

  /** One file for one table, with the rows that it has there. */
  private record Wanted(
      MergedDocument candidate,
      AttachmentTable rule,
      DominoClient.Attachment file,
      long position,
      List<@Nullable Object[]> rows) {
    String key() {
      return rule.table() + "/" + file.name();
    }

    Map<String, Integer> variants() {
      return ImageVariants.isImage(file.name()) ? rule.variants() : Map.of();
    }

    /** What is known of the file, if all of it is stored as it should be. */
    Optional<Agreement.KnownFile> stored() {
      Set<String> names = new HashSet<>(variants().keySet());
      names.add(AttachmentTable.ORIGINAL);
      boolean whole =
          rows.stream()
              .map(row -> String.valueOf(row[VARIANT]))
              .collect(Collectors.toSet())
              .equals(names);
      return Optional.ofNullable(candidate.storedAgreement)
          .map(agreement -> agreement.files().get(key()))
          .filter(
              known -> whole && hasListedSize() && known.variants().equals(variants().toString()));
    }

    private boolean hasListedSize() {
      return file.size() == null
          || rows.stream()
              .filter(row -> AttachmentTable.ORIGINAL.equals(row[VARIANT]))
              .allMatch(row -> RowIdentity.same(row[SIZE], file.size()));
    }

    boolean isUnchangedSince(Agreement.KnownFile known) {
      return file.stamp() != null
          ? file.stamp().equals(known.stamp())
          : String.valueOf(requireNonNull(candidate.storedAgreement).filesOf())
              .startsWith(candidate.document.version() + " ");
    }
  }

  private Agreement.KnownFile update(Wanted wanted, List<RowEdit> edits)
      throws IOException, BadValueException {
    Agreement.KnownFile before = wanted.stored().orElse(null);
    if (before != null && wanted.isUnchangedSince(before)) {
      move(wanted, null, edits);
      return before;
    }
    MessageDigest digest = Digests.start();
    SpoolFile.Slice original = downloads.fetch(wanted.candidate().unid(), wanted.file(), digest);
    Agreement.KnownFile now =
        new Agreement.KnownFile(
            wanted.file().stamp(),
            HexFormat.of().formatHex(digest.digest()),
            wanted.variants().toString());
    if (before != null && before.digest().equals(now.digest())) {
      move(wanted, utc(wanted.file().time()), edits);
      return now;
    }
    Map<String, SpoolFile.Slice> contents =
        new LinkedHashMap<>(Map.of(AttachmentTable.ORIGINAL, original));
    if (!wanted.variants().isEmpty()) {
      contents.putAll(ImageVariants.variants(original, wanted.variants(), mostMegapixels));
    }
    Document document = wanted.candidate().document;
    LocalDateTime time =
        utc(
            Optional.ofNullable(wanted.file().time())
                .or(() -> DominoHttp.timeIn(document.modified()))
                .orElse(null));
    wanted.rows().forEach(row -> edits.add(new RowEdit.Delete(row)));
    contents.forEach(
        (variant, content) ->
            edits.add(
                new RowEdit.Insert(
                    new @Nullable Object[] {
                      document.unid(),
                      wanted.file().name(),
                      variant,
                      wanted.position(),
                      content.length(),
                      time,
                      content
                    })));
    return now;
  }

  private static @Nullable LocalDateTime utc(@Nullable Instant time) {
    return time == null
        ? null
        : LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
  }

  private static void move(Wanted wanted, @Nullable LocalDateTime time, List<RowEdit> edits) {
    for (@Nullable Object[] row : wanted.rows()) {
      @Nullable Object[] moved = row.clone();
      moved[POSITION] = wanted.position();
      moved[TIME] = time == null ? row[TIME] : time;
      RowEdit.between(row, moved).ifPresent(edits::add);
    }
  }
}
