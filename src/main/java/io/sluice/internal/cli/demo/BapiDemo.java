package io.sluice.internal.cli.demo;

/** The demo's story of the kind {@code bapi}, told with the examples. */
final class BapiDemo {
  private static final String PLAIN_JOIN =
      """
      select event_id as "SEQUENCE_NO", line as "POSITIONS.ITEM_NO", type as "POSITIONS.TYPE",
        amount as "POSITIONS.AMOUNT", line as "POSCHARACTERISTICS.ITEM_NO", name as "POSCHARACTERISTICS.NAME"
      from transaction_items cross join (values ('COST_CENTER'), ('PRODUCT'), ('REGION')) as c(name)
      order by 1, 2, 6
      """;

  private BapiDemo() {}

  static void tell(DemoHome stage) {
    stage.say("Two business events are to be posted in SAP. Each item has three characteristics.");
    stage.deliver("transactions.csv", "transaction_items.csv");
    stage.show("data/inbox/transaction_items.csv");
    stage.sluice("run", "--once");

    stage.say(
        "A row-based connector stops reading a table at its first repeated row. From the plain join it loses item 2.");
    stage.export(PLAIN_JOIN, "join.csv");
    stage.show("join.csv");
    stage.sluiceFindingFault("flat", "verify", "join.csv");

    stage.say("In Sluice's rows a table repeats only its last row, so every item arrives.");
    String run =
        stage.value("select id from sluice_runs where process = 'transfer' and inserted > 0");
    String file = "data/outbox/transfer-" + run + ".csv";
    stage.show(file);
    stage.sluice("flat", "verify", file);

    stage.say("Both events are recorded, and no later run posts them again.");
    stage.sluice("calls", "list");
  }
}
