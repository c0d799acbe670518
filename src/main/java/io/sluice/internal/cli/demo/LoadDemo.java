package io.sluice.internal.cli.demo;

/** The demo's story of the kind {@code load}, told with the examples. */
final class LoadDemo {
  private static final String TOTALS = "select * from totals order by receiver";

  private LoadDemo() {}

  static void tell(DemoHome stage) {
    stage.say(
        "1. Payments arrive with the lists of senders and receivers. Good rows load, and bad ones are held.");
    stage.deliver("senders.csv", "receivers.csv", "payments.csv");
    stage.show("data/inbox/payments.csv");
    stage.sluice("run", "--once");
    stage.sluice("sql", TOTALS);

    stage.say("2. Each held row keeps its reasons, and Sluice knows what it waits for.");
    stage.sluice("quarantine", "list");
    stage.sluice("errors");

    stage.say(
        "3. A new list of receivers brings Peter. His payment loads by itself, and the totals follow.");
    stage.deliver("later/receivers-new.csv");
    stage.show("data/inbox/receivers-new.csv");
    stage.sluice("run", "--once");
    stage.sluice("sql", TOTALS);

    stage.say("4. No delivery will bring a 30 February, so an operator fixes that row.");
    String id = stage.value("select held_id from sluice_errors where code = 'BAD_DATE'");
    stage.sluice("quarantine", "fix", id, "date=20240229");
    stage.sluice("run", "--once");
    stage.sluice("sql", TOTALS);
    stage.sluice("errors");
  }
}
