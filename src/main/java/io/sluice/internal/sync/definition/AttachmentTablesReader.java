package io.sluice.internal.sync.definition;

import static io.sluice.internal.process.key.ValueType.TEXT;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Glob;
import io.sluice.internal.process.value.SqlNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Declares and reads the key {@code attachments}. */
final class AttachmentTablesReader {
  private static final ValueType<Integer> PIXELS = ValueType.number(1, 4000);

  private static final Key<Glob> MATCH =
      Key.withDefault("match", TEXT.map(Glob::new), "*", "A glob over the files' names.");
  private static final Key<Optional<String>> ORDER_BY =
      Key.of("orderBy", ItemSource.ITEM_NAME, "The item that lists the files' names in order.");
  private static final Key<Value> VARIANTS =
      Key.unparsed(
          "variants",
          ValueShape.mapOf(PIXELS.shape()),
          "The longest side of each variant, in pixels.");
  private static final KeySet TABLE =
      KeySet.of(MATCH, ORDER_BY, VARIANTS, SyncColumn.OWNER).shortFor(MATCH).named("attachments");

  static final Key<Value> ATTACHMENTS =
      Key.unparsed(
              "attachments",
              ValueShape.mapOf(ValueShape.orNull(TABLE.shape())),
              "The tables of attachments by name. A bare text is the match.")
          .details("With `owner`, their rows [go back to Domino](sync-to-domino.md#child-rows).");

  private AttachmentTablesReader() {}

  static List<AttachmentTable> read(Section sync) {
    List<AttachmentTable> tables = new ArrayList<>();
    for (Value.Entry entry : sync.get(ATTACHMENTS).entries()) {
      Optional<Located> name = entry.key().located(SqlNames::ownTable);
      Section.open(entry.value(), TABLE).flatMap(keys -> table(name, keys)).ifPresent(tables::add);
    }
    return tables;
  }

  private static Optional<AttachmentTable> table(Optional<Located> name, Section keys) {
    Glob match = keys.get(MATCH);
    String orderBy = keys.get(ORDER_BY).orElse(null);
    SortedMap<String, Integer> variants = variants(keys.get(VARIANTS));
    SyncColumn.Owner owner = keys.get(SyncColumn.OWNER);
    return name.map(table -> new AttachmentTable(table, match, orderBy, variants, owner));
  }

  private static SortedMap<String, Integer> variants(Value variants) {
    SortedMap<String, Integer> read = new TreeMap<>();
    for (Value.Entry entry : variants.entries()) {
      Optional<Integer> pixels = PIXELS.read(entry.value());
      Optional<String> name = entry.key().text();
      if (name.filter(AttachmentTable.ORIGINAL::equals).isPresent()) {
        entry.key().report("\"original\" is the file as it is, and is always stored");
      } else if (name.isPresent() && pixels.isPresent()) {
        read.put(name.get(), pixels.get());
      }
    }
    return Collections.unmodifiableSortedMap(read);
  }
}
