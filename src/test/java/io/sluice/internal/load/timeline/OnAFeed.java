package io.sluice.internal.load.timeline;

import io.sluice.internal.run.kind.UndoReport;
import io.sluice.testing.OnBothDatabases;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tests of the load {@code t}, whose files are {@code t_full_N.csv} and {@code t_delta_N.csv}. */
abstract class OnAFeed extends OnBothDatabases {
  static final String KEYED = "key: [id]\ncolumns: {id: integer, name: text}\n";
  static final String KNOWN = "rules: {UNKNOWN: {lookup: ref, match: {name: name}}}\n";
  static final String ORDERED = ", name: 't_(full|delta)_(?<n>.+)\\.csv', order: n";
  static final String FEED = ORDERED + ", snapshot: 't_full_*'";

  Deliverer feed;

  /** Declares {@code t} with further keys under {@code file} and at the top, or changes it. */
  void declare(String file, String keys) {
    home.stop();
    home.load("ref", "key: [name]\ncolumns: {name: text}")
        .process("t", "kind: load\nfile: {match: 't_*'" + file + "}\n" + keys);
    feed = new Deliverer(home);
    feed.start();
    home.settle();
  }

  List<String> send(String name, String... rows) {
    return feed.send(
        file(name), Stream.concat(Stream.of("id,name"), Stream.of(rows)).toArray(String[]::new));
  }

  static String file(String name) {
    return "t_" + name + ".csv";
  }

  UndoReport undo(String name) {
    return feed.undo(file(name));
  }

  List<String> table() {
    return feed.sorted("select * from t");
  }

  List<String> deliveries() {
    return home.rows(
        "select source, status from sluice_deliveries where process = 't' order by id");
  }

  /** So many rows from the id 1 on, of which the first few have another name. */
  static String[] rows(int count, int changed) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> id + (id <= changed ? ",new" : ",old"))
        .toArray(String[]::new);
  }
}
