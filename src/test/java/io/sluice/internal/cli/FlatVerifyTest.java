package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.cli.CliHome.Result;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlatVerifyTest {
  private static final String JOIN =
      """
      CALL;SOURCE;POS.NO;POS.TEXT;CHAR.NO;CHAR.VALUE
      7;X;1;"a;
      b";1;A
      7;X;1;"a;
      b";1;B
      7;X;2;c;2;A
      7;X;2;c;2;B
      8;X;2;c;2;B
      """;

  private CliHome cli;

  @BeforeEach
  void makeHome(@TempDir Path home) {
    cli = new CliHome(home);
  }

  private Result verify(String text, String... options) {
    cli.write("flat.csv", text);
    return cli.sluice(
        Stream.concat(Stream.of("flat", "verify", "flat.csv"), Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void theRowsThatAJoinLosesAreNamed() {
    assertThat(verify(JOIN))
        .isEqualTo(
            new Result(
                1,
                """
                line 6, call 7: POS NO=2 TEXT=c is lost, since line 4 repeats the row before
                The connector would lose 1 row, in 1 of 2 calls.
                """,
                ""));
    assertThat(verify(JOIN, "--json").out())
        .isEqualTo(
            "[{\"line\":6,\"sequence_no\":\"7\",\"table\":\"POS\",\"values\":{\"NO\":\"2\",\"TEXT\":\"c\"},\"stops_at_line\":4}]\n");
  }

  @Test
  void paddingAndARowThatComesBackLoseNothing() {
    assertThat(verify("\uFEFFT.V,SEQUENCE_NO,U.V\r\na,1,x\r\nb,1,x\r\na,1,x\r\na,2,\r\n"))
        .isEqualTo(Result.done("The connector would read every row: 2 calls in 4 rows.\n"));
    assertThat(cli.home.toFile().list()).containsExactly("flat.csv");
  }

  @Test
  void scalarsThatDifferWithinACallAreLost() {
    assertThat(verify("SOURCE,NO,T.V\nX,1,a\nY,1,b\n", "--sequence", "NO").out())
        .startsWith("line 3, call 1: SOURCE=Y is lost, since scalar fields are read from line 2");
  }

  @Test
  void aFileThatCannotBeReadIsNeverCalledSound() {
    assertThat(verify("NO,T.V\n1,a\n1\n"))
        .isEqualTo(
            new Result(
                1, "", "The file cannot be read: line 3 has 1 fields, but the header has 2\n"));
    assertThat(verify("NO,ITEM\n1,a\n1,b\n").err()).contains("no column is named TABLE.FIELD");
    assertThat(verify("").status()).isEqualTo(1);
    assertThat(verify("words\n").status()).isEqualTo(1);
    assertThat(verify(JOIN, "--sequence", "CAL"))
        .isEqualTo(Result.refused("The file has no column \"CAL\". Did you mean \"CALL\"?"));
  }
}
