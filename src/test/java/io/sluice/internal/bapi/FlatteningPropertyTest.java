package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.Limits;
import io.sluice.internal.format.csv.PlainCsv;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any event reads back as itself, by a reader that shares nothing with the writer, or is held. */
class FlatteningPropertyTest extends OnBothDatabases {
  private static final int EVENTS = 300;
  private static final List<String> VALUES =
      List.of("a", "b", "c", "", "a,\"b\"", "two\r\nlines", " a");

  @Test
  void anEventOfOneToSixTablesReadsBackAsItselfOrIsHeld() throws IOException {
    Random random = new Random(1001);
    Map<String, List<List<String>>> events = new LinkedHashMap<>();
    for (int width = 1; width <= 6; width++) {
      List<String> lines = new ArrayList<>();
      for (int i = 0; i < EVENTS; i++) {
        List<List<String>> tables = Stream.generate(() -> table(random)).limit(width).toList();
        events.put(width + "-" + i, tables);
        lines.add(json(width + "-" + i, tables));
      }
      home.process("p" + width, process(width))
          .deliver("p" + width + ".jsonl", lines.toArray(String[]::new));
    }

    home.runOnce();

    Map<String, List<List<String>>> read = new HashMap<>();
    for (String file : home.files("outbox")) {
      if (file.endsWith(".csv")) {
        readAsConnector(home.root().resolve("data/outbox").resolve(file), read);
      }
    }
    Set<String> held = new HashSet<>(home.openErrors());
    events.forEach(
        (id, tables) -> {
          assertThat(held.contains(id + ",UNREADABLE_ROWS"))
              .as("%s %s is held", id, tables)
              .isEqualTo(isUnreadable(tables));
          assertThat(read.get(id)).as(id).isEqualTo(isUnreadable(tables) ? null : tables);
        });
    assertThat(read.size()).isBetween(events.size() / 4, events.size() * 3 / 4);
  }

  private static List<String> table(Random random) {
    int length = random.nextInt(8) == 0 ? random.nextInt(12) : random.nextInt(4);
    return Stream.generate(() -> VALUES.get(random.nextInt(VALUES.size()))).limit(length).toList();
  }

  private static boolean isNumbered(int table) {
    return table % 3 == 1;
  }

  private static boolean isUnreadable(List<List<String>> tables) {
    for (int t = 0; t < tables.size(); t++) {
      List<String> rows = tables.get(t);
      boolean repeats =
          IntStream.range(1, rows.size()).anyMatch(i -> rows.get(i).equals(rows.get(i - 1)));
      if (!isNumbered(t) && (repeats || rows.equals(List.of("")))) {
        return true;
      }
    }
    return tables.stream().allMatch(List::isEmpty);
  }

  private static String process(int width) {
    String tables =
        IntStream.range(0, width)
            .mapToObj(
                t ->
                    "  T%1$d: {from: t%1$d, optional: true, %2$sfields: {V: v}}\n"
                        .formatted(t, isNumbered(t) ? "number: N, " : ""))
            .collect(Collectors.joining());
    return "kind: bapi\nfunction: Z\nevents: {file: \"p%d*\", key: id}\nfields: {ID: id}\ndeliver: {flat: {}}\ntables:\n%s"
        .formatted(width, tables);
  }

  private static String json(String id, List<List<String>> tables) {
    Map<String, Object> event = new HashMap<>(Map.of("id", id));
    for (int t = 0; t < tables.size(); t++) {
      event.put("t" + t, tables.get(t).stream().map(value -> Map.of("v", value)).toList());
    }
    return StrictJson.text(event);
  }

  private static void readAsConnector(Path file, Map<String, List<List<String>>> read)
      throws IOException {
    try (PlainCsv csv =
        new PlainCsv(
            Files.newInputStream(file), "flat.csv", StandardCharsets.UTF_8, Limits.DEFAULT)) {
      List<String> header = csv.next();
      Map<String, List<List<String>>> calls = new HashMap<>();
      for (List<String> row = csv.next(); !row.isEmpty(); row = csv.next()) {
        calls.computeIfAbsent(row.get(0), any -> new ArrayList<>()).add(row);
      }
      for (List<List<String>> rows : calls.values()) {
        List<List<String>> tables = new ArrayList<>();
        for (int t = 0; header.contains("T" + t + ".V"); t++) {
          int last = header.indexOf("T" + t + ".V");
          tables.add(readTable(rows, isNumbered(t) ? last - 1 : last, last));
        }
        assertThat(read.put(rows.get(0).get(1), tables)).isNull();
      }
    }
  }

  private static List<String> readTable(List<List<String>> rows, int first, int last) {
    List<List<String>> taken = new ArrayList<>();
    for (List<String> row : rows) {
      List<String> part = row.subList(first, last + 1);
      if (!taken.isEmpty() && part.equals(taken.get(taken.size() - 1))) {
        break;
      }
      taken.add(part);
    }
    boolean blank = taken.size() == 1 && String.join("", taken.get(0)).isEmpty();
    return blank ? List.of() : taken.stream().map(part -> part.get(last - first)).toList();
  }
}
