package io.sluice.internal.cli.demo;

/** Demonstrates the kind {@code bapi} with the examples. */
final class BapiDemo {
  private static final String PLAIN_JOIN =
      """
      select event_id as "SEQUENCE_NO", line as "POSITIONS.ITEM_NO", type as "POSITIONS.TYPE",
        amount as "POSITIONS.AMOUNT", line as "POSCHARACTERISTICS.ITEM_NO", name as "POSCHARACTERISTICS.NAME"
      from transaction_items cross join (values ('COST_CENTER'), ('PRODUCT'), ('REGION')) as c(name)
      order by 1, 2, 6
      """;

  private BapiDemo() {}

  static void run(DemoHome demo) {
    demo.explain(
        "Two business events are to be posted in SAP. Each item has three characteristics.");
    demo.deliver("transactions.csv", "transaction_items.csv");
    demo.show("data/inbox/transaction_items.csv");
    demo.sluice("run", "--once");

    demo.explain(
        "A row-based connector stops reading a table at its first repeated row. From the plain join it loses item 2.");
    demo.export(PLAIN_JOIN, "join.csv");
    demo.show("join.csv");
    demo.sluiceExpectingFailure("flat", "verify", "join.csv");

    demo.explain("In Sluice's rows a table repeats only its last row, so every item arrives.");
    String run =
        demo.value("select id from sluice_runs where process = 'transfer' and inserted > 0");
    String file = "data/outbox/transfer-" + run + ".csv";
    demo.show(file);
    demo.sluice("flat", "verify", file);

    demo.explain("Both events are recorded, and no later run posts them again.");
    demo.sluice("calls", "list");
  }
}
