package io.sluice.sync;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sluice.format.BadValueException;
import io.sluice.format.Cell;
import io.sluice.format.ValueReader;
import io.sluice.format.ValueSpec;
import io.sluice.process.Scalars;
import io.sluice.process.Settings;
import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.RecordError;
import io.sluice.quarantine.Requests;
import io.sluice.rule.Excerpt;
import io.sluice.store.ColumnType;
import io.sluice.store.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fetches and converts the attachments that have changed, outside any transaction. */
final class Attachments implements AutoCloseable {
  /** Each document takes one call for its list, so a few go side by side. */
  private static final int LISTERS = 4;

  private static final int NAME = 1;
  private static final int VARIANT = 2;
  private static final int POSITION = 3;
  private static final int TIME = 5;

  private final Job job;
  private final List<AttachmentRule> rules;
  private final List<Table> tables;
  private final boolean thorough;
  private final int mostBytes;
  private final int mostMegapixels;
  private final ExecutorService listers =
      Executors.newFixedThreadPool(
          LISTERS,
          task -> {
            Thread thread = new Thread(task, "sluice-lister");
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable Spool spool;

  /**
   * The attachments of one document.
   *
   * @param edits for each table
   */
  record Fetched(List<List<Edit>> edits, Map<String, Agreement.KnownFile> known, String asOf) {}

  /** A thorough one asks for the list even of a document that has not changed. */
  Attachments(Job job, boolean thorough) {
    this.job = job;
    this.thorough = thorough;
    rules = job.definition().attachments();
    tables =
        job.tables()
            .parts()
            .subList(job.definition().children().size(), job.tables().parts().size());
    Settings settings = job.plan().settings();
    mostBytes = settings.get("sluice.limits.attachment").map(Scalars::size).orElse(256 << 20);
    mostMegapixels = settings.get("sluice.limits.image").map(Scalars::positive).orElse(100);
  }

  void fetch(List<Candidate> chunk) {
    if (rules.isEmpty()) {
      return;
    }
    chunk.forEach(this::keepKnownErrors);
    List<Candidate> open =
        chunk.stream()
            .filter(
                candidate -> candidate.isOpen() && candidate.selected && candidate.files == null)
            .toList();
    List<String> unids = open.stream().map(Candidate::unid).toList();
    List<Map<String, List<@Nullable Object[]>>> stored =
        tables.stream().map(table -> table.rowsOf(unids)).toList();
    // Operators need not wait for the downloads.
    job.run().checkpoint();
    List<CompletableFuture<List<Domino.Attachment>>> lists = open.stream().map(this::list).toList();
    for (int i = 0; i < open.size(); i++) {
      Candidate candidate = open.get(i);
      List<Domino.Attachment> listed = listOf(candidate, lists.get(i));
      try {
        candidate.files = candidate.isOpen() ? fetch(candidate, listed, stored) : null;
      } catch (DominoException e) {
        blame(candidate, e);
      }
    }
  }

  /** The same document has the same broken file, unless someone asks for another try. */
  private void keepKnownErrors(Candidate candidate) {
    HeldRecord record = candidate.record;
    if (thorough || !candidate.isOpen() || record == null || !record.isHeld()) {
      return;
    }
    if (HeldContent.of(record).note().version().equals(candidate.document.version())
        && !Requests.isOpen(job.session(), record)) {
      SyncErrors.openOf(job.session(), record).stream()
          .filter(error -> error.code().equals(SyncErrors.BAD_ATTACHMENT))
          // A download that has failed has no place, and is tried again.
          .filter(error -> error.place() != null)
          .forEach(candidate.errors::add);
    }
  }

  private String asOf(Candidate candidate) {
    return candidate.document.version() + " " + Integer.toHexString(rules.toString().hashCode());
  }

  private CompletableFuture<List<Domino.Attachment>> list(Candidate candidate) {
    Agreement before = Objects.requireNonNullElse(candidate.storedAgreement, Agreement.NONE);
    JsonNode names = candidate.document.item(Document.FILES);
    if (names.isArray() && names.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    if (thorough || !asOf(candidate).equals(before.filesOf())) {
      return CompletableFuture.supplyAsync(
          () -> job.domino().attachments(candidate.unid()), listers);
    }
    Map<String, Domino.Attachment> known = new HashMap<>();
    before
        .files()
        .forEach(
            (key, file) -> {
              String name = key.substring(key.indexOf('/') + 1);
              known.put(name, new Domino.Attachment(name, null, file.stamp()));
            });
    return CompletableFuture.completedFuture(List.copyOf(known.values()));
  }

  private static List<Domino.Attachment> listOf(
      Candidate candidate, CompletableFuture<List<Domino.Attachment>> coming) {
    try {
      return coming.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof DominoException failure && failure.isMissingDocument()) {
        candidate.fate = Candidate.Fate.OVERTAKEN;
        return List.of();
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** A file that is listed and not there is the document's fault, unless that has just changed. */
  private void blame(Candidate candidate, DominoException failure) {
    if (!failure.isAboutOneFile()) {
      throw failure;
    }
    boolean same =
        job.domino()
            .find(candidate.unid())
            .filter(now -> now.version().equals(candidate.document.version()))
            .isPresent();
    if (same) {
      candidate.errors.add(
          new RecordError(SyncErrors.BAD_ATTACHMENT, null, String.valueOf(failure.getMessage())));
    } else {
      candidate.fate = Candidate.Fate.OVERTAKEN;
    }
  }

  private @Nullable Fetched fetch(
      Candidate candidate,
      List<Domino.Attachment> listed,
      List<Map<String, List<@Nullable Object[]>>> stored) {
    Fetched fetched = new Fetched(new ArrayList<>(), new HashMap<>(), asOf(candidate));
    for (int i = 0; i < rules.size(); i++) {
      AttachmentRule rule = rules.get(i);
      Map<String, List<@Nullable Object[]>> rows = new HashMap<>();
      stored
          .get(i)
          .getOrDefault(candidate.unid(), List.of())
          .forEach(
              row ->
                  rows.computeIfAbsent(String.valueOf(row[NAME]), any -> new ArrayList<>())
                      .add(row));
      List<Edit> edits = new ArrayList<>();
      long position = 0;
      for (Domino.Attachment file : inOrder(rule, listed, candidate.document)) {
        job.run().pulse(job.run().counts().selected(), 0);
        Wanted wanted =
            new Wanted(
                candidate,
                rule,
                file,
                ++position,
                Objects.requireNonNullElse(rows.remove(file.name()), List.of()));
        try {
          fetched.known().put(wanted.key(), update(wanted, edits));
        } catch (BadValueException e) {
          candidate.errors.add(
              new RecordError(
                  SyncErrors.BAD_ATTACHMENT,
                  rule.table().text(),
                  Excerpt.of(file.name()) + ": " + e.getMessage()));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      rows.values().forEach(gone -> gone.forEach(row -> edits.add(new Edit.Delete(row))));
      fetched.edits().add(edits);
    }
    return candidate.errors.isEmpty() ? fetched : null;
  }

  /** Those that the item names come first, and the others by name. */
  private static List<Domino.Attachment> inOrder(
      AttachmentRule rule, List<Domino.Attachment> listed, Document document) {
    JsonNode item =
        rule.orderBy() == null ? MissingNode.getInstance() : document.item(rule.orderBy());
    Map<String, Integer> ranks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    (item.isArray() ? item : List.of(item))
        .forEach(name -> ranks.putIfAbsent(name.asText("").strip(), ranks.size()));
    Set<String> seen = new HashSet<>();
    return listed.stream()
        .filter(file -> rule.match().matches(file.name()) && seen.add(file.name()))
        .sorted(
            Comparator.<Domino.Attachment>comparingInt(
                    file -> ranks.getOrDefault(file.name(), Integer.MAX_VALUE))
                .thenComparing(Domino.Attachment::name))
        .toList();
  }

  /** One file for one table, with the rows that it has there. */
  private record Wanted(
      Candidate candidate,
      AttachmentRule rule,
      Domino.Attachment file,
      long position,
      List<@Nullable Object[]> rows) {
    String key() {
      return rule.table() + "/" + file.name();
    }

    Map<String, Integer> variants() {
      return Images.isImage(file.name()) ? rule.variants() : Map.of();
    }

    /** What is known of the file, if all of it is stored as it should be. */
    Optional<Agreement.KnownFile> stored() {
      Set<String> names = new HashSet<>(variants().keySet());
      names.add(AttachmentRule.ORIGINAL);
      boolean whole =
          rows.stream()
              .map(row -> String.valueOf(row[VARIANT]))
              .collect(Collectors.toSet())
              .equals(names);
      return Optional.ofNullable(candidate.storedAgreement)
          .map(agreement -> agreement.files().get(key()))
          .filter(known -> whole && known.variants().equals(variants().toString()));
    }

    boolean isUnchangedSince(Agreement.KnownFile known) {
      return file.stamp() != null
          ? file.stamp().equals(known.stamp())
          : String.valueOf(requireNonNull(candidate.storedAgreement).filesOf())
              .startsWith(candidate.document.version() + " ");
    }
  }

  private Agreement.KnownFile update(Wanted wanted, List<Edit> edits)
      throws IOException, BadValueException {
    Agreement.KnownFile before = wanted.stored().orElse(null);
    if (before != null && wanted.isUnchangedSince(before)) {
      move(wanted, null, edits);
      return before;
    }
    MessageDigest digest = Digests.start();
    Spool.Slice original = download(wanted, digest);
    Agreement.KnownFile now =
        new Agreement.KnownFile(
            wanted.file().stamp(),
            HexFormat.of().formatHex(digest.digest()),
            wanted.variants().toString());
    if (before != null && before.digest().equals(now.digest())) {
      move(wanted, utc(wanted.file().time()), edits);
      return now;
    }
    Map<String, Spool.Slice> contents =
        new LinkedHashMap<>(Map.of(AttachmentRule.ORIGINAL, original));
    if (!wanted.variants().isEmpty()) {
      contents.putAll(Images.variants(original, wanted.variants(), mostMegapixels));
    }
    Document document = wanted.candidate().document;
    LocalDateTime time =
        utc(
            Optional.ofNullable(wanted.file().time())
                .or(() -> Wire.timeIn(document.modified()))
                .orElse(null));
    wanted.rows().forEach(row -> edits.add(new Edit.Delete(row)));
    contents.forEach(
        (variant, content) ->
            edits.add(
                new Edit.Insert(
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

  private static void move(Wanted wanted, @Nullable LocalDateTime time, List<Edit> edits) {
    for (@Nullable Object[] row : wanted.rows()) {
      @Nullable Object[] moved = row.clone();
      moved[POSITION] = wanted.position();
      moved[TIME] = time == null ? row[TIME] : time;
      Edit.between(row, moved).ifPresent(edits::add);
    }
  }

  private Spool.Slice download(Wanted wanted, MessageDigest digest)
      throws IOException, BadValueException {
    String name = wanted.file().name();
    ValueReader.of(ValueSpec.of(ColumnType.TEXT)).read(Cell.text(name));
    if (name.matches("\\.{0,2}")) {
      throw new BadValueException("no address can have that name");
    }
    spool = spool == null ? new Spool() : spool;
    try (Reply reply = job.domino().download(wanted.candidate().unid(), name, mostBytes)) {
      Spool.Slice content =
          spool.append(new DigestInputStream(reply.open(0), digest), mostBytes + 1L);
      if (content.length() > mostBytes) {
        throw new BadValueException("it is larger than sluice.limits.attachment");
      }
      return content;
    }
  }

  /** Lets go of the files of a chunk that has been written. */
  void discard() {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }

  @Override
  public void close() {
    listers.shutdownNow();
    discard();
  }
}
