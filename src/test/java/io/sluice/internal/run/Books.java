package io.sluice.internal.run;

import io.sluice.testing.TestHome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A home with every way of writing: an upsert that holds and releases, an append without a key, a
 * snapshot, and a query downstream. Its files are large enough to be stored and resumed.
 */
record Books(TestHome home) {
  static final int ROWS = 2000;
  private static final String NOTE = "n".repeat(1200);
  private static final String COLUMNS = "columns: {id: integer, receiver: text, note: text}\n";
  private static final String RULES =
      "rules: {INVALID_RECEIVER: {lookup: receivers, match: {receiver: name}}}\n";

  static Books in(TestHome home) {
    home.set("sluice.chunk.rows", "250")
        .load("receivers", "key: [name]\ncolumns: {name: text}")
        .load("payments", "key: [id]\n" + COLUMNS + RULES)
        .load("journal", "repeats: load\n" + COLUMNS + RULES)
        .load("stock", "mode: snapshot\nkey: [id]\n" + COLUMNS + RULES)
        .process(
            "report",
            """
            kind: load
            after: [payments, journal]
            query: select p.id, count(*) as entries from payments p join journal j on j.id = p.id group by p.id
            mode: snapshot
            key: [id]
            columns: {id: integer, entries: integer}
            """);
    return new Books(home);
  }

  void deliverOpening() {
    home.deliver("receivers.csv", "name", "Anna");
    home.deliver("stock.csv", lines(1, 10, id -> "Anna"));
  }

  /** Every third row names Peter, who is not known yet. */
  void deliverBulk() {
    IntFunction<String> receiver = id -> id % 3 == 0 ? "Peter" : "Anna";
    home.deliver("payments.csv", lines(1, ROWS, receiver));
    home.deliver("journal.csv", lines(1, ROWS, receiver));
    home.deliver("stock.csv", lines(6, ROWS, receiver));
  }

  /**
   * Small, so that each is one transaction; it supersedes a held payment and holds a loaded one.
   */
  void deliverCorrections() {
    IntFunction<String> receiver = id -> id == 4 ? "Nobody" : "Anna";
    home.deliver("payments.csv", lines(3, 4, receiver));
    home.deliver("journal.csv", lines(3, 4, receiver));
  }

  void deliverPeter() {
    home.deliver("receivers.csv", "name", "Peter");
  }

  private static String[] lines(int first, int last, IntFunction<String> receiver) {
    return Stream.concat(
            Stream.of("id,receiver,note"),
            IntStream.rangeClosed(first, last)
                .mapToObj(id -> id + "," + receiver.apply(id) + "," + NOTE))
        .toArray(String[]::new);
  }

  /** All that a crash must not change, one fact a line. */
  List<String> state() {
    List<String> state = new ArrayList<>();
    for (String query :
        List.of(
            "select 'payments', id, receiver, length(note) from payments",
            "select 'journal', id, receiver, length(note) from journal",
            "select 'stock', id, receiver, length(note) from stock",
            "select 'report', id, entries from report",
            "select process, source, line, row_key, status, length(payload) from sluice_held",
            """
            select h.process, h.line, e.code, e.status
            from sluice_errors e join sluice_held h on h.id = e.held_id
            """,
            """
            select process, sum(inserted), sum(updated), sum(removed), sum(released)
            from sluice_runs where process <> 'report' group by process
            """,
            """
            select process, source, selected, inserted, updated, skipped, held from sluice_runs
            where status <> 'failed' and (cause = 'file' or status <> 'done')
            """)) {
      home.rows(query).stream().sorted().forEach(state::add);
    }
    for (String folder : List.of("inbox", "archive", "rejected")) {
      home.files(folder).stream()
          .map(name -> folder + " " + name.replaceFirst("-run\\d+", "") + " " + size(folder, name))
          .sorted()
          .forEach(state::add);
    }
    return state;
  }

  private long size(String folder, String name) {
    return home.root().resolve("data").resolve(folder).resolve(name).toFile().length();
  }

  /** The state after all four deliveries, each loaded in peace. */
  List<String> undisturbed() {
    for (Runnable delivery :
        List.<Runnable>of(
            this::deliverOpening,
            this::deliverBulk,
            this::deliverCorrections,
            this::deliverPeter)) {
      delivery.run();
      home.runOnce();
    }
    return state();
  }
}
