package io.sluice.internal.bapi;

import static io.sluice.internal.bapi.Bookings.flatRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.OnBothDatabases;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Members of JSON events that are missing or damaged, and must not reach SAP unnoticed. */
class EventMembersTest extends OnBothDatabases {
  private static final String PROCESS =
      """
      kind: bapi
      function: Z_POST
      events: {file: "claims*", key: id}
      fields: {ID: id}
      tables:
        POSITIONS: {from: items, number: NO, fields: {EAN: ean}}
      deliver: {flat: {}}
      """;
  private static final String RULES =
      """
      rules:
        UNKNOWN_BRANCH: {lookup: branches, match: {branch: code}}
        TEST_DATA: {check: "stage <> 'test'"}
        UNBALANCED: {check: "(select sum(i.amount) as total from items i) = 0"}
        BLOCKED: {check: "not exists (select 1 from blocks b where b.payee = events.payee and active)"}
      """;
  private static final String CLAIM =
      json("{'id':1,'branch':'N','stage':'live','payee':'A','items':[{'ean':1,'amount':0}]}");

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  @BeforeEach
  void createReferences() {
    home.execute(
        "create table branches (code varchar(5) primary key)",
        "insert into branches values ('N')",
        "create table blocks (payee varchar(5), active boolean)");
  }

  @ParameterizedTest
  @CsvSource({
    "branch, '\"branch\"'",
    "stage, '\"stage\"'",
    "amount, '\"amount\" in items'",
    "payee, '\"payee\"'"
  })
  void aRenamedMemberThatOnlyARuleReadsRejectsTheFile(String member, String named) {
    home.process("post", PROCESS + RULES).deliver("claims.jsonl", CLAIM.replace(member, "other"));

    assertThat(home.runOnce())
        .singleElement()
        .asString()
        .startsWith("post file: rejected, no event has a member called " + named + ".");
    assertThat(Bookings.calls(home)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"stage <> <> 1", "exists (select 1 from nowhere)", "nosuch.thing = 1"})
  void aCheckThatIsWrongForEveryEventIsRefusedAtTheStart(String check) {
    home.process("post", PROCESS + "rules: {WRONG: {check: \"" + check + "\"}}");

    assertThatThrownBy(home::runOnce).hasMessageContaining("post.yaml:8");
  }

  @Test
  void aTextWhereACheckSumsNumbersHoldsOnlyItsEvent() {
    String text = CLAIM.replace("\"id\":1", "\"id\":0").replace("\"amount\":0", "\"amount\":\"x\"");
    home.process("post", PROCESS + RULES).deliver("claims.jsonl", text, CLAIM).runOnce();

    assertThat(home.openErrors()).containsExactly("0,UNBALANCED");
    assertThat(flatRows(home)).containsExactly("1,1,1,1");
  }

  @Test
  void aliasesAndColumnsOfOtherTablesInACheckAreNoMembers() {
    home.process("post", PROCESS + RULES).deliver("claims.jsonl", CLAIM).runOnce();

    assertThat(flatRows(home)).containsExactly("1,1,1,1");
  }

  @Test
  void aMemberOfALookupMayBeMissingIfACheckTestsItForNull() {
    String optional = "  NO_BRANCH: {check: \"branch is null or branch <> ''\"}\n";
    home.process("post", PROCESS + RULES + optional)
        .deliver("claims.jsonl", CLAIM.replace("branch", "other"))
        .runOnce();

    assertThat(flatRows(home)).containsExactly("1,1,1,1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "B: \"coalesce(branch, 'none')\" | {lookup: branches, match: {branch: code}}",
        "B: {value: known, optional: true} | {lookup: branches, match: {branch: code}, take: {known: code}}",
        "B: stage | {check: \"coalesce(events.branch, 'N') = 'N'\"}",
        "B: stage | {check: \"(select sum(coalesce(i.fee, 0)) from items i) = 0\"}"
      })
  void aRuleDoesNotRequireAMemberThatTheProcessProvidesFor(String fieldAndRule) {
    String[] parts = fieldAndRule.split(" \\| ", -1);
    home.process("post", PROCESS.replace("ID: id", parts[0]) + "rules: {RULE: " + parts[1] + "}")
        .deliver("claims.jsonl", CLAIM.replace("branch", "other"))
        .runOnce();

    assertThat(Bookings.calls(home)).containsExactly("1,1,written");
  }

  @Test
  void numbersAsProgramsWriteThemAreNotHeld() {
    String amounts = "{'ean':1.25E7},{'ean':1.0E10},{'ean':1.25E12},{'ean':1.25E+7},{'ean':1e+16}";
    home.process("post", PROCESS + "rules: {OVER_LIMIT: {check: \"credit > 0\"}}")
        .deliver("claims.jsonl", json("{'id':1,'credit':2.5E+11,'items':[" + amounts + "]}"))
        .runOnce();

    assertThat(flatRows(home))
        .containsExactly(
            "1,1,1,12500000",
            "1,1,2,10000000000",
            "1,1,3,1250000000000",
            "1,1,4,12500000",
            "1,1,5,10000000000000000");
  }

  /** Earlier releases sent the cut number as the first file has it. */
  @Test
  void anEventThatHasPostedWithACutNumberIsUnchangedWhenItComesAgain() {
    home.process("post", PROCESS)
        .deliver("claims1.jsonl", json("{'id':1,'items':[{'ean':4006380000000}]}"))
        .runOnce();
    home.deliver("claims2.jsonl", json("{'id':1,'items':[{'ean':4.00638E+12}]}"));

    assertThat(home.runOnce()).containsExactly("post file: 1 selected, 1 skipped");
  }

  @Test
  void aNumberThatASpreadsheetHasCutHoldsItsEventUntilItIsFixed() {
    home.process("post", PROCESS)
        .deliver(
            "claims.jsonl",
            json("{'id':1,'items':[{'ean':4.00638E+12}]}"),
            json("{'id':2,'unread':4.00638E+12,'items':[{'ean':4.00641E12},{'ean':1e+05}]}"))
        .runOnce();
    home.trigger("post").runOnce();

    assertThat(home.openErrors()).containsExactly("1,BAD_EAN");
    assertThat(flatRows(home)).containsExactly("1,2,1,4006410000000", "1,2,2,100000");

    Bookings.fix(home, "BAD_EAN", "items.0.ean", "4006381333931");
    home.runOnce();

    assertThat(home.openErrors()).isEmpty();
    assertThat(flatRows(home)).hasSize(3).endsWith("2,1,1,4006381333931");
  }

  @Test
  void aDeclaredDecimalMayBeWrittenWithAnExponent() {
    String fields =
        "SUM: {value: amount, type: \"decimal(18,2)\"}, OF: {value: events.total, type: double}";
    home.process("post", PROCESS.replace("EAN: ean", fields))
        .deliver("claims.jsonl", json("{'id':1,'total':7.5E+11,'items':[{'amount':2.5E+11}]}"))
        .runOnce();

    assertThat(flatRows(home)).containsExactly("1,1,1,250000000000.00,750000000000");
  }

  @ParameterizedTest
  @CsvSource({"claims.json, ''", "claims.json, [", "claims.jsonl, ''"})
  void anEventIsNotPostedIfItsFileEndsWithinANumber(String file, String start) {
    String cut = start + json("{'id':1,'items':[{'ean':1}],'total':12");
    home.process("post", PROCESS.replace("ID: id", "ID: id, TOTAL: total"))
        .deliver(file, cut.getBytes(StandardCharsets.UTF_8));

    assertThat(home.runOnce()).singleElement().asString().containsAnyOf("rejected", "1 held");
    assertThat(Bookings.calls(home)).isEmpty();
  }
}
