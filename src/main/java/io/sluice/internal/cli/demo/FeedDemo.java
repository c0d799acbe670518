package io.sluice.internal.cli.demo;

/** Demonstrates a feed of full files and deltas, with a late file and an undo. */
final class FeedDemo {
  private static final String PROCESS =
      """
      kind: load
      file:
        match: "prices_*.csv"
        name: 'prices_(full|delta)_(?<day>\\d{8})\\.csv'
        order: day
        snapshot: "prices_full_*"
      key: [article]
      history: {table: price_history, at: day}
      columns:
        article: text
        price: decimal(10,2)
        day: {type: date, from: file.day}
      """;
  private static final String PRICES = "select * from prices order by article";
  private static final String HISTORY =
      "select price, valid_from, valid_to from price_history where article = 'tea' order by valid_from";

  private FeedDemo() {}

  static void run(DemoHome demo) {
    demo.write("config/processes/prices.yaml", PROCESS);
    demo.explain(
        "5. Prices come as a full file and daily deltas. The delta of 2 May comes after that of 3 May, and takes its place in the order.");
    demo.write("data/inbox/prices_full_20240501.csv", "article,price\ntea,3.00\ncoffee,5.00\n");
    demo.write("data/inbox/prices_delta_20240503.csv", "article,price\ntea,340.00\n");
    demo.quietly("run", "--once");
    demo.write("data/inbox/prices_delta_20240502.csv", "article,price\ntea,3.20\ncoffee,5.50\n");
    demo.show("data/inbox/prices_delta_20240502.csv");
    demo.sluice("run", "--once");
    demo.sluice("sql", PRICES);
    demo.sluice("sql", HISTORY);
    demo.explain(
        "6. Tea does not cost 340. Sluice says where that came from, and takes the file back as if it had never come.");
    demo.sluice("trace", "prices", "article=tea");
    demo.sluice(
        "deliveries",
        "undo",
        demo.value("select id from sluice_deliveries where order_value = '20240503'"));
    demo.sluice("sql", PRICES);
    demo.sluice("sql", HISTORY);
  }
}
