package io.sluice.internal.cli.demo;

/** The demo's story of the kind {@code package}, told with the examples. */
final class PackageDemo {
  private PackageDemo() {}

  static void tell(DemoHome stage) {
    stage.say(
        "Orders come as messages, and are booked many to a transaction. One has a bad amount, and one comes twice.");
    stage.deliver("orders.jsonl");
    stage.show("data/inbox/orders.jsonl");
    stage.sluice("run", "--once");

    stage.say("The bad order is held. Only Lena's next one waits for it.");
    stage.sluice("messages", "list");

    stage.say("An operator mends it, and both are booked, in their order.");
    String id = stage.value("select id from sluice_held where process = 'orders'");
    stage.sluice("quarantine", "fix", id, "amount=12");
    stage.sluice("run", "--once");
    stage.sluice(
        "sql", "select id, correlation, status, package_id from sluice_messages order by id");
  }
}
