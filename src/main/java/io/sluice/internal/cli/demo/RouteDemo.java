package io.sluice.internal.cli.demo;

/** The demo's story of the kind {@code route}, told with the examples. */
final class RouteDemo {
  private static final String LINES = "select * from invoice_line order by invoice, item";
  private static final String HELD =
      "select row_key, place from sluice_held join sluice_errors e on held_id = id where e.status = 'open' order by id";

  private RouteDemo() {}

  static void tell(DemoHome stage) {
    stage.say(
        "Someone's Camel route stores invoices, and has no error handling. Sluice guards each of its steps.");
    stage.sluice("guard");

    stage.say(
        "Invoice 2 has a bad last line, and invoice 3 an unknown receiver. Both are undone and held.");
    stage.copy("invoices.json", "data/invoices");
    stage.show("data/invoices/invoices.json");
    stage.sluice("run", "--once");
    stage.sluice("sql", LINES);
    stage.sluice("sql", HELD);

    stage.say(
        "Lena arrives, and an operator mends the line. Both invoices go through the route again.");
    String id =
        stage.value("select id from sluice_held where process = 'invoices' and row_key = '2'");
    stage.deliver("later/receivers-more.csv");
    stage.sluice("quarantine", "fix", id, "lines.1.amount=5");
    stage.sluice("run", "--once");
    stage.sluice("sql", LINES);
  }
}
