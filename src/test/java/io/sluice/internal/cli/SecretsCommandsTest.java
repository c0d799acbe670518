package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsCommandsTest {
  private static final List<String> SECRETS =
      List.of("Erp-Pass-1", "Hook-Token-2", "Mail-Secret-3", "Route-Pass-4", "Box-Pass-5");

  @Test
  void noSecretReachesTheLogTheTablesANoticeOrAnError(@TempDir Path home) throws Exception {
    CliHome cli = withEverythingFailing(home);
    cli.out("trigger", "copy");

    List<String> seen = new ArrayList<>();
    try (CliProcess child = new CliProcess(cli, "run")) {
      for (String line :
          List.of(
              "logging in with ***",
              "copy, run",
              "1 held",
              "Notices are kept",
              "The mailbox cannot be read")) {
        child.awaitLog(line);
      }
      seen.add(child.terminate().toString());
    }
    assertThat(cli.rows("select message from sluice_errors"))
        .containsExactly("refused *** and ***");
    assertThat(cli.rows("select summary from sluice_notice"))
        .anyMatch(text -> text.startsWith("copy: run"));
    for (String table : List.of("sluice_run", "sluice_notice", "sluice_record", "sluice_audit")) {
      seen.add(cli.out("sql", "select * from " + table));
    }
    seen.add(cli.out("guard") + cli.out("status", "--json") + cli.sluice("check"));
    cli.environment.put(
        "SLUICE_DATABASE_URL", "jdbc:postgresql://127.0.0.1:x/db?password=Erp-Pass-1");
    seen.add(cli.sluice("status", "--debug").toString());

    assertThat(String.join("\n", seen)).doesNotContain(SECRETS);
  }

  @Test
  void aMailboxWithoutSendersOrSecretIsRefusedWithoutBeingQuoted(@TempDir Path home) {
    CliHome cli = new CliHome(home);
    cli.write(
        "config/application.properties",
        "sluice.mail.from=imap://127.0.0.1?password=abc\nsluice.notify.to=olga@example.org");
    assertThat(cli.sluice("check").err())
        .contains(
            "needs sluice.mail.senders and sluice.mail.secret",
            "sluice.notify.to: this is not a Camel URI")
        .doesNotContain("abc");
  }

  private static CliHome withEverythingFailing(Path home) throws IOException {
    CliHome cli = new CliHome(home);
    int closed;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    cli.environment.put("SLUICE_MAIL_SECRET", "Mail-Secret-3");
    cli.write(
        "config/application.properties",
        """
        sluice.databases.erp.url=jdbc:unknown://127.0.0.1:%1$d/erp?password=Erp-Pass-1
        sluice.notify.to=http://127.0.0.1:%1$d/hook?token=Hook-Token-2
        sluice.mail.from=imap://127.0.0.1:%1$d?username=a&password=Box-Pass-5&initialDelay=0
        sluice.mail.senders=olga@example.org
        feed.password=Route-Pass-4
        """
            .formatted(closed));
    cli.write(
        "config/processes/copy.yaml",
        "kind: load\nquery: {sql: select 1 as id, database: erp}\ncolumns: {id: integer}");
    cli.write(
        "routes/feed.yaml",
        """
        - route:
            id: feed
            from:
              uri: "timer:feed?repeatCount=1&delay=0"
              steps:
                - log: "logging in with {{feed.password}}"
                - throwException:
                    exceptionType: java.lang.IllegalStateException
                    message: "refused {{feed.password}} and Mail-Secret-3"
        """);
    return cli;
  }
}
