package io.sluice.internal.cli.demo;

/** Demonstrates the kind {@code route} with the examples. */
final class RouteDemo {
  private static final String LINES = "select * from invoice_line order by invoice, item";
  private static final String HELD =
      "select row_key, place from sluice_held join sluice_errors e on held_id = id where e.status = 'open' order by id";

  private RouteDemo() {}

  static void run(DemoHome demo) {
    demo.explain(
        "Someone's Camel route stores invoices, and has no error handling. Sluice guards each of its steps.");
    demo.sluice("guard");

    demo.explain(
        "Invoice 2 has a bad last line, and invoice 3 an unknown receiver. Both are undone and held.");
    demo.copy("invoices.json", "data/invoices");
    demo.show("data/invoices/invoices.json");
    demo.sluice("run", "--once");
    demo.sluice("sql", LINES);
    demo.sluice("sql", HELD);

    demo.explain(
        "Lena arrives, and an operator mends the line. Both invoices go through the route again.");
    String id =
        demo.value("select id from sluice_held where process = 'invoices' and row_key = '2'");
    demo.deliver("later/receivers-more.csv");
    demo.sluice("quarantine", "fix", id, "lines.1.amount=5");
    demo.sluice("run", "--once");
    demo.sluice("sql", LINES);
  }
}
