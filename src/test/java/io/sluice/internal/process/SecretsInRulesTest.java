package io.sluice.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.testing.OnBothDatabases;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A secret that a placeholder puts into a process file's SQL is shown nowhere. */
class SecretsInRulesTest extends OnBothDatabases {
  private static final String[] SECRETS = {"Xq7-long  key", "Xq7-long key", "plumtree", "k9z"};

  @BeforeEach
  void setSecrets() {
    home.set("some.password", SECRETS[0]).set("word.secret", "plumtree").set("short.token", "k9z");
  }

  private List<String> shown() {
    return home.rows(
        """
        select message from sluice_errors union all select waits_for from sluice_open_errors
        union all select message from sluice_run
        """);
  }

  @Test
  void theErrorsOfRulesAndWhatTheyWaitForAreMasked() {
    home.execute("create table keys (id integer, code varchar)");
    home.load(
            "t",
            """
            columns: {id: integer, name: text}
            rules:
              LONG: {check: "name = '{{some.password}}'"}
              WORD: {check: "name = '{{word.secret}}'"}
              JOINED: {check: "name like 'x{{short.token}}%'"}
              UNFIT: {check: "cast('{{word.secret}}' || coalesce(nullif(name, 'a'), '') as integer) = id"}
              TOLD: {check: "id < 0", message: "ask with {{short.token}}"}
              FOUND: {lookup: keys, match: {id: id}, where: "code = '{{word.secret}}'"}
            """)
        .deliver("t.csv", "id,name", "1,a")
        .runOnce();

    assertThat(home.openErrors()).hasSize(6);
    assertThat(shown()).contains("name = '***' is false for name = a", "ask with ***");
    assertThat(String.join("\n", shown())).doesNotContain(SECRETS);
    assertThat(Secrets.mask("a plumtree is an ordinary word")).contains("plumtree");
  }

  @Test
  void soIsAMistakeAtTheStart() {
    home.load(
        "t",
        "columns: {id: integer}\nrules: {BAD: {check: \"id = 1 '{{word.secret}}' = '{{some.password}}'\"}}");

    assertThatThrownBy(home::runOnce)
        .hasStackTraceContaining("***")
        .message()
        .doesNotContain(SECRETS);
  }

  @Test
  void soAreAPackagesStatementAndTheExpressionsOfACall() {
    home.execute("create table sums (n integer)");
    home.process(
            "orders",
            """
            kind: package
            interfaces: {order: {file: {match: 'orders*'}}}
            to: "sql:insert into sums values (cast(concat('{{word.secret}}', :#id) as integer))"
            """)
        .process(
            "post",
            """
            kind: bapi
            function: Z
            events: {file: "claims*", key: id}
            fields: {AMOUNT: "cast(concat('{{word.secret}}', note) as integer)"}
            deliver: {to: "log:calls"}
            """)
        .deliver("orders.jsonl", "{\"id\": \"\"}")
        .deliver("claims.jsonl", "{\"id\": 1, \"note\": \"\"}")
        .runOnce();

    assertThat(home.rows("select message from sluice_errors"))
        .hasSize(2)
        .allMatch(it -> it.contains("***"));
    assertThat(String.join("\n", shown())).doesNotContain(SECRETS);
  }
}
