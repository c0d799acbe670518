package io.sluice.internal.cli.demo;

/** Demonstrates the kind {@code package} with the examples. */
final class PackageDemo {
  private PackageDemo() {}

  static void run(DemoHome demo) {
    demo.explain(
        "Orders come as messages, and are booked many to a transaction. One has a bad amount, and one comes twice.");
    demo.deliver("orders.jsonl");
    demo.show("data/inbox/orders.jsonl");
    demo.sluice("run", "--once");

    demo.explain("The bad order is held. Only Lena's next one waits for it.");
    demo.sluice("messages", "list");

    demo.explain("An operator mends it, and both are booked, in their order.");
    String id = demo.value("select id from sluice_held where process = 'orders'");
    demo.sluice("quarantine", "fix", id, "amount=12");
    demo.sluice("run", "--once");
    demo.sluice(
        "sql", "select id, correlation, status, package_id from sluice_messages order by id");
  }
}
