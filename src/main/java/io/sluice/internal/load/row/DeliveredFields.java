package io.sluice.internal.load.row;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.Cell;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All the fields of a held record, as the quarantine keeps them for columns that come later: {@code
 * [["id","note"],["7",{"exact":"1.5"}]]}, with null for the names of a file without a header.
 */
public final class DeliveredFields {
  /** Stands for the fields of a record from a release that did not keep them. */
  public static final String UNKNOWN = "";

  private DeliveredFields() {}

  /** Null where the names of its columns say all that there is to say. */
  public static @Nullable String worthKeeping(@Nullable SourceRecord record, LoadPlan plan) {
    AllFields all = record == null ? null : record.allFields();
    return all == null || areDeclared(all, plan) ? null : encode(all);
  }

  private static boolean areDeclared(AllFields all, LoadPlan plan) {
    List<String> names = all.names();
    if (names == null || plan.hasHeaders() || names.size() > plan.fields().size()) {
      return false;
    }
    for (String name : names) {
      if (!plan.fields().contains(name.toLowerCase(Locale.ROOT))) {
        return false;
      }
    }
    return true;
  }

  public static String encode(AllFields all) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = RowContent.Json.FACTORY.createGenerator(text)) {
      json.writeStartArray();
      List<String> names = all.names();
      if (names == null) {
        json.writeNull();
      } else {
        json.writeArray(names.toArray(String[]::new), 0, names.size());
      }
      json.writeStartArray();
      for (Cell cell : all.cells()) {
        RowContent.writeCell(json, cell);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public static AllFields decode(String text) {
    try (JsonParser json = RowContent.Json.FACTORY.createParser(text)) {
      json.nextToken();
      List<String> names =
          json.nextToken() == JsonToken.VALUE_NULL
              ? null
              : readCells(json).stream().map(Cell::text).toList();
      json.nextToken();
      return new AllFields(names, readCells(json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Cell> readCells(JsonParser json) throws IOException {
    List<Cell> cells = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      cells.add(RowContent.readCell(json));
    }
    return cells;
  }
}
