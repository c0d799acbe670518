package io.sluice.internal.cli.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'a;b', 'it''s;', 'c:\\'",
        "select \"a;b\"",
        "select E'a\\';b'",
        "select 1 -- it's; not\n + 1",
        "select /* a; /* b; */ c; */ 1",
        "do $$ begin perform 1; end $$",
        "do $x$ begin perform '$$;'; end $x$",
        "select a$b$c",
        "create rule r as on insert to t do (select 1; select 2)",
        "create function f() returns int begin atomic select case when true then 1 end; select 2; end",
        "begin"
      })
  void cutsOnlyBetweenStatements(String statement) {
    assertThat(SqlScript.statementsOf(statement + ";\n" + statement))
        .containsExactly(statement, statement);
  }

  @Test
  void leavesOutWhatIsEmpty() {
    assertThat(SqlScript.statementsOf(" ;; select 1; -- done")).containsExactly("select 1");
  }

  @Test
  void leavesAnOpenQuoteToTheDatabase() {
    assertThat(SqlScript.statementsOf("select 'a; b")).containsExactly("select 'a; b");
  }
}
