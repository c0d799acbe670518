package io.sluice.internal.sync.write;

import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ValuePair;
import io.sluice.internal.sync.tables.Restores;
import java.util.List;
import java.util.Objects;

/**
 * Notices a restore that has taken the home back too, so that no mark is behind. Domino shows it by
 * a document that Sluice's user has saved, although no such write is on record. Only documents that
 * are about to be overwritten are looked at, since each costs a call.
 */
public final class UnknownWrites {
  private final Restores restores;
  private final AgreementStore agreements;
  private final LastEditor editor;
  private boolean looks;

  /**
   * Prepares the search for one run.
   *
   * @param looks whether the home has been replaced. Otherwise such a save is an edit by someone
   *     who has the same login
   */
  public UnknownWrites(
      Restores restores, AgreementStore agreements, DominoClient domino, boolean looks) {
    this.restores = restores;
    this.agreements = agreements;
    this.looks = looks;
    editor = new LastEditor(domino);
  }

  /** If it returns true, the agreements have changed, and the chunk has to be merged again. */
  boolean noticeAmong(List<MergedDocument> chunk) {
    if (!looks || chunk.stream().noneMatch(this::showsRestore)) {
      return false;
    }
    looks = false;
    restores.afterUnknownWrite();
    return true;
  }

  private boolean showsRestore(MergedDocument document) {
    Agreement base = document.matched().base();
    return document.isWritable()
        && document.merge().sends()
        && !document.matched().takesRowOver()
        && knowsAllWrites(base)
        && !document.document().version().equals(base.version())
        // Another sync may write other items as the same user.
        && (hasOtherValues(document, base) || !agreements.isKnownToOthers(document.unid()))
        && editor.isUserIn(document.unid());
  }

  /** A create, a lost reply and an upload leave the document's version unknown. */
  private static boolean knowsAllWrites(Agreement base) {
    return base.version() != null
        && !base.isUndeletable()
        && !base.isRestored()
        && base.sent().isEmpty()
        && base.values().keySet().stream().noneMatch(DependentLinks::isEdit);
  }

  private static boolean hasOtherValues(MergedDocument document, Agreement base) {
    return document.merge().agreed().entrySet().stream()
        .anyMatch(
            now -> {
              ValuePair before = base.values().getOrDefault(now.getKey(), ValuePair.EMPTY);
              return !Objects.equals(before.domino(), now.getValue().domino());
            });
  }
}
