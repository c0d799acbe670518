package io.sluice.cli;

import io.sluice.internal.operate.JsonWriter;
import io.sluice.internal.operate.Shape;

/** Prints what {@code --json} asks for. */
final class Json {
  private Json() {}

  static <T> void print(Output out, Shape<T> shape, T row) {
    new JsonWriter(out::raw).value(shape.one(row));
    out.raw("\n");
  }

  static <T> void print(Output out, Shape.Many<T> rows) {
    new JsonWriter(out::raw).value(rows);
    out.raw("\n");
  }
}
