package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.kinds.MessageFilter;
import io.sluice.internal.operate.records.RecordSelection;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What comes again neither doubles a message nor undoes an operator's decision. */
class RepeatsTest extends OnAPackage {
  private void deliverAs(String file, String text) {
    home.deliver(file, text.getBytes(StandardCharsets.UTF_8));
    home.runOnce();
  }

  @Test
  void aDiscardAndACancellationStandUntilTheyAreTakenBack() {
    orders();
    deliver("A1!", "B1!", "B2");
    home.runOnce();
    RecordSelection first = held();
    operator().discard(first);
    actions().cancel(message("B1"), MessageFilter.NONE);
    RecordSelection second =
        new RecordSelection(List.of(first.ids().get(0) + 1), first.filter(), null);
    allowAnyAmount();
    deliver("A1!", "B1!", "B2");
    home.runOnce();
    assertThat(booked()).containsExactly("B2");

    operator().retry(first);
    operator().retry(second);
    home.runOnce();
    assertThat(booked()).containsExactly("B2", "A1", "B1");
    assertThat(home.quarantine()).containsExactly("A1,released", "B1,released");
  }

  @Test
  void aDiscardThatIsTakenBackWaitsBehindWhatHoldsItsKeyNow() {
    orders();
    deliver("A1!", "A2!");
    home.runOnce();
    RecordSelection first = held();
    operator().discard(first);
    home.runOnce();
    operator().retry(first);
    home.runOnce();
    assertThat(messages()).containsExactly("A1,waiting", "A2,held");

    allowAnyAmount();
    home.trigger("orders").runOnce();
    assertThat(booked()).containsExactly("A2", "A1");
  }

  @Test
  void aFixOutlastsEveryEarlierTextButNotANewOne() {
    orders();
    String both = order("A1!").replace("-1", "-9") + "\n" + order("A1!");
    deliverAs("orders.jsonl", both);
    fix("amount", "-2");
    deliverAs("orders.jsonl", both);
    assertThat(
            home.rows(
                "select count(*) from sluice_record where status = 'held' and fixed_content is not null"))
        .containsExactly("1");

    deliverAs("orders.jsonl", order("A1"));
    assertThat(home.rows("select amount from booked")).containsExactly("5.00");
  }

  @Test
  void aSecondFixOutlastsARepeatOfTheTextThatTheFirstMade() {
    orders();
    deliver("A1!");
    home.runOnce();
    fix("customer", "B");
    home.runOnce();
    String afterFirstFix = home.value("select payload from sluice_message where state = 'held'");
    fix("amount", "-2");
    home.runOnce();

    home.deliver("orders-again.jsonl", afterFirstFix);
    home.runOnce();
    allowAnyAmount();
    home.trigger("orders").runOnce();

    assertThat(home.rows("select id, customer, amount from booked")).containsExactly("A1,B,-2.00");
  }

  @Test
  void aFixOfABundleOutlastsARepeatAlsoOnceItHasGatheredAnew() {
    orders(
        "collect: {count: 2}",
        "to: \"sql:insert into booked (amount) values (:#${body[messages][0][amount]}), (:#${body[messages][1][amount]})\"");
    deliver("A1!", "A2!");
    home.runOnce();
    fix("messages.0.amount", "7");
    deliver("A1!");
    home.runOnce();
    deliverAs("orders.jsonl", order("A2!").replace("-1", "-2"));
    deliver("A1!", "A2");
    home.runOnce();

    assertThat(home.rows("select amount from booked order by n")).containsExactly("7.00", "5.00");
  }

  @Test
  void aFixOfABundleOutlastsARepeatThatFollowsTheReplacementOfAnotherOfItsMessages() {
    orders(
        "collect: {count: 2}",
        "to: \"sql:insert into booked (amount) values (:#${body[messages][0][amount]}), (:#${body[messages][1][amount]})\"");
    deliver("A1!", "A2!");
    home.runOnce();
    fix("messages.0.amount", "7");
    home.runOnce();
    deliver("A2", "A1!");
    home.runOnce();

    assertThat(home.rows("select amount from booked order by n")).containsExactly("7.00", "5.00");
    assertThat(home.quarantine()).containsExactly("A,superseded");
  }

  @Test
  void aMessageThatAFixHasGivenAnotherIdIsNotDeliveredAgainUnderItsOldOne() {
    orders();
    deliver("A1!");
    home.runOnce();
    fix("id", "A9");
    allowAnyAmount();
    home.runOnce();
    deliver("A1!");
    home.runOnce();
    assertThat(booked()).containsExactly("A9");

    deliver("A1");
    home.runOnce();
    assertThat(booked()).containsExactly("A9", "A1");
  }

  @Test
  void aFileWithoutIdsThatComesAgainGivesOnlyWhatIsNew() {
    orders("id:");
    String start = order("A1") + "\n" + order("A1") + "\n";
    deliverAs("orders.jsonl", start + order("A2").substring(0, 20));
    assertThat(home.quarantine()).containsExactly(",held");

    deliverAs("orders.jsonl", start + order("A2") + "\n" + order("A1"));
    deliverAs(
        "orders-2.jsonl", (start + order("A2") + "\n" + order("A1") + "\n").replace("\n", "\r\n"));
    assertThat(booked()).containsExactly("A1", "A1", "A2", "A1");
    assertThat(home.quarantine()).containsExactly(",superseded");
  }

  @Test
  void aSingleMessageMayRecurUnderAnotherNameAndAnyFileWhereRepeatsAreWanted() {
    orders("id:");
    home.deliver("orders-1.json", order("A1")).deliver("orders-2.json", order("A1")).runOnce();
    assertThat(booked()).hasSize(2);

    orders("id:", "repeats: load");
    deliverAs("orders-1.json", order("A1"));
    assertThat(booked()).hasSize(3);
  }

  @Test
  void eachFaultyTextOfAnIdSupersedesTheOneBefore() {
    orders("collect: {count: 1}", "to: log:bundles");
    home.deliver(
        "orders.jsonl",
        "{\"id\": \"A1\", \"amount\": 1}",
        "{\"id\": \"B1\", \"amount\": 1}",
        "{\"id\": \"A1\", \"amount\": 2}",
        "{\"id\": \"A1\", \"amount\": 3}",
        order("B1"));

    home.runOnce();

    assertThat(messages())
        .containsExactly("A1,cancelled", "B1,cancelled", "A1,cancelled", "A1,held", "B1,delivered");
  }

  @Test
  void oneMessageIsNotWrittenOverAnother() {
    orders("to: \"file:{{sluice.home}}/data/sent?file-name=${header.SluiceKey}.json\"");
    deliver("A1", "A2");
    home.runOnce();
    assertThat(home.read("data/sent/A.json")).contains("A1");
    assertThat(messages()).containsExactly("A1,delivered", "A2,held");

    // As after a crash, the file is there and its message is sent again.
    home.execute("delete from sluice_message where sender_id = 'A1'");
    operator().discard(held());
    deliver("A1");
    home.runOnce();
    assertThat(messages()).containsExactly("A2,cancelled", "A1,delivered");
  }
}
