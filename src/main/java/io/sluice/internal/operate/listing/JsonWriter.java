package io.sluice.internal.operate.listing;

import io.sluice.internal.store.jdbc.SqlValues;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes rows as JSON while they are read. */
public final class JsonWriter {
  private final Consumer<String> out;

  public JsonWriter(Consumer<String> out) {
    this.out = out;
  }

  /** Takes whatever a field of a {@link Shape} may hold. */
  public void value(@Nullable Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      out.accept(String.valueOf(value));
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
      out.accept(
          quoted(value instanceof Enum<?> constant ? SqlValues.word(constant) : value.toString()));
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
      out.accept((open ? "," : opening) + prefix);
      open = true;
      value(item);
    }

    void end(String closing) {
      out.accept(open ? closing : opening + closing);
    }
  }
}
