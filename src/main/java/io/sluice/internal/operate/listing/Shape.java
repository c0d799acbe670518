package io.sluice.internal.operate.listing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The named fields of one type of row. Tables and JSON are both printed from it. */
public record Shape<T>(List<Field<T>> fields) {

  /**
   * One field. Its value is a text, number, boolean, instant or enum constant, a list or map of
   * those, or a nested row.
   */
  public record Field<T>(String name, Function<T, @Nullable Object> value) {}

  /** A row with its shape, as a value of its own or of a field. */
  public record One<T>(Shape<T> shape, T row) {}

  /** At most {@code limit} rows with their shape, which are read when they are printed. */
  public record Many<T>(Shape<T> shape, Listing<T> rows, long limit) {}

  public static <T> Shape<T> of() {
    return new Shape<>(List.of());
  }

  public Shape<T> with(String name, Function<T, @Nullable Object> value) {
    List<Field<T>> more = new ArrayList<>(fields);
    more.add(new Field<>(name, value));
    return new Shape<>(more);
  }

  /** Adds all fields of a part of the row. */
  public <P> Shape<T> withAll(Shape<P> shape, Function<T, P> part) {
    Shape<T> all = this;
    for (Field<P> field : shape.fields) {
      all = all.with(field.name(), row -> field.value().apply(part.apply(row)));
    }
    return all;
  }

  /** Just these fields, in this order. */
  public Shape<T> only(String... names) {
    return new Shape<>(Stream.of(names).map(this::field).toList());
  }

  private Field<T> field(String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findFirst().orElseThrow();
  }

  public @Nullable One<T> one(@Nullable T row) {
    return row == null ? null : new One<>(this, row);
  }

  public Many<T> many(List<T> rows) {
    return new Many<>(this, Listing.of(rows), Listing.ALL);
  }
}
