package io.sluice.internal.sync.attachments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.Digests;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.AttachedFile;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.SpoolFile;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.Fingerprints;
import io.sluice.internal.sync.tables.RowEdit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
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

/**
 * Works out the attachment rows of one document, for which it downloads and converts the files that
 * have changed.
 */
final class AttachmentRows {
  private static final int NAME = 1;
  private static final int VARIANT = 2;
  private static final int POSITION = 3;
  private static final int SIZE = 4;
  private static final int TIME = 5;
  private static final int CONTENT = 6;

  private final Document document;
  private final Agreement agreement;
  private final AttachmentDownloader downloader;
  private final int maxMegapixels;
  private final Map<String, Agreement.KnownFile> known = new HashMap<>();
  private final List<RecordError> errors = new ArrayList<>();

  /** The rows as the edits leave them, without their content. */
  private final List<@Nullable Object[]> result = new ArrayList<>();

  /** The agreement says which files were stored before. */
  AttachmentRows(
      Document document, Agreement agreement, AttachmentDownloader downloader, int maxMegapixels) {
    this.document = document;
    this.agreement = agreement;
    this.downloader = downloader;
    this.maxMegapixels = maxMegapixels;
  }

  /** What is to be remembered of each file, for all tables so far. */
  Map<String, Agreement.KnownFile> known() {
    return known;
  }

  /** The hash of the rows as the edits leave them, for all tables so far. */
  long rowsHash() {
    return Fingerprints.ofRows(result);
  }

  /** An error for each broken file, for all tables so far. */
  List<RecordError> errors() {
    return errors;
  }

  /** The edits that bring the document's stored rows in one table up to date. */
  List<RowEdit> edits(
      AttachmentTable rule, List<AttachedFile> listed, List<@Nullable Object[]> stored) {
    Map<String, List<@Nullable Object[]>> rows = new HashMap<>();
    stored.forEach(
        row -> rows.computeIfAbsent(String.valueOf(row[NAME]), any -> new ArrayList<>()).add(row));
    List<RowEdit> edits = new ArrayList<>();
    long position = 0;
    for (AttachedFile file : inOrder(rule, listed)) {
      TableFile wanted =
          new TableFile(
              rule,
              file,
              ++position,
              Objects.requireNonNullElse(rows.remove(file.name()), List.of()));
      try {
        known.put(wanted.key(), update(wanted, edits));
      } catch (BadValueException e) {
        errors.add(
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

  /**
   * The files that belong into a table: first those that its {@code orderBy} item lists, then the
   * others by name.
   */
  private List<AttachedFile> inOrder(AttachmentTable rule, List<AttachedFile> listed) {
    JsonNode item =
        rule.orderBy() == null ? MissingNode.getInstance() : document.item(rule.orderBy());
    Map<String, Integer> ranks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    (item.isArray() ? item : List.of(item))
        .forEach(name -> ranks.putIfAbsent(name.asText("").strip(), ranks.size()));
    Set<String> seen = new HashSet<>();
    return listed.stream()
        .filter(file -> rule.match().matches(file.name()) && seen.add(file.name()))
        .sorted(
            Comparator.<AttachedFile>comparingInt(
                    file -> ranks.getOrDefault(file.name(), Integer.MAX_VALUE))
                .thenComparing(AttachedFile::name))
        .toList();
  }

  /** One file for one table, with the rows that it has there. */
  private record TableFile(
      AttachmentTable rule, AttachedFile file, long position, List<@Nullable Object[]> rows) {
    String key() {
      return rule.table() + "/" + file.name();
    }

    Map<String, Integer> variants() {
      return ImageVariants.isImage(file.name()) ? rule.variants() : Map.of();
    }

    /** What is known of the file, if all its variants are stored as they should be. */
    Optional<Agreement.KnownFile> storedIn(Agreement agreement) {
      Set<String> names = new HashSet<>(variants().keySet());
      names.add(AttachmentTable.ORIGINAL);
      boolean whole =
          rows.stream()
              .map(row -> String.valueOf(row[VARIANT]))
              .collect(Collectors.toSet())
              .equals(names);
      return Optional.ofNullable(agreement.files().get(key()))
          .filter(
              known -> whole && hasListedSize() && known.variants().equals(variants().toString()));
    }

    private boolean hasListedSize() {
      return file.size() == null
          || rows.stream()
              .filter(row -> AttachmentTable.ORIGINAL.equals(row[VARIANT]))
              .allMatch(row -> RowIdentity.same(row[SIZE], file.size()));
    }
  }

  /** Without a stamp, a file counts as unchanged only while its document does. */
  private boolean isUnchanged(AttachedFile file, Agreement.KnownFile before) {
    return file.stamp() != null
        ? file.stamp().equals(before.stamp())
        : String.valueOf(agreement.filesOf()).startsWith(document.version() + " ");
  }

  private Agreement.KnownFile update(TableFile wanted, List<RowEdit> edits)
      throws IOException, BadValueException {
    Agreement.KnownFile before = wanted.storedIn(agreement).orElse(null);
    if (before != null && isUnchanged(wanted.file(), before)) {
      updateMetadata(wanted, null, edits);
      return before;
    }
    MessageDigest digest = Digests.start();
    SpoolFile.Slice original = downloader.fetch(document.unid(), wanted.file(), digest);
    Agreement.KnownFile now =
        new Agreement.KnownFile(
            wanted.file().stamp(),
            HexFormat.of().formatHex(digest.digest()),
            wanted.variants().toString());
    if (before != null && before.digest().equals(now.digest())) {
      updateMetadata(wanted, utc(wanted.file().time()), edits);
      return now;
    }
    Map<String, SpoolFile.Slice> contents =
        new LinkedHashMap<>(Map.of(AttachmentTable.ORIGINAL, original));
    if (!wanted.variants().isEmpty()) {
      contents.putAll(ImageVariants.variants(original, wanted.variants(), maxMegapixels));
    }

    LocalDateTime time =
        utc(Optional.ofNullable(wanted.file().time()).or(document::modifiedAt).orElse(null));
    wanted.rows().forEach(row -> edits.add(new RowEdit.Delete(row)));
    contents.forEach(
        (variant, content) -> {
          @Nullable Object[] row = {
            document.unid(),
            wanted.file().name(),
            variant,
            wanted.position(),
            content.length(),
            time,
            content
          };
          edits.add(new RowEdit.Insert(row));
          result.add(Arrays.copyOf(row, CONTENT));
        });
    return now;
  }

  private static @Nullable LocalDateTime utc(@Nullable Instant time) {
    return time == null
        ? null
        : LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
  }

  private void updateMetadata(TableFile wanted, @Nullable LocalDateTime time, List<RowEdit> edits) {
    for (@Nullable Object[] row : wanted.rows()) {
      @Nullable Object[] moved = row.clone();
      moved[POSITION] = wanted.position();
      moved[TIME] = time == null ? row[TIME] : time;
      RowEdit.between(row, moved).ifPresent(edits::add);
      result.add(moved);
    }
  }
}
