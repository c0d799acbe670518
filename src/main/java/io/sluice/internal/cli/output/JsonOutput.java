package io.sluice.internal.cli.output;

import io.sluice.internal.operate.listing.JsonWriter;
import io.sluice.internal.operate.listing.Shape;

/** Prints what {@code --json} asks for. */
public final class JsonOutput {
  private JsonOutput() {}

  public static <T> void print(Output out, Shape<T> shape, T row) {
    JsonWriter.writeLine(shape.one(row), out.asWriter());
  }

  public static <T> void print(Output out, Shape.Many<T> rows) {
    JsonWriter.writeLine(rows, out.asWriter());
  }
}
