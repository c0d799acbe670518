package io.sluice.internal.quarantine;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.standin.DominoDatabase;
import io.sluice.standin.DominoStandIn;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A process {@code p} of one kind, which books an amount for a customer in the table {@code
 * booking}. A booking is faulty as long as the load {@code customers} lacks its customer.
 */
enum KindUnderTest {
  LOAD {
    @Override
    void declare(TestHome home, DominoStandIn domino) {
      home.load(
          "p",
          "table: booking\nkey: [id]\ncolumns: {id: integer, customer: text, amount: integer}\n"
              + LOOKUP);
    }
  },

  ROUTE {
    @Override
    void declare(TestHome home, DominoStandIn domino) throws IOException {
      home.execute(TABLES);
      home.process("p", "kind: route\nresolvedBy: [customers]\nrepeats: load");
      Files.writeString(
          Files.createDirectories(home.root().resolve("routes")).resolve("p.yaml"),
          """
          - route:
              id: p
              from:
                uri: "direct:p"
                steps:
                  - unmarshal: {json: {}}
                  - split:
                      simple: "${body}"
                      steps:
                        - to: "%s"
          """
              .formatted(INSERT));
    }

    @Override
    void deliver(TestHome home, DominoStandIn domino, List<Booking> bookings) {
      home.context().createProducerTemplate().sendBody("direct:p", json(bookings));
    }
  },

  BAPI {
    @Override
    void declare(TestHome home, DominoStandIn domino) {
      home.execute(TABLES);
      home.process(
          "p",
          """
          kind: bapi
          function: Z_BOOK
          events: {file: {match: "p*"}, key: [id]}
          fields: {ID: id, CUSTOMER: customer, AMOUNT: amount}
          deliver:
            to: "sql:insert into booking values (cast(:#ID as integer), :#CUSTOMER, cast(:#AMOUNT as integer))"
          """
              + LOOKUP);
    }
  },

  PACKAGE {
    @Override
    void declare(TestHome home, DominoStandIn domino) {
      home.execute(TABLES);
      home.process(
          "p",
          """
          kind: package
          interfaces: {in: {file: {match: "p*"}}}
          id: /id
          resolvedBy: [customers]
          to: "%s"
          """
              .formatted(INSERT));
    }

    /** A message that is sent again takes the place of the held one, and is delivered anew. */
    @Override
    boolean keepsRecordOfRepeat() {
      return false;
    }
  },

  SYNC {
    @Override
    void declare(TestHome home, DominoStandIn domino) {
      domino.database("bookings");
      home.process(
          "p",
          """
          kind: sync
          domino: {url: "%s", scope: bookings, user: demo, password: demo}
          form: Booking
          table: booking
          key: [id]
          columns:
            id: {item: id, type: integer}
            customer: {item: customer, type: text}
            amount: {item: amount, type: integer}
          """
                  .formatted(domino.url())
              + LOOKUP);
    }

    /** An unchanged document is not saved, and the run reads it again within its overlap. */
    @Override
    void deliver(TestHome home, DominoStandIn domino, List<Booking> bookings) {
      DominoDatabase database = domino.database("bookings");
      domino.clock().advance(Duration.ofSeconds(10));
      for (Booking booking : bookings) {
        Map<String, Object> items =
            Map.of("id", booking.id(), "customer", booking.customer(), "amount", booking.amount());
        database.unids().stream()
            .map(database::document)
            .filter(it -> it.items().path("id").asInt() == booking.id())
            .findFirst()
            .ifPresentOrElse(
                it -> {
                  if (!it.items().path("customer").asText().equals(booking.customer())
                      || it.items().path("amount").asInt() != booking.amount()) {
                    database.edit(it.unid(), items);
                  }
                },
                () -> database.create("Booking", items));
      }
      home.trigger("p");
    }
  },

  /** Not one of Sluice's own. */
  BOOKING {
    @Override
    void declare(TestHome home, DominoStandIn domino) {
      home.execute(TABLES);
      home.process("p", "kind: booking\nfile: p*\ncustomers: customers");
    }
  };

  private static final String LOOKUP =
      "rules: {UNKNOWN: {lookup: customers, match: {customer: name}}}\n";
  private static final String INSERT =
      "sql:insert into booking values (:#id, :#customer, :#amount)";

  /** The table has no key, so that a booking that is applied twice shows. */
  private static final String[] TABLES = {
    "create table customers (name varchar(100) primary key)",
    "create table booking (id integer, customer varchar(100) references customers, amount integer)"
  };

  record Booking(int id, String customer, int amount) {}

  abstract void declare(TestHome home, DominoStandIn domino) throws IOException;

  void deliver(TestHome home, DominoStandIn domino, List<Booking> bookings) {
    home.deliver("p.json", json(bookings));
  }

  boolean keepsRecordOfRepeat() {
    return true;
  }

  private static String json(List<Booking> bookings) {
    return new ObjectMapper().valueToTree(bookings).toString();
  }
}
