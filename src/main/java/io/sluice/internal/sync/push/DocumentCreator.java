package io.sluice.internal.sync.push;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.Direction;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.DominoFailures;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.ItemEncoder;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.write.DocumentCount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a document for each row that has none. Domino has no idempotency key, so the row's origin
 * is committed first, goes into the document, and is sought before any second attempt.
 */
final class DocumentCreator {
  private static final int PAGE = 20;

  private final Job job;
  private final SyncMapping plan;
  private final HeldWrites refusals;
  private final DominoFailures outage;
  private final WriteVerifier readBack;
  private final ExistingDocumentFinder counterparts;
  private final ScratchFile.Texts made;
  private String after = "";
  private boolean warned;

  DocumentCreator(Job job, HeldWrites refusals, WriteVerifier readBack) {
    this.readBack = readBack;
    this.job = job;
    this.refusals = refusals;
    outage = job.outage();
    plan = job.plan();
    ScratchFile scratch = new ScratchFile();
    job.run().onClose(scratch::close);
    made = scratch.newMap();
    counterparts = new ExistingDocumentFinder(job, scratch);
  }

  /** It yields no documents itself: the change table has those that rows have got. */
  Direction.Pass pass() {
    long inactive =
        job.session()
            .number(
                "select count(*) from %s where unid is null and sluice_origin is null and active is false"
                    .formatted(job.tables().main().sql()));
    if (inactive > 0) {
      job.run().warn(inactive + " new rows get no document until they are active");
    }
    job.tables().unlogged(job.tables()::nameNewRows);
    job.run().checkpoint();
    return this::next;
  }

  /** Whether a document is new and has been counted as such, which is said only once. */
  boolean takeMade(String unid) {
    return made.has(unid) && "".equals(made.put(unid, "said"));
  }

  private Optional<List<MergedDocument>> next() {
    List<MainRow> rows =
        job.tables()
            .mainRows(
                job.tables()
                    .main()
                    .select(
                        "where sluice_origin > ? and "
                            + Indexes.bypass("unid")
                            + " = '' and active is not false order by sluice_origin limit "
                            + PAGE,
                        after));
    refusals.expect(rows.stream().map(row -> requireNonNull(row.origin())).toList());
    for (MainRow row : rows) {
      after = requireNonNull(row.origin());
      job.pulse();
      provide(row, after);
      job.run().checkpoint();
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(List.of());
  }

  private void provide(MainRow row, String origin) {
    HeldWrites.Parcel parcel =
        new HeldWrites.Parcel(origin, plan.rowKey(row.values(), origin), plan.byName(row::cell));
    if (refusals.isInVain(parcel)) {
      return;
    }
    Row typed = plan.read(parcel.cells());
    Agreement attempt = job.agreements().of(List.of(origin)).get(origin);
    Optional<String> own;
    Optional<String> existing;
    try {
      own = attempt == null ? Optional.empty() : counterparts.withOrigin(origin);
      existing = own.or(() -> counterparts.withKeyOf(typed));
    } catch (DominoException e) {
      // An earlier attempt stays on record, since nothing is known of it yet.
      outage
          .blame(e)
          .ifPresent(error -> refusals.hold(parcel, List.of(error)).count(job.run(), false));
      return;
    }
    if (existing.isPresent()) {
      adopt(row, parcel, existing.get(), own.isPresent() ? attempt : null);
      return;
    }
    plan.validate(job.session(), List.of(typed));
    if (typed.isSound()) {
      create(row, typed, parcel);
    } else {
      refusals.hold(parcel, typed.errors()).count(job.run(), false);
    }
  }

  private void adopt(
      MainRow row, HeldWrites.Parcel parcel, String unid, @Nullable Agreement attempt) {
    if (!job.tables().rowsOf(List.of(unid)).isEmpty()) {
      RecordError error =
          SyncErrors.duplicate(
              job.definition().key(),
              parcel.rowKey(),
              "is that of the document " + unid + ", which has a row");
      refusals.hold(parcel, List.of(error)).count(job.run(), false);
      return;
    }
    // A document that is held gets its row when it is released.
    if (!job.liveIn(List.of(HeldDocument.slotOf(unid))).isEmpty()) {
      return;
    }
    refusals.end(parcel.name(), false);
    pair(
        row,
        unid,
        Objects.requireNonNullElse(attempt, Agreement.NONE)
            .activated(job.definition().select() == null),
        attempt != null);
  }

  private void create(MainRow row, Row typed, HeldWrites.Parcel parcel) {
    ObjectNode content = StrictJson.object().put(Document.FORM, job.definition().form());
    Map<String, Agreement.Pair> values = new HashMap<>();
    Map<String, Agreement.Pair> sent = new HashMap<>();
    List<Integer> given = new ArrayList<>();
    for (int position : plan.delivered()) {
      SyncColumn field = plan.field(position);
      Object value = typed.values()[position];
      boolean isGiven = field.source().item() != null && row.value(position) != null;
      if (field.source().item() != null && value != null) {
        content.set(field.item(), ItemEncoder.fresh(value));
      }
      if (isGiven) {
        given.add(position);
      }
      if (field.goesBack()) {
        // As with a patch, a value counts as agreed only once Domino is seen to have it.
        values.put(
            field.link(),
            new Agreement.Pair(isGiven ? null : Agreement.Pair.identity(value), null));
      }
      if (field.goesBack() || isGiven) {
        sent.put(
            field.link(),
            new Agreement.Pair(
                Agreement.Pair.looseIdentity(value), Agreement.Pair.identity(row.value(position))));
      }
    }
    content.put(job.definition().back().originItem(), parcel.name());
    Agreement attempt = new Agreement(null, true, false, values, sent, Map.of(), null);
    job.agreements().put(parcel.name(), attempt);
    job.run().checkpoint();
    job.session().commitDurably();
    try {
      Document document = job.domino().create(content);
      outage.succeeded();
      // What Domino has dropped is sent again by the next round, which holds it if that is in vain.
      Agreement agreed =
          document.tooLarge()
              ? attempt
              : attempt.answered(
                  null, readBack.compare(document, row, given, position -> null).agreed());
      pair(row, document.unid(), agreed, true);
      checkOrigin(document);
      made.add(document.unid());
      DocumentCount.INSERTED.count(job.run(), refusals.end(parcel.name(), true));
    } catch (DominoException e) {
      outage
          .blame(e)
          .ifPresent(
              error -> {
                job.agreements().forget(List.of(parcel.name()));
                refusals.hold(parcel, List.of(error)).count(job.run(), false);
              });
    }
  }

  /**
   * No trigger logs a row without a UNID, so an entry stands for what has happened to it meanwhile.
   */
  private void pair(MainRow row, String unid, Agreement agreement, boolean ours) {
    job.tables()
        .unlogged(
            () -> {
              boolean present = job.tables().pair(row, plan.key(), unid);
              job.tables()
                  .setActive(job.tables().rowsOf(List.of(unid)).values(), agreement.active());
              job.agreements().forget(List.of(requireNonNull(row.origin())));
              job.changes().add(List.of(unid), !present && ours);
              job.agreements().put(unid, agreement);
            });
  }

  private void checkOrigin(Document created) {
    String item = job.definition().back().originItem();
    if (!warned && created.item(item).isMissingNode()) {
      warned = true;
      job.run()
          .warn(
              "Domino has not kept the item %s, so a create whose reply is lost may be repeated; add it to the form's modes"
                  .formatted(item));
    }
  }
}
