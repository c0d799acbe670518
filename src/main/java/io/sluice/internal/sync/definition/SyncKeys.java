package io.sluice.internal.sync.definition;

import static io.sluice.internal.process.key.ValueType.DURATION;
import static io.sluice.internal.process.key.ValueType.ROW_LIMIT;
import static io.sluice.internal.process.key.ValueType.TEXT;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.reader.ProcessKeys;
import io.sluice.internal.process.reader.TableKey;
import io.sluice.internal.process.value.RowLimit;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.ColumnKeys;
import io.sluice.internal.rule.definition.RulesReader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Declares the top-level keys of a sync, and the options of its main table's columns. */
final class SyncKeys {
  private static final ValueType<RemovalPolicy.Treatment> TREATMENT =
      ValueType.oneOf(RemovalPolicy.Treatment.values());

  static final KeySet COLUMN = ItemSource.COLUMN.with(SyncColumn.OWNER).named("syncColumn");

  static final Key<Optional<Section>> DOMINO =
      Key.of("domino", Section.of(DominoServer.KEYS), "The server of the Domino REST API.")
          .required();
  static final Key<Optional<String>> FORM =
      Key.of("form", TEXT, "The form of the documents.")
          .details("Write its name or an alias. New documents get it as their `Form`.")
          .required();
  static final Key<Optional<String>> SELECT =
      Key.of("select", TEXT.map(SyncKeys::condition), "A DQL condition.")
          .details("Without it, all documents of the form are selected.");
  static final Key<Duration> OVERLAP =
      Key.withDefault(
          "overlap", DURATION, "5m", "How far before the checkpoint a run begins to read.");
  static final Key<Duration> RECONCILE =
      Key.withDefault("reconcile", DURATION, "1h", "How often all documents are compared.")
          .details("With `0s`, every run compares them.");
  static final Key<RemovalPolicy.Treatment> WHEN_DELETED =
      Key.withDefault(
          "whenDeleted", TREATMENT, "remove", "What becomes of the row of a deleted document.");
  static final Key<RemovalPolicy.Treatment> WHEN_UNSELECTED =
      Key.withDefault(
          "whenUnselected",
          TREATMENT,
          "deactivate",
          "What becomes of the row of a document that left the selection.");
  static final Key<RowLimit> MAX_REMOVED =
      Key.withDefault(
              "maxRemoved",
              ROW_LIMIT,
              RowLimit.USUAL_REMOVAL.toString(),
              "A run that would remove more, and more than 10 documents, removes nothing.")
          .details("See [the guards](sync-deletions.md#guards).");
  static final Key<Value> KEY =
      Key.unparsed(
              "key",
              new ValueShape.ListOf(ValueShape.TEXT),
              "The columns that pair existing rows with their documents.")
          .details("See [keys of rows](sync.md#keys-of-rows).");
  static final Key<Value> COLUMNS = ColumnKeys.columns(COLUMN).required();
  static final Key<String> CONFLICTS =
      Key.withDefault(
              "conflicts",
              ValueType.oneOf(List.of("hold", "domino", "sql")),
              "hold",
              "Which side wins a conflict. With hold, a person decides.")
          .details("With `domino` or `sql`, that side wins every conflict but those of a restore.");
  static final Key<Boolean> CREATE = Key.flag("create", "Whether a new row makes a document.");
  static final Key<Boolean> DELETE =
      Key.flag("delete", "Whether a deleted row deletes its document.");
  static final Key<String> ORIGIN =
      Key.withDefault(
          "origin",
          ItemSource.ITEM_NAME,
          "SluiceOrigin",
          "The item that marks a created document.");

  static final KeySet ALL =
      KeySet.of(
          DOMINO,
          FORM,
          SELECT,
          OVERLAP,
          RECONCILE,
          WHEN_DELETED,
          WHEN_UNSELECTED,
          MAX_REMOVED,
          TableKey.TABLE,
          ProcessKeys.DATABASE,
          KEY,
          COLUMNS,
          RulesReader.RULES,
          ChildTablesReader.CHILDREN,
          AttachmentTablesReader.ATTACHMENTS,
          CONFLICTS,
          CREATE,
          DELETE,
          ORIGIN);

  private SyncKeys() {}

  /** Checks that a user's condition stays within the brackets that it will get. */
  private static String condition(String text) {
    int depth = 0;
    String bare = text.replaceAll("'[^']*'", "");
    for (int i = 0; i < bare.length() && depth >= 0; i++) {
      depth += bare.charAt(i) == '(' ? 1 : bare.charAt(i) == ')' ? -1 : 0;
    }
    if (depth != 0 || bare.contains("'")) {
      throw Scalars.refusal(text, "a DQL condition: check its quotes and brackets");
    }
    return text;
  }
}
