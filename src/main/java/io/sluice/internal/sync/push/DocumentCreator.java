package io.sluice.internal.sync.push;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.ChildField;
import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.WriteShapes;
import io.sluice.internal.sync.held.HeldDocuments;
import io.sluice.internal.sync.mapping.ChildValues;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ValuePair;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.write.RecordOutcome;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The pass that gives each new row a document.
 *
 * <p>Domino has no idempotency key. So the row's origin is committed first and goes into the
 * document, and a document with that origin is sought before any second attempt.
 */
final class DocumentCreator implements Pass<MainRow, List<MainRow>> {
  private static final int PAGE = 20;

  private final Run run;
  private final SyncMapping mapping;
  private final SyncTables tables;
  private final DominoClient domino;
  private final AgreementStore agreements;
  private final HeldWrites held;
  private final WriteFailures failures;
  private final WriteVerifier verifier;
  private final ExistingDocumentFinder finder;

  /** The UNIDs of the documents that it has created and counted. */
  private final ScratchFile.Texts counted;

  /** A blank sorts before every origin. An empty text would be null in some databases. */
  private String lastOrigin = " ";

  private boolean warnedOfOrigin;

  DocumentCreator(
      Run run,
      SyncMapping mapping,
      SyncTables tables,
      DominoClient domino,
      HeldWrites held,
      WriteFailures failures,
      WriteVerifier verifier) {
    this.run = run;
    this.mapping = mapping;
    this.tables = tables;
    this.domino = domino;
    this.held = held;
    this.failures = failures;
    this.verifier = verifier;
    agreements = tables.agreements();
    ScratchFile scratch = new ScratchFile();
    run.onClose(scratch::close);
    counted = scratch.newMap();
    finder = new ExistingDocumentFinder(run, mapping, tables, domino, scratch);
  }

  @Override
  public Source<MainRow> open() {
    long inactive = tables.inactiveNewRows();
    if (inactive > 0) {
      run.warn(inactive + " new rows get no document until they are active");
    }
    tables.withoutChangeLog(tables::assignOrigins);
    run.checkpoint();
    return () -> {
      List<MainRow> rows = tables.newRowsAfter(lastOrigin, PAGE);
      rows.forEach(row -> lastOrigin = requireNonNull(row.origin()));
      return rows;
    };
  }

  /**
   * The rows are evaluated one at a time in {@link #apply}, since each create may take the key of
   * the next row.
   */
  @Override
  public List<MainRow> evaluate(List<MainRow> rows) {
    return rows;
  }

  /** Commits and counts each row by itself, since a create cannot be rolled back. */
  @Override
  public Applied apply(List<MainRow> rows) {
    held.prefetch(rows.stream().map(row -> requireNonNull(row.origin())).toList());
    for (MainRow row : rows) {
      run.giveUpIfStopping();
      WriteResult result = findOrCreate(row, requireNonNull(row.origin()));
      run.count(result.outcome().counts(run, result.released()));
      run.checkpoint();
    }
    return Applied.NOTHING;
  }

  /**
   * Whether a document has just been created and counted, so that its first merge is not to count
   * again. True only once for each.
   */
  boolean takeCounted(String unid) {
    return counted.has(unid) && "".equals(counted.put(unid, "taken"));
  }

  /** Has {@link #takeCounted} say so of another document that has been written and counted. */
  void noteCounted(String unid) {
    counted.put(unid, "");
  }

  private WriteResult findOrCreate(MainRow row, String origin) {
    OutgoingWrite write =
        new OutgoingWrite(origin, mapping.rowKey(row.values(), origin), mapping.byName(row::cell));
    if (held.isNotToBeSent(write)) {
      return WriteResult.PENDING;
    }
    Row typed = mapping.read(write.cells());
    Agreement attempt = agreements.find(origin).orElse(null);
    Optional<String> own;
    Optional<String> existing;
    try {
      own = attempt == null ? Optional.empty() : finder.withOrigin(origin);
      existing = own.or(() -> finder.withKeyOf(typed));
    } catch (DominoException e) {
      // An earlier attempt stays on record, since it is still not known whether it succeeded.
      return WriteResult.of(failures.failed(WriteOperation.CREATE, write, e, List.of()));
    }
    boolean isInDoubt = attempt != null && attempt.isInDoubt();
    if (existing.isPresent()) {
      return pairWithExisting(
          row, write, existing.get(), own.isPresent() && !isInDoubt ? attempt : null);
    }
    if (isInDoubt) {
      if (mapping.key().length == 0 && !held.isRetried(write, SyncErrorCodes.POSSIBLE_DUPLICATE)) {
        return WriteResult.of(held.hold(write, List.of(SyncErrors.POSSIBLE_DUPLICATE)));
      }
      agreements.delete(List.of(origin));
    }
    mapping.validate(run.session(), List.of(typed));
    return typed.isSound()
        ? create(row, typed, write)
        : WriteResult.of(held.hold(write, typed.errors()));
  }

  /** A row that is paired counts when it is merged, in the next round. */
  private WriteResult pairWithExisting(
      MainRow row, OutgoingWrite write, String unid, @Nullable Agreement attempt) {
    if (!tables.rowsOf(List.of(unid)).isEmpty()) {
      RecordError error =
          SyncErrors.duplicate(
              mapping.definition().key(),
              write.rowKey(),
              "is that of the document " + unid + ", which has a row");
      return WriteResult.of(held.hold(write, List.of(error)));
    }
    // A document that is held gets its row when it is released.
    if (new HeldDocuments(run.session(), run.process()).liveOf(List.of(unid)).isEmpty()) {
      held.supersede(write.id());
      Agreement agreement = Objects.requireNonNullElse(attempt, Agreement.NONE);
      pair(row, unid, agreement.activated(mapping.definition().select() == null), attempt != null);
    }
    return WriteResult.PENDING;
  }

  private WriteResult create(MainRow row, Row typed, OutgoingWrite write) {
    RequestItems request = itemsOf(typed, write.id());
    if (!request.errors().isEmpty()) {
      return WriteResult.of(held.hold(write, request.errors()));
    }
    List<Integer> given =
        Arrays.stream(mapping.delivered())
            .filter(i -> mapping.field(i).source().item() != null && row.value(i) != null)
            .boxed()
            .toList();
    Agreement attempt = attemptOf(row, typed, given);
    if (agreements.find(write.id()).isEmpty()) {
      tables.mark().advance();
    }
    agreements.put(write.id(), attempt);
    run.checkpoint();
    tables.mark().commitBeforeWrite();
    Document document;
    try {
      document = domino.create(request.items());
    } catch (DominoException e) {
      if (e.isRefusal()) {
        agreements.delete(List.of(write.id()));
      }
      return WriteResult.of(failures.failed(WriteOperation.CREATE, write, e, List.of()));
    }
    failures.succeeded(WriteOperation.CREATE);
    // A value that Domino has dropped is sent again by the next round, which holds it if that fails
    // too.
    Agreement agreed =
        document.tooLarge()
            ? attempt
            : attempt.confirmed(
                null, verifier.compare(document, row, given, position -> null).agreed());
    pair(row, document.unid(), agreed, true);
    warnIfOriginIsLost(document);
    counted.add(document.unid());
    return new WriteResult(RecordOutcome.INSERTED, held.release(write));
  }

  private RequestItems itemsOf(Row typed, String origin) {
    WriteShapes shapes = domino.form().inCreates();
    RequestItems request = new RequestItems(mapping, shapes, StrictJson.object());
    request.items().put(Document.FORM, mapping.definition().form());
    for (int position : mapping.delivered()) {
      String item = mapping.field(position).source().item();
      Object value = typed.values()[position];
      if (item != null && value != null) {
        request.put(mapping.field(position), value);
      }
    }
    String originItem = mapping.definition().back().originItem();
    if (shapes.of(originItem).list()) {
      request.items().putArray(originItem).add(origin);
    } else {
      request.items().put(originItem, origin);
    }
    return request;
  }

  /**
   * The record of what is about to be sent. As with a patch, a value counts as agreed only once
   * Domino is seen to have it.
   */
  private Agreement attemptOf(MainRow row, Row typed, List<Integer> given) {
    Map<String, ValuePair> values = new HashMap<>();
    Map<String, ValuePair> sent = new HashMap<>();
    for (int position : mapping.delivered()) {
      SyncColumn field = mapping.field(position);
      Object value = typed.values()[position];
      boolean isGiven = given.contains(position);
      if (field.goesBack()) {
        values.put(field.link(), ValuePair.of(isGiven ? null : value, null));
      }
      if (field.goesBack() || isGiven) {
        sent.put(
            field.link(),
            new ValuePair(ValuePair.looseIdentity(value), ValuePair.identity(row.value(position))));
      }
    }
    values.putAll(dependentsOfNewDocument());
    return new Agreement(null, true, false, values, sent, Map.of(), null, null);
  }

  /**
   * A new document has no child items and no files, so that all which SQL has for it counts as an
   * edit.
   */
  private Map<String, ValuePair> dependentsOfNewDocument() {
    Map<String, ValuePair> values = new HashMap<>();
    MappedDocument blank =
        new MappedDocument(mapping, new Document("", null, null, StrictJson.object(), false));
    for (int child = 0; child < blank.children().size(); child++) {
      for (ChildField field : mapping.definition().children().get(child).fields()) {
        String identity = ChildValues.of(field, blank.children().get(child)).identity();
        // A column's default is no value that SQL has had.
        values.put(field.link(), new ValuePair(identity, null));
      }
    }
    mapping.definition().attachments().stream()
        .filter(AttachmentTable::goesBack)
        .forEach(
            table -> values.put(DependentLinks.ofFileList(table.table().text()), ValuePair.EMPTY));
    return values;
  }

  /**
   * Gives the row its UNID, and logs it as changed. No trigger logs a row without a UNID, so it may
   * have been edited or deleted meanwhile.
   */
  private void pair(MainRow row, String unid, Agreement agreement, boolean createdForRow) {
    tables.withoutChangeLog(
        () -> {
          boolean present = tables.pair(row, unid);
          tables.setActive(tables.rowsOf(List.of(unid)).values(), agreement.active());
          agreements.delete(List.of(requireNonNull(row.origin())));
          tables.changes().add(List.of(unid), !present && createdForRow);
          agreements.put(unid, agreement);
          tables.mark().advance();
        });
  }

  private void warnIfOriginIsLost(Document created) {
    String item = mapping.definition().back().originItem();
    if (!warnedOfOrigin && created.item(item).isMissingNode()) {
      warnedOfOrigin = true;
      run.warn(
          "Domino has not kept the item %s, so a create whose reply is lost may be repeated; add it to the form's modes"
              .formatted(item));
    }
  }
}
