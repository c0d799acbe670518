package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.problem.Located;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one table of a call gets its rows.
 *
 * @param per the table for each of whose rows it gets some, in place of the event
 * @param rows what each row of its source gives
 */
public record TableMapping(
    String name,
    @Nullable FromClause from,
    @Nullable Located per,
    List<Order> order,
    @Nullable String number,
    boolean optional,
    List<RowMapping> rows) {

  public record Order(Located by, boolean descending) {}

  public record RowMapping(List<FieldMapping> fields, @Nullable Located when) {}

  /** The number first, and then as declared. */
  public List<String> fieldNames() {
    Stream<String> mapped = rows.stream().flatMap(r -> r.fields().stream()).map(FieldMapping::name);
    return Stream.concat(Stream.ofNullable(number), mapped).distinct().toList();
  }

  /** All that decides which rows a given source gives. */
  String gist() {
    List<String> made =
        rows.stream()
            .map(row -> row.when() + " " + row.fields().stream().map(FieldMapping::gist).toList())
            .toList();
    return Arrays.asList(name, per, order, number, made).toString();
  }
}
