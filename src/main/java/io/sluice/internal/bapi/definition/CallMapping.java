package io.sluice.internal.bapi.definition;

import io.sluice.internal.support.Digests;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How an event becomes a call. */
public record CallMapping(
    @Nullable String sequenceField, List<FieldMapping> fields, List<TableMapping> tables) {

  public CallLayout layout() {
    return new CallLayout(
        sequenceField,
        fields.stream().map(FieldMapping::name).toList(),
        tables.stream()
            .map(table -> new CallLayout.Table(table.name(), table.fieldNames()))
            .toList());
  }

  public List<FromClause> froms() {
    return tables.stream().flatMap(table -> Stream.ofNullable(table.from())).toList();
  }

  public Stream<FieldMapping> allFields() {
    return Stream.concat(
        fields.stream(),
        tables.stream().flatMap(t -> t.rows().stream()).flatMap(row -> row.fields().stream()));
  }

  /** Equal for mappings that make the same call of the same data. */
  public long fingerprint() {
    String gist =
        fields.stream().map(FieldMapping::gist).toList()
            + " "
            + tables.stream().map(TableMapping::gist).toList();
    return HexFormat.fromHexDigitsToLong(Digests.of(gist), 0, 8);
  }
}
