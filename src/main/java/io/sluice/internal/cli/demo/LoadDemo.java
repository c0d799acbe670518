package io.sluice.internal.cli.demo;

/** Demonstrates the kind {@code load} with the examples. */
final class LoadDemo {
  private static final String TOTALS = "select * from totals order by receiver";

  private LoadDemo() {}

  static void run(DemoHome demo) {
    demo.explain(
        "1. Payments arrive with the lists of senders and receivers. Good rows load, and bad ones are held.");
    demo.deliver("senders.csv", "receivers.csv", "payments.csv");
    demo.show("data/inbox/payments.csv");
    demo.sluice("run", "--once");
    demo.sluice("sql", TOTALS);

    demo.explain("2. Each held row keeps its reasons, and Sluice knows what it waits for.");
    demo.sluice("quarantine", "list");
    demo.sluice("errors");

    demo.explain(
        "3. A new list of receivers brings Peter. His payment loads by itself, and the totals follow.");
    demo.deliver("later/receivers-new.csv");
    demo.show("data/inbox/receivers-new.csv");
    demo.sluice("run", "--once");
    demo.sluice("sql", TOTALS);

    demo.explain("4. No delivery will bring a 30 February, so an operator fixes that row.");
    String id = demo.value("select held_id from sluice_errors where code = 'BAD_DATE'");
    demo.sluice("quarantine", "fix", id, "date=20240229");
    demo.sluice("run", "--once");
    demo.sluice("sql", TOTALS);
    demo.sluice("errors");
  }
}
