package io.sluice.internal.cli.demo;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.Sluice;
import io.sluice.internal.cli.service.SluiceService;
import io.sluice.internal.run.engine.Engine;
import io.sluice.standin.DominoDatabase;
import io.sluice.standin.DominoStandIn;
import io.sluice.standin.SapFault;
import io.sluice.standin.SapStandIn;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Gives every page of the console something to show. It replays a day of deliveries on a clock that
 * is set back, and keeps the stand-ins running that they need.
 */
final class DemoHistory implements AutoCloseable {
  private static final List<String> KNOWN = List.of("Anna", "Omar", "Peter", "Lena");

  /** The first comes most often. */
  private static final List<String> UNKNOWN =
      List.of("Nordlicht GmbH", "Baltic Freight", "Yusuf", "Atelier Roux", "Anna B.", "Kōji");

  /** Hours ago, and the payments that came then. */
  private static final int[][] DELIVERIES = {
    {22, 640},
    {21, 910},
    {20, 780},
    {18, 420},
    {16, 260},
    {13, 1480},
    {12, 2150},
    {11, 1720},
    {9, 330},
    {6, 580},
    {5, 1130},
    {4, 1390},
    {3, 960},
    {1, 720}
  };

  private static final String HEADER = "id,sender,receiver,date,amount\n";
  private static final String POSTINGS =
      """
      kind: bapi
      function: Z_POST_REFUND
      events: {file: {match: "refunds*.jsonl"}, key: [refund]}
      fields: {REFUND: refund, AMOUNT: amount}
      deliver:
        soap: {url: "%s", client: "100", user: demo, password: demo, commit: function}
      """;

  private static final String SUPPLIERS =
      """
      kind: sync
      domino: {url: "%s", scope: purchasing, user: demo, password: demo}
      form: Supplier
      table: supplier
      key: [name]
      columns:
        name: {item: Name, type: text}
        street: {item: Street, type: text, owner: both}
        terms: {item: Terms, type: text, owner: both}
      """;

  private final DemoHome demo;
  private final SapStandIn sap;
  private final DominoStandIn domino;
  private final Random random = new Random(1);
  private volatile Duration back = Duration.ZERO;
  private int payments = 1000;

  DemoHistory(DemoHome demo) throws IOException {
    this.demo = demo;
    sap = new SapStandIn(0, Set.of());
    domino = new DominoStandIn(0);
  }

  void replay() {
    try {
      deliver();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void deliver() throws InterruptedException {
    demo.write("config/processes/refunds.yaml", POSTINGS.formatted(sap.url()));
    demo.write("config/processes/suppliers.yaml", SUPPLIERS.formatted(domino.url()));
    InstantSource time = () -> Instant.now().minus(back);
    Sluice.Builder builder =
        Sluice.builder().pace(Engine.Pace.ONCE).clock(time.withZone(ZoneOffset.UTC));
    try (SluiceService service = SluiceService.start(demo.settings(), builder)) {
      for (int[] delivery : DELIVERIES) {
        back = Duration.ofHours(delivery[0]);
        demo.write("data/inbox/payments-" + (24 - delivery[0]) + ".csv", payments(delivery[1]));
        service.awaitExhausted();
      }
      back = Duration.ofMinutes(20);
      demo.write("data/inbox/receivers-export.csv", "customer,town\nYusuf,Izmir\n");
      demo.write("data/inbox/orders-today.jsonl", orders());
      conflict(service);
      refund(1, service);
      sap.fail(SapFault.GATEWAY, 1);
      refund(2, service);
    }
  }

  private void conflict(SluiceService service) throws InterruptedException {
    DominoDatabase purchasing = domino.database("purchasing");
    String unid =
        purchasing.create(
            "Supplier", Map.of("Name", "Nordlicht GmbH", "Street", "Kai 4", "Terms", "30 days"));
    demo.write("data/inbox/suppliers.ok", "");
    service.awaitExhausted();
    purchasing.edit(unid, Map.of("Street", "Am Kai 4a", "Terms", "45 days"));
    demo.sql("update supplier set street = 'Kai 14', terms = '14 days, less 2%'");
    demo.write("data/inbox/suppliers.ok", "");
    service.awaitExhausted();
  }

  private void refund(int number, SluiceService service) throws InterruptedException {
    demo.write(
        "data/inbox/refunds-" + number + ".jsonl",
        JsonNodeFactory.instance.objectNode().put("refund", "R-" + number).put("amount", "49.95")
            + "\n");
    service.awaitExhausted();
  }

  /** One of the last has a bad amount, so that its customer's next one waits. */
  private String orders() {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < 240; i++) {
      ObjectNode order =
          JsonNodeFactory.instance
              .objectNode()
              .put("id", 5000 + i)
              .put("customer", KNOWN.get(i % KNOWN.size()));
      lines
          .append(
              i == 233
                  ? order.put("amount", "twelve")
                  : order.put("amount", 1 + random.nextInt(90)))
          .append('\n');
    }
    return lines.toString();
  }

  private String payments(int count) {
    StringBuilder file = new StringBuilder(HEADER);
    for (int i = 0; i < count; i++) {
      int odd = random.nextInt(1000);
      String receiver =
          odd < 9
              ? UNKNOWN.get(random.nextInt(1 + random.nextInt(UNKNOWN.size())))
              : KNOWN.get(odd % KNOWN.size());
      String date = random.nextInt(1000) == 0 ? "20240431" : "20240430";
      String sign = random.nextInt(2000) == 0 ? "-" : "";
      String amount = sign + (1 + random.nextInt(900)) + "." + (10 + random.nextInt(90));
      file.append(
              String.join(
                  ",",
                  String.valueOf(++payments),
                  odd % 3 == 0 ? "Iris" : "Marc",
                  receiver,
                  date,
                  amount))
          .append('\n');
    }
    return file.toString();
  }

  @Override
  public void close() {
    sap.close();
    domino.close();
  }
}
