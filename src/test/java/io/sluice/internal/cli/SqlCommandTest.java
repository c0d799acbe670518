package io.sluice.internal.cli;

import static io.sluice.internal.cli.CliHome.Result.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.cli.CliHome.Result;
import io.sluice.internal.cli.output.Output;
import io.sluice.testing.Store;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class SqlCommandTest extends CommandsOnBothDatabases {

  @Test
  void spellsValuesAlikeOnBothDatabases() {
    String query =
        """
        select true as Yes, cast(12.3 as decimal(18,2)) as amount,
          cast(0 as decimal(18,10)) as zero, cast(1e-8 as double precision) as tiny,
          cast(1e20 as double precision) as huge, date '2024-01-31' as "Day",
          timestamp '2024-01-31 10:00:00' as whole, timestamp '2024-03-31 02:30:00.25' as part,
          timestamp with time zone '2024-01-31 10:00:00+01:00' as zoned,
          cast('ab' as bytea) as bytes, cast(null as date) as nothing, count(*)
        """;

    assertThat(cli.sluice("sql", query))
        .isEqualTo(
            done(
                """
                yes,amount,zero,tiny,huge,Day,whole,part,zoned,bytes,nothing,count
                true,12.30,0.0000000000,0.00000001,100000000000000000000,2024-01-31,\
                2024-01-31 10:00:00,2024-03-31 02:30:00.25,2024-01-31 09:00:00+00:00,\\x6162,,1
                """));
  }

  @Test
  void quotesOnlyWhatNeedsItAndKeepsARowThatIsOneNull() {
    assertThat(
            cli.out("sql", "select 'a,b' a, 'say \"hi\"' b, 'x\ny' c, ' ü ' d; select null as n"))
        .isEqualTo("a,b,c,d\n\"a,b\",\"say \"\"hi\"\"\",\"x\ny\", ü \n\nn\n\"\"\n");
  }

  @Test
  void commitsSeveralStatementsAndCountsTheirRowsOnStandardError() {
    assertThat(
            cli.sluice("sql", "create table t (v varchar); insert into t values ('a;b'), ('c');"))
        .isEqualTo(new Result(0, "", "0 rows changed.\n2 rows changed.\n"));

    assertThat(cli.rows("select v from t order by v")).containsExactly("a;b", "c");
  }

  @Test
  void aWrongStatementUndoesThoseBeforeIt() {
    cli.out("sql", "create table t (v int primary key); insert into t values (1)");

    Result result = cli.sluice("sql", "delete from t; insert into tt values (2)");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).startsWith("Statement 2 failed: ").contains("\"tt\"").hasLineCount(1);
    assertThat(cli.rows("select v from t")).containsExactly("1");
  }

  @Test
  void runsWhatCannotRunInATransaction() {
    assumeTrue(store == Store.POSTGRES, "only PostgreSQL has such statements");

    cli.out("sql", "vacuum");
    cli.out("sql", "create table t as select 1 as v; vacuum t; insert into t values (2)");

    assertThat(cli.rows("select v from t order by v")).containsExactly("1", "2");
  }

  @Test
  void spellsOutControlCharactersOnlyOnATerminal() {
    String query = "select 'a' || chr(27) || '[2J' as v";
    StringWriter screen = new StringWriter();

    new Cli(cli.shell(new Output(screen, true), new Output(screen, true)), cli.kinds)
        .execute("sql", query);

    assertThat(screen).hasToString("v\na\\u001b[2J\n");
    assertThat(cli.out("sql", query)).isEqualTo("v\na\033[2J\n");
  }
}
