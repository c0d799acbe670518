package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.operate.kinds.MessageFilter;
import java.io.IOException;
import java.nio.file.Files;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

class HoldingTest extends OnAPackage {
  @Test
  void theBadThirdOfFiveIsHeldAlone() {
    orders();
    deliver("A1", "B1", "C1!", "D1", "E1");

    assertThat(home.runOnce())
        .containsExactly(
            "orders file: 0 selected; 5 messages passed on for delivery",
            "orders message: 5 selected, 4 inserted, 1 held");

    assertThat(booked()).containsExactly("A1", "B1", "D1", "E1");
    assertThat(home.openErrors()).containsExactly("C1,DELIVERY_FAILED");
    assertThat(home.rows("select source, line, payload from sluice_held"))
        .containsExactly("orders.jsonl,3," + order("C1!"));
    assertThat(
            home.rows(
                "select interface, correlation, status, package_id from sluice_messages where delivered_at is null"))
        .containsExactly("order,C,held,");
    assertThat(home.rows("select messages, bytes, status from sluice_packages"))
        .containsExactly("4," + 4 * order("A1").length() + ",delivered");
  }

  @Test
  void laterMessagesOfTheKeyWaitUntilARetryPasses() {
    orders("packaging: {messages: 2}");
    deliver("A1!", "A2", "B1", "A3", "A4", "A5");
    home.runOnce();
    assertThat(messages())
        .containsExactly(
            "A1,held", "A2,waiting", "B1,delivered", "A3,waiting", "A4,waiting", "A5,waiting");

    actions().retry(message("A1"), MessageFilter.NONE);
    home.runOnce();
    assertThat(booked()).containsExactly("B1");
    assertThat(home.quarantine()).containsExactly("A1,held");

    allowAnyAmount();
    actions().retry(message("A1"), MessageFilter.NONE);
    deliver("A6");

    assertThat(home.runOnce()).contains("orders message: 6 selected, 6 inserted, 1 released");
    assertThat(booked()).containsExactly("B1", "A1", "A2", "A3", "A4", "A5", "A6");
    assertThat(home.quarantine()).containsExactly("A1,released");
    assertThat(packageSizes()).containsExactly("1", "2", "2", "1", "1");
  }

  @Test
  void aDiscardFreesTheKeyUpToTheNextBadMessage() {
    orders();
    deliver("A1!", "A2", "A3!", "A4");
    home.runOnce();

    operator().discard(held());
    assertThat(messages()).startsWith("A1,cancelled");
    home.runOnce();
    assertThat(messages()).containsExactly("A1,cancelled", "A2,delivered", "A3,held", "A4,waiting");

    actions().cancel(message("A3"), MessageFilter.NONE);
    home.runOnce();
    assertThat(booked()).containsExactly("A2", "A4");
    assertThat(home.quarantine()).containsExactly("A1,discarded", "A3,discarded");
  }

  @Test
  void aFixKeepsItsPlaceUnlessItChangesTheKey() {
    orders();
    deliver("A1!", "A2", "B1!", "B2", "C1");
    home.runOnce();

    fix("amount", "7.50");
    home.runOnce();
    fix("amount", "1");
    fix("customer", "C");
    home.runOnce();

    assertThat(home.rows("select id, customer, amount from booked order by n"))
        .containsExactly("C1,C,5.00", "A1,A,7.50", "A2,A,5.00", "B2,B,5.00", "B1,C,1.00");
    assertThat(home.rows("select status, count(*) from sluice_messages group by status"))
        .containsExactly("delivered,5");
  }

  @Test
  void aRepeatedIdIsSkippedUnlessItsMessageIsHeld() {
    orders();
    deliver("A1!", "A2", "B1", "B1");
    home.runOnce();
    deliver("B1", "A2", "A3", "A1");

    assertThat(home.runOnce())
        .contains("orders file: 2 selected, 2 skipped; 2 messages passed on for delivery");

    assertThat(booked()).containsExactly("B1", "A1", "A2", "A3");
    assertThat(home.quarantine()).containsExactly("A1,superseded");
  }

  @Test
  void unreadableJsonIsHeldWithItsTextAndCanBeGivenAnew() {
    orders();
    home.deliver("orders.jsonl", order("A1"), "{\"id\": \"A2\", ", "42", order("A3"));
    home.runOnce();
    assertThat(booked()).containsExactly("A1", "A3");
    assertThat(
            home.rows(
                "select line, payload, code from sluice_held join sluice_errors on held_id = id order by id"))
        .containsExactly("2,{\"id\": \"A2\", ,MALFORMED_ROW", "3,42,MALFORMED_ROW");

    assertThatThrownBy(() -> fix("amount", "1")).hasMessageContaining("Give all of it anew");
    assertThatThrownBy(() -> fix("payload", order("A1")))
        .hasMessageContaining("would take the id A1");
    fix("payload", order("A2"));
    home.runOnce();
    deliver("A2");
    home.runOnce();

    assertThat(booked()).containsExactly("A1", "A3", "A2");
    assertThat(home.quarantine()).containsExactly("A2,released", ",held");
  }

  @Test
  void aMissingTableFailsTheRunAndHoldsNothing() {
    orders();
    home.execute("alter table booked rename to away");
    deliver("A1", "A2");

    assertThat(home.runOnce())
        .last()
        .asString()
        .startsWith("orders message: failed")
        .contains("booked");
    assertThat(messages()).containsExactly("A1,waiting", "A2,waiting");

    home.execute("alter table away rename to booked");
    home.runOnce();
    assertThat(booked()).containsExactly("A1", "A2");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void aRunOfTheReferenceReleasesWhatItLacked() {
    home.load("customers", "key: [name]\ncolumns: {name: text}").runOnce();
    home.execute("alter table booked add foreign key (customer) references customers");
    home.load("totals", "after: [orders]\ncolumns: {n: integer}");
    orders("resolvedBy: [customers]");
    deliver("A1", "A2");
    home.runOnce();
    home.deliver("customers.csv", "name", "A");

    assertThat(home.runOnce())
        .contains(
            "orders message: 2 selected, 2 inserted, 1 released", "totals upstream: 0 selected");
    assertThat(booked()).containsExactly("A1", "A2");
  }

  @Test
  void aCorrectionThatComesBeforeItsMessageHasFailedIsNotLost() {
    orders();
    deliver("A1!", "A2", "B1", "A1", "B1!");
    home.runOnce();

    assertThat(booked()).containsExactly("B1", "A1", "A2");
    assertThat(home.quarantine()).containsExactly("A1,superseded");
  }

  @Test
  void anIdIsKnownForTheRetentionAfterItsDeliveryHoweverLongItWasHeld() {
    home.set("sluice.retention", "30d");
    orders();
    deliver("A1!");
    home.runOnce();
    home.execute("update sluice_message set received_at = received_at - interval '40' day");
    allowAnyAmount();
    home.trigger("orders").runOnce();

    deliver("A1");
    home.runOnce();

    assertThat(booked()).containsExactly("A1");
  }

  @Test
  void aFileThatCannotBeReplacedFailsTheRunButANameThatIsTakenHoldsItsMessage() throws IOException {
    Files.createDirectories(home.root().resolve("out/taken/full"));
    String to = "to: 'file:{{sluice.home}}/out?fileName=taken%s'";
    orders(to.formatted("&file-exist=Override"));
    deliver("A1");

    assertThat(home.runOnce()).last().asString().startsWith("orders message: failed");
    assertThat(messages()).containsExactly("A1,waiting");

    orders(to.formatted(""));
    home.runOnce();

    assertThat(messages()).containsExactly("A1,held");
  }

  /** A receiver whose certificate has expired. */
  public static final class Expired {
    public void receive() throws SSLHandshakeException {
      throw new SSLHandshakeException("validity check failed");
    }
  }

  @Test
  void anExpiredCertificateFailsTheRunAndHoldsNothing() {
    orders("to: 'class:" + Expired.class.getName() + "'");
    deliver("A1");

    assertThat(home.runOnce()).last().asString().contains("failed", "validity check");
    assertThat(messages()).containsExactly("A1,waiting");
  }
}
