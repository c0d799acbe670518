package io.sluice.internal.warning;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarningsTest extends OnBothDatabases {
  private static final String EMAILS =
      """
      columns: {id: integer, email: text}
      rules: {ODD: {check: "email like '%@%'", severity: warn}}
      """;
  private static final String ORDERS =
      """
      key: [shop, id]
      columns: {shop: text, id: integer, city: text}
      rules: {NO_CITY: {lookup: cities, match: {city: name}}}
      """;

  private List<String> warnings() {
    return home.rows("select code, row_key, source from sluice_warnings order by code, row_key");
  }

  @Test
  void aWarningFollowsItsRowThroughDeliveries() {
    home.load("people", "key: [id]\nmode: snapshot\n" + EMAILS);
    assertThat(home.deliver("people1", "id,email", "1,a", "2,b", "3,c", "4,d@x").runOnce())
        .containsExactly("people file: 4 selected, 4 inserted");
    assertThat(warnings()).containsExactly("ODD,1,people1", "ODD,2,people1", "ODD,3,people1");
    String opened = "select opened_at from sluice_warnings where row_key = '1'";
    String since = home.value(opened);

    home.deliver("people2", "id,email", "1,a", "2,b@x", "4,d").runOnce();

    assertThat(warnings()).containsExactly("ODD,1,people2", "ODD,4,people2");
    assertThat(home.value(opened)).isEqualTo(since);
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void onlyTheLastRowOfAKeyCountsAlsoAmongSmallFiles() {
    home.load("people", "key: [id]\n" + EMAILS);
    home.deliver("people1", "id,email", "1,a", "1,a@x", "2,b@x", "2,b", "3,c", "x,e");
    home.deliver("people2", "id,email", "3,c@x").deliver("people3", "id,email", "4,d@x");
    home.deliver("people4", "id,email", "5,e").runOnce();

    assertThat(warnings()).containsExactly("ODD,2,people1", "ODD,5,people4");
  }

  @Test
  void equalRowsWithoutAKeyShareAWarningUntilTheLastGoes() {
    home.load("people", "mode: snapshot\n" + EMAILS);
    home.deliver("people1", "id,email", "1,a", "1,a", "2,b").runOnce();
    home.deliver("people2", "id,email", "1,a", "3,c@x").runOnce();
    assertThat(warnings()).containsExactly("ODD,,people2");

    home.deliver("people3", "id,email", "3,c@x").runOnce();
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aRowThatDeletesClosesTheWarningsOfItsKey() {
    home.load("people", "key: [id]\ndeleteWhen: \"email = 'gone'\"\n" + EMAILS);
    home.deliver("people1", "id,email", "1,a", "2,b", "3,c").runOnce();
    home.deliver("people2", "id,email", "1,gone", "2,gone", "2,b@x", "9,gone").runOnce();

    assertThat(warnings()).containsExactly("ODD,3,people1");
  }

  @Test
  void aRejectedDeliveryLeavesNoWarning() {
    home.load("people", "key: [id]\nmaxHeld: 0\n" + EMAILS);
    home.deliver("people1", "id,email", "1,a", "x,b").runOnce();

    assertThat(warnings()).isEmpty();
  }

  @Test
  void warningsFollowAChangedAndARenamedProcess() throws Exception {
    String plain = "key: [id]\ntable: people\ncolumns: {id: integer, email: text}\n";
    home.load("people", plain).deliver("people1", many("id,email", "%d,a@x", "0,a")).runOnce();
    home.load("people", "key: [id]\n" + EMAILS).runOnce();
    assertThat(warnings()).containsExactly("ODD,0,");

    home.deliver("people2", "id,email", "0,b").runOnce();
    Files.delete(home.root().resolve("config/processes/people.yaml"));
    home.load("staff", "formerly: people\ntable: people\nkey: [id]\n" + EMAILS).runOnce();
    assertThat(home.rows("select process, source from sluice_warnings"))
        .containsExactly("staff,people2");

    home.load("staff", plain).runOnce();
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aLookupThatWarnsTakesNullAndKeepsTheDeliveryOfAReleasedRow() {
    home.execute(
        "create table cities (name varchar, zip varchar)", "create table shops (name varchar)");
    home.load(
        "orders",
        """
        key: [id]
        columns: {id: integer, shop: text, city: text, zip: text}
        rules:
          NO_CITY: {lookup: cities, match: {city: name}, take: {zip: zip}, severity: warn}
          NO_SHOP: {lookup: shops, match: {shop: name}}
        """);
    home.deliver("orders1", "id,shop,city", "1,A,Ulm").runOnce();
    assertThat(warnings()).isEmpty();

    home.execute("insert into shops values ('A')");
    home.runOnce();
    assertThat(home.rows("select id, zip from orders")).containsExactly("1,");
    assertThat(home.rows("select code, source, line, delivery from sluice_warnings"))
        .containsExactly("NO_CITY,orders1,2,1");

    home.execute("insert into cities values ('Ulm', '89073')");
    home.runOnce();
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aParentInTheSameTableMayComeLaterInTheFile() {
    home.load(
        "staff",
        """
        key: [id]
        columns: {id: integer, boss: integer}
        rules: {NO_BOSS: {parent: staff, match: {boss: id}, severity: warn}}
        """);
    assertThat(home.deliver("staff1", "id,boss", "1,2", "2,9").runOnce())
        .containsExactly("staff file: 2 selected, 2 inserted");
    assertThat(warnings()).containsExactly("NO_BOSS,2,staff1");
  }

  @Test
  void aCheckOnTheOwnTableDoesNotFindTheLoadedRowItself() {
    home.load(
        "people",
        """
        key: [id]
        columns: {id: integer, email: text}
        rules:
          TWICE:
            check: "not exists (select 1 from people p where p.email = people.email)"
            severity: warn
        """);
    home.deliver("people1", "id,email", "1,a", "2,a", "3,b").runOnce();
    home.runOnce();

    assertThat(warnings()).containsExactly("TWICE,2,people1");
  }

  @Test
  void aParentThatASnapshotRemovesIsMissedUntilItIsBackButAHeldOneIsNot() {
    home.load("orders", "key: [id]\nmode: snapshot\ncolumns: {id: integer, total: integer}");
    home.load(
        "items",
        """
        key: [id]
        columns: {id: integer, order_id: integer}
        rules: {NO_ORDER: {parent: orders, match: {order_id: id}}}
        """);
    home.deliver("orders1", "id,total", "1,5", "2,5");
    home.deliver("items1", "id,order_id", "10,1", "20,2").runOnce();

    home.deliver("orders2", "id,total", "2,x", "3,5").runOnce();
    assertThat(warnings()).containsExactly("NO_ORDER,10,");
    assertThat(home.rows("select id from items")).hasSize(2);

    home.deliver("orders3", "id,total", "1,5", "2,5").runOnce();
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aRunThatIsOwedDoesNotTakeThePlaceOfWatching() {
    home.load("cities", "key: [name]\ncolumns: {name: text}").load("orders", ORDERS);
    home.deliver("cities1", "name", "Ulm").deliver("orders1", "shop,id,city", "a,1,Ulm").runOnce();
    home.execute("delete from cities");
    home.trigger("orders").runOnce();

    assertThat(warnings()).containsExactly("NO_CITY,a|1,");
  }

  @Test
  void largeTablesAreWatchedForSqlWhileSluiceRuns() {
    loadLargeTables();
    home.set("sluice.resolver.every", "100ms").start();
    home.settle();

    home.execute("delete from cities where name in ('c7', 'c8')");
    Waiting.until(() -> warnings().size() == 2);
    assertThat(warnings()).containsExactly("NO_CITY,a\\|b|7,", "NO_CITY,a\\|b|8,");

    home.execute("delete from orders where id = 7");
    Waiting.until(() -> warnings().size() == 1);
    assertThat(warnings()).containsExactly("NO_CITY,a\\|b|8,");

    home.execute("insert into cities values ('c8')");
    Waiting.until(() -> warnings().isEmpty());
  }

  @Test
  void aLargeTableIsReadWholeOnlyWhenItsReferencesHaveChanged() {
    loadLargeTables();
    home.runOnce();

    // Only reading the whole table could find this row.
    home.execute("update orders set city = 'nowhere' where id = 1");
    home.runOnce();
    assertThat(warnings()).isEmpty();

    home.execute("delete from cities where name = 'c2'");
    home.runOnce();
    assertThat(warnings()).containsExactly("NO_CITY,a\\|b|1,", "NO_CITY,a\\|b|2,");
  }

  @Test
  void anErrorAndAWarningOfOneCodeHaveTheirOwnNotices() {
    home.set("sluice.notify.to", "file:{{sluice.home}}/data?fileName=told&fileExist=Append");
    home.load("cities", "key: [name]\ncolumns: {name: text}").load("orders", ORDERS);
    home.deliver("cities1", "name", "Ulm").deliver("orders1", "shop,id,city", "a,1,Ulm", "a,2,Hof");
    home.runOnce();
    home.execute("delete from cities");
    home.runOnce();
    home.deliver("cities2", "name", "Ulm").runOnce();

    assertThat(home.read("data/told").lines())
        .satisfiesExactly(
            notice -> assertThat(notice).contains("error_opened"),
            notice ->
                assertThat(notice)
                    .contains("warning_opened", "orders: warning NO_CITY applies to 1 loaded row"),
            notice -> assertThat(notice).contains("warning_closed", "warning NO_CITY is closed"));
  }

  @Test
  void aReferenceThatHasOnlyGrownClosesWarningsWithoutTheTableBeingRead() {
    loadLargeTables();
    // Only reading the whole table could find this row, and the first load gives no cause for that.
    home.execute("update orders set city = 'nowhere' where id = 1");
    home.deliver("cities2", "name", "Ulm").runOnce();
    assertThat(warnings()).isEmpty();

    home.execute("update cities set name = 'Hof' where name = 'c2'");
    home.runOnce();
    assertThat(warnings()).hasSize(2);

    home.deliver("cities3", "name", "nowhere").runOnce();
    assertThat(warnings()).containsExactly("NO_CITY,a\\|b|2,");
  }

  @Test
  void aSecondMatchGivesTheRowsOfALookupThatTakesAndWarnsAWarning() {
    home.execute("create table cities (name varchar, zip varchar)");
    home.execute("insert into cities values ('Ulm', '1')");
    home.load(
        "orders",
        """
        key: [id]
        columns: {id: integer, city: text, zip: text}
        rules: {NO_CITY: {lookup: cities, match: {city: name}, take: {zip: zip}, severity: warn}}
        """);
    home.deliver("orders1", many("id,city", "%d,", "0,Ulm")).runOnce();

    home.execute("insert into cities values ('Ulm', '2')");
    home.runOnce();

    assertThat(warnings()).containsExactly("NO_CITY,0,");
  }

  @Test
  void killsLoseNoWarningOfADeliveryOrOfALook() throws Exception {
    home.set("sluice.chunk.rows", "500");
    home.load("cities", "key: [name]\ncolumns: {name: text}");
    home.load(
        "orders",
        ORDERS.replace("rules: {", "rules: {ODD: {check: 'mod(id, 100) > 0', severity: warn}, "));
    home.deliver("cities1", "name", "Ulm", "Hof").runOnce();
    // Over a megabyte, so that each chunk commits.
    home.deliver("orders1", many("shop,id,city,note", "a,%d,Ulm," + "x".repeat(500), "a,1,Hof,"));
    Tripwires wires = new Tripwires(home, store);

    killAt(wires, "loading", "row_key = 'a|1500'");
    assertThat(warnings()).hasSize(10);
    assertThat(home.value("select count(*) from orders")).isEqualTo("1000");
    home.runOnce();
    assertThat(warnings()).hasSize(25).allMatch(it -> it.endsWith(",orders1"));

    home.execute("delete from cities where name = 'Hof'");
    killAt(wires, "looking", "code = 'NO_CITY'");
    home.runOnce();
    assertThat(warnings()).hasSize(26).contains("NO_CITY,a|1,");
  }

  private void killAt(Tripwires wires, String wire, String condition) throws Exception {
    wires.arm(wire, "sluice_warning", condition);
    home.close();
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      Waiting.until(() -> !sluice.isAlive() || !wires.tripped().isEmpty());
      assertThat(wires.tripped()).as(sluice.err()).containsExactly(wire);
    }
    wires.disarm(wire);
  }

  @Test
  void aWarningOutlastsTheRunAndTheRecordThatBroughtItsRow() {
    home.execute("create table known (id bigint)");
    home.load(
        "people",
        "key: [id]\n"
            + EMAILS.replace("rules: {", "rules: {WHO: {lookup: known, match: {id: id}}, "));
    home.deliver("people1", "id,email", "1,a").runOnce();
    home.execute("insert into known values (1)");
    home.runOnce();
    home.deliver("people2", "id,email", "1,b@x", "1,a").deliver("people3", "id,email").runOnce();
    List<String> before = home.rows("select * from sluice_warnings");

    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(4000));
    home.start(builder -> builder.pace(Engine.Pace.ONCE).clock(later));
    home.settle();

    assertThat(home.quarantine()).isEmpty();
    assertThat(home.rows("select id from sluice_runs where source = 'people2'")).isEmpty();
    assertThat(home.rows("select * from sluice_warnings")).hasSize(1).isEqualTo(before);
  }

  private void loadLargeTables() {
    home.load("cities", "key: [name]\ncolumns: {name: text}").load("orders", ORDERS);
    home.deliver("cities1", many("name", "c%d"));
    home.deliver("orders1", many("shop,id,city", "\"a|b\",%1$d,c%1$d")).runOnce();
  }

  /** More rows than are checked at every look, and than one chunk of a check has. */
  private static String[] many(String header, String row, String... further) {
    Stream<String> rows = IntStream.rangeClosed(1, 2500).mapToObj(row::formatted);
    return Stream.of(Stream.of(header), rows, Stream.of(further))
        .flatMap(lines -> lines)
        .toArray(String[]::new);
  }
}
