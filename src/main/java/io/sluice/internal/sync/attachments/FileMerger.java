package io.sluice.internal.sync.attachments;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.support.Digests;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.domino.AttachedFile;
import io.sluice.internal.sync.held.FieldConflict;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.merge.DependentMerge;
import io.sluice.internal.sync.merge.DependentWrite;
import io.sluice.internal.sync.merge.MatchedDocument;
import io.sluice.internal.sync.merge.MergeDecision;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.ValuePair;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The three-way merge of one document's files in a table that goes back to Domino. Files are paired
 * by name, and compared by digest.
 */
final class FileMerger {
  /** Stands for the digest of an original whose content is null. */
  private static final String NO_CONTENT = "no content";

  private final MatchedDocument document;
  private final AttachmentTable rule;
  private final int index;
  private final String table;
  private final Agreement base;
  private final DependentMerge merge;
  private final Map<String, List<@Nullable Object[]>> stored;
  private final Map<String, String> inSql = new HashMap<>();
  private final Map<String, String> inDomino = new HashMap<>();
  private final Map<String, AttachedFile> listed = new LinkedHashMap<>();

  /** Reads the stored files that may have changed. Only this uses the database. */
  FileMerger(
      MatchedDocument document,
      AttachmentTable rule,
      int index,
      SyncTable source,
      DependentMerge merge,
      boolean full) {
    this.document = document;
    this.rule = rule;
    this.index = index;
    this.merge = merge;
    table = rule.table().text();
    base = document.base();
    stored = AttachmentRows.byName(document.dependents().rowsIn(table));
    String key = document.dependents().waitingUnder().getOrDefault(table, document.unid());
    boolean isAsAgreed = !full && !document.isEditedIn(table) && !document.startsAnew();
    stored.forEach(
        (name, rows) -> {
          ValuePair agreed = base.values().get(linkOf(name));
          if (AttachmentRows.originalAmong(rows).isPresent()) {
            inSql.put(
                name,
                isAsAgreed && agreed != null && agreed.sql() != null
                    ? agreed.sql()
                    : source.readOriginal(key, name, Digests::of).orElse(NO_CONTENT));
          }
        });
  }

  private String linkOf(String name) {
    return DependentLinks.ofFile(table, name);
  }

  /**
   * Notes what is to be sent, and returns the edits of the table's rows.
   *
   * @param unmatched those of the files that belong into no table
   */
  List<RowEdit> merge(
      AttachmentRows rows, List<AttachedFile> files, List<AttachedFile> unmatched, Instant now) {
    for (AttachedFile file : rows.inOrder(rule, files)) {
      listed.put(file.name(), file);
      rows.digestOf(rule, file).ifPresent(digest -> inDomino.put(file.name(), digest));
    }
    if (inDomino.size() < listed.size()) {
      return List.of();
    }
    LateUploads late =
        new LateUploads(table, document.startsAnew() ? Agreement.NONE : base, inDomino, now);
    unmatched.forEach(file -> listIfLateUpload(file, rows, late, now));
    Set<String> names = new LinkedHashSet<>(listed.keySet());
    names.addAll(new TreeSet<>(stored.keySet()));
    Map<String, MergeDecision> decisions = new HashMap<>();
    names.forEach(name -> decisions.put(name, decide(name, isLateUpload(name, late, now))));
    late.keepIn(merge);
    merge.agree(DependentLinks.ofFileList(table), ValuePair.EMPTY);
    List<String> staying =
        names.stream()
            .filter(
                name ->
                    (decisions.get(name) == MergeDecision.TAKE ? inDomino : inSql)
                        .containsKey(name))
            .toList();
    List<String> order = new AttachmentOrder(document, rule, merge).merge(staying, stored);
    if (!document.selected()) {
      return List.of();
    }
    List<RowEdit> edits = new ArrayList<>();
    Map<String, List<@Nullable Object[]>> rest = new HashMap<>(stored);
    long position = 0;
    for (String name : order) {
      List<@Nullable Object[]> own = Objects.requireNonNullElse(rest.remove(name), List.of());
      AttachedFile file = listed.get(name);
      position++;
      if (file != null
          && (decisions.get(name) == MergeDecision.TAKE
              || decisions.get(name) == MergeDecision.KEEP)) {
        rows.take(new AttachmentRows.TableFile(rule, file, position, own, inSql.get(name)), edits);
      } else {
        move(own, position, edits);
      }
    }
    rest.values().forEach(gone -> gone.forEach(row -> edits.add(new RowEdit.Delete(row))));
    return edits;
  }

  /**
   * Domino may give a late upload a name that does not fit the match. Other such files are not
   * Sluice's, so one is read only if its time and size fit, or if a pull has noted it for removal.
   */
  private void listIfLateUpload(
      AttachedFile file, AttachmentRows rows, LateUploads late, Instant now) {
    String name = file.name();
    boolean noted = base.values().containsKey(linkOf(name)) && !stored.containsKey(name);
    boolean fits =
        file.time() != null
            && late.namesAwaitedAt(file.time()).stream()
                .map(listed::get)
                .anyMatch(sent -> sent != null && Objects.equals(sent.size(), file.size()));
    String digest = noted || fits ? rows.digestOf(rule, file).orElse(null) : null;
    if (digest != null && !late.namesOf(digest, Instant.MIN).isEmpty()) {
      listed.put(name, file);
      inDomino.put(name, digest);
      if (!noted && !isLateUpload(name, late, now)) {
        listed.remove(name);
        inDomino.remove(name);
      }
    }
  }

  private static void move(List<@Nullable Object[]> rows, long position, List<RowEdit> edits) {
    for (@Nullable Object[] row : rows) {
      @Nullable Object[] moved = row.clone();
      moved[AttachmentRows.POSITION] = position;
      RowEdit.between(row, moved).ifPresent(edits::add);
    }
  }

  private MergeDecision decide(String name, boolean isLateUpload) {
    ValuePair now = new ValuePair(inDomino.get(name), inSql.get(name));
    ValuePair before = lastAgreed(name, now.domino());
    if (now.equals(ValuePair.EMPTY)
        && ValuePair.EMPTY.equals(before)
        && !base.sent().containsKey(linkOf(name))
        && !document.startsAnew()) {
      merge.fail(SyncErrors.badFile(table, name, "it has no row with the variant \"original\""));
    }
    MergeDecision compared =
        isLateUpload || isMisnamedUpload(name)
            ? MergeDecision.SEND
            : merge.compare(table, rule.owner(), now, before, now.sql() == null);
    MergeDecision decision =
        merge.conclude(
            linkOf(name),
            now,
            compared,
            () -> new FieldConflict(linkOf(name), shown(now.domino()), shown(now.sql())));
    if (decision == MergeDecision.SEND) {
      merge.send(new DependentWrite.Attachment(table, index, name, now, listed.get(name)));
    }
    return decision;
  }

  private static @Nullable String shown(@Nullable String digest) {
    return digest == null || digest.equals(NO_CONTENT)
        ? digest
        : "SHA-256 " + digest.substring(0, 16);
  }

  /**
   * While a file is on its way, Domino has the old one, then none, then the new one. Neither step
   * is an edit.
   */
  private @Nullable ValuePair lastAgreed(String name, @Nullable String digest) {
    ValuePair sent = base.sent().get(linkOf(name));
    if (sent != null && (digest == null || digest.equals(sent.domino()))) {
      return new ValuePair(digest, digest);
    }
    return base.values()
        .getOrDefault(linkOf(name), base.values().get(DependentLinks.ofFileList(table)));
  }

  /**
   * Whether a new file is an upload that Sluice had given up on. Both sides must have the same file
   * under the name that it was sent under, or a person may have renamed the only file with this
   * content.
   */
  private boolean isLateUpload(String name, LateUploads late, Instant now) {
    AttachedFile file = listed.get(name);
    if (file == null || inSql.containsKey(name) || base.values().containsKey(linkOf(name))) {
      return false;
    }
    Instant attached =
        Optional.ofNullable(file.time()).or(document.document()::modifiedAt).orElse(now);
    return late.namesOf(requireNonNull(inDomino.get(name)), attached).stream()
        .anyMatch(sent -> inSql.containsKey(sent) && inSql.get(sent).equals(inDomino.get(sent)));
  }

  /**
   * Whether a new file is an upload that has had no reply, and got this name because its own was
   * taken.
   */
  private boolean isMisnamedUpload(String name) {
    String digest = inDomino.get(name);
    return digest != null
        && !inSql.containsKey(name)
        && !base.values().containsKey(linkOf(name))
        && inSql.keySet().stream()
            .anyMatch(
                wanted ->
                    new ValuePair(digest, digest).equals(base.sent().get(linkOf(wanted)))
                        && !digest.equals(inDomino.get(wanted)));
  }
}
