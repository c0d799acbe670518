package io.sluice.cli;

import io.sluice.store.Rows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows as JSON while they are read. */
final class Json {
  private final Output out;

  private Json(Output out) {
    this.out = out;
  }

  static <T> void print(Output out, Shape<T> shape, T row) {
    new Json(out).object(new Shape.One<>(shape, row));
    out.raw("\n");
  }

  static <T> void print(Output out, Shape.Many<T> rows) {
    new Json(out).array(rows);
    out.raw("\n");
  }

  private void value(@Nullable Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      out.raw(String.valueOf(value));
    } else if (value instanceof Shape.One<?> row) {
      object(row);
    } else if (value instanceof Shape.Many<?> rows) {
      array(rows);
    } else if (value instanceof List<?> values) {
      Sequence elements = new Sequence("[");
      values.forEach(element -> elements.add("", element));
      elements.end("]");
    } else if (value instanceof Map<?, ?> values) {
      Sequence members = new Sequence("{");
      values.forEach((name, member) -> members.add(quoted(name.toString()) + ":", member));
      members.end("}");
    } else {
      out.raw(quoted(value instanceof Enum<?> constant ? Rows.word(constant) : value.toString()));
    }
  }

  private <T> void object(Shape.One<T> one) {
    Sequence members = new Sequence("{");
    one.shape()
        .fields()
        .forEach(field -> members.add(quoted(field.name()) + ":", field.value().apply(one.row())));
    members.end("}");
  }

  private <T> void array(Shape.Many<T> many) {
    Sequence elements = new Sequence("[");
    many.rows().forEach(many.limit(), row -> elements.add("", many.shape().one(row)));
    elements.end("]");
  }

  /** Escapes more than JSON asks for, since it is often read on a terminal. */
  private static String quoted(String text) {
    return '"' + Printable.of(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** Opens only with its first item, so that a listing that fails at once prints nothing. */
  private final class Sequence {
    private final String opening;
    private boolean open;

    Sequence(String opening) {
      this.opening = opening;
    }

    void add(String prefix, @Nullable Object item) {
      out.raw((open ? "," : opening) + prefix);
      open = true;
      value(item);
    }

    void end(String closing) {
      out.raw(open ? closing : opening + closing);
    }
  }
}
