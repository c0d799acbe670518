package io.sluice.internal.load.further;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.InBerlin;
import io.sluice.testing.MariaDb;
import io.sluice.testing.MariaDbServer;
import io.sluice.testing.MySql;
import io.sluice.testing.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads stay exact on a server with the most careless settings, for a user with plain rights. */
@ParameterizedClass
@EnumSource(names = {"MARIADB", "MYSQL"})
@ExtendWith(InBerlin.class)
class MariaDbTrapsTest extends OnATarget {
  private static final String[] CARELESS = {
    "--sql-mode=NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,ALLOW_INVALID_DATES",
    "--character-set-server=latin1",
    "--default-storage-engine=MyISAM",
    "--default-time-zone=+05:30",
    "--transaction-isolation=SERIALIZABLE",
    "--max-allowed-packet=256K",
    "--innodb-lock-wait-timeout=1",
    "--innodb-default-row-format=compact",
    "--local-infile=1"
  };
  private static final String REFUSED = ",REFUSED_BY_DATABASE";
  private static final String PLAIN = "columns: {code: text, n: integer}\n";
  private static final Map<Target, MariaDbServer> SERVERS = new EnumMap<>(Target.class);

  @Parameter Target target;
  private MariaDbServer server;
  private String asAdministrator;

  @Override
  String newDatabase(Path folder) {
    server = SERVERS.computeIfAbsent(target, MariaDbTrapsTest::start);
    asAdministrator = server.newDatabase();
    return asAdministrator.replace("user=root", "user=loader");
  }

  private static MariaDbServer start(Target target) {
    MariaDbServer server = target == Target.MYSQL ? MySql.start(CARELESS) : MariaDb.start(CARELESS);
    server.administer("create user loader@'127.0.0.1'");
    server.administer("grant all on `test%`.* to loader@'127.0.0.1'");
    server.administer(
        "set global foreign_key_checks = 0, global unique_checks = 0, global sql_safe_updates = 1");
    return server;
  }

  @AfterAll
  static void stopServers() {
    SERVERS.values().forEach(MariaDbServer::close);
    SERVERS.clear();
  }

  /** Runs statements with the server's own settings, as another program would. */
  private void outside(String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(asAdministrator);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** JSON keeps the blanks around a text. */
  private String deliverJson(String load, String... codesAndNumbers) {
    String[] lines =
        Stream.of(codesAndNumbers)
            .map(it -> "{\"code\": \"" + it.replace("=", "\", \"n\": ") + "}")
            .toArray(String[]::new);
    home.deliver(load + ".jsonl", lines);
    return work().get(0);
  }

  @Test
  void keysThatDifferAtAllStayApartInTablesThatSluiceCreates() {
    declare("t", "key: [code]\ncolumns: {code: text, n: integer}");
    String longest = "😀".repeat(700);

    deliverJson(
        "t",
        "a=1",
        "A=2",
        "ä=3",
        "a =4",
        "😀=5",
        "😁=6",
        "ß=7",
        "ss=8",
        "it's\\\\n=9",
        longest + "=10",
        longest + "x=11",
        longest + " =12");
    deliverJson("t", "a =40", "😁=60", "it's\\\\n=90");

    assertThat(rows("select * from t"))
        .containsExactlyInAnyOrder(
            "a,1",
            "A,2",
            "ä,3",
            "a ,40",
            "😀,5",
            "😁,60",
            "ß,7",
            "ss,8",
            "it's\\n,90",
            longest + ",10");
    assertThat(rows("select message from sluice_errors"))
        .hasSize(2)
        .allMatch(it -> it.contains("varchar(700)"));
    assertThat(
            rows(
                "select distinct engine from information_schema.tables where table_schema = database()"))
        .containsExactly("InnoDB");
  }

  @Test
  void aClashUnderALooseCollationIsHeldInEveryMode() throws SQLException {
    String columns = "columns: {code: text, n: integer}\n";
    Map<String, String> modes =
        Map.of(
            "up", "key: [code]\ndeleteWhen: n = 0\n",
            "app", "key: [code]\nmode: append\n",
            "snap", "key: [code]\nmode: snapshot\n",
            "rep", "key: [code]\nmode: replace\ntogether: [code]\n");
    for (Map.Entry<String, String> mode : modes.entrySet()) {
      String charset =
          mode.getKey().length() == 3 ? "latin1" : "utf8mb4 collate utf8mb4_general_ci";
      outside(
          "create table %s (code varchar(9) primary key, n int) engine InnoDB character set %s"
              .formatted(mode.getKey(), charset));
      declare(mode.getKey(), mode.getValue() + columns);
    }
    outside("create table bag (code varchar(9), n int) engine InnoDB character set utf8mb3");
    declare("bag", "mode: replace\ntogether: [code]\n" + columns);
    declare("user", columns + "key: [code]\nrules: {UNKNOWN: {lookup: app, match: {code: code}}}");

    for (String load : modes.keySet()) {
      deliverJson(load, "e=1", "E=2", "x=3");
      deliverJson(load, "e=1", "é=4", "e =5", "x=6", "X=7");

      assertThat(rows("select * from " + load))
          .as(load)
          .containsExactly("e,1", load.equals("app") ? "x,3" : "x,6");
      assertThat(errors(load)).as(load).contains("X" + REFUSED, "e " + REFUSED, "é" + REFUSED);
    }
    deliverJson("up", "E=0", "x=0");
    assertThat(rows("select * from up")).containsExactly("e,1");
    deliverJson("snap", "E=8", "x=6");
    assertThat(rows("select * from snap")).containsExactly("E,8", "x,6");
    deliverJson("bag", "e=1", "E=1", "😀=1");
    deliverJson("bag", "E=2", "e =3");
    assertThat(rows("select * from bag")).containsExactly("E,2", "e ,3", "e,1");
    deliverJson("user", "e=1", "E=1", "e =1", "😀=1");
    assertThat(errors("user")).containsExactly("E,UNKNOWN", "e ,UNKNOWN", "😀,UNKNOWN");
  }

  /** A stored type, the declared one, a value that fits, and values that must be held. */
  private static final List<String> NARROW_COLUMNS =
      List.of(
          "varchar(3)|text|ä'é|abcd|abc |😀|ł",
          "varchar(3) character set utf8mb3|text|ł|😀",
          "char(3)|text|a|a ",
          "tinytext|text|a |" + "a".repeat(255) + " |" + "a".repeat(256),
          "enum('a','it''s','2')|text|it's|A|1|z",
          "enum('5','1')|integer|1|2",
          "set('a','b')|text|a,b|b,a|A|a,a",
          "time|text|10:30:00|1030|10:30:00.5",
          "binary(2)|text|ab|a",
          "decimal(4,1)|decimal(9,2)|1.50|1.25|1000",
          "int|decimal(9,2)|2.00|1.5",
          "int unsigned|integer|4294967295|-1|4294967296",
          "bigint unsigned|decimal(21,0)|18446744073709551615|-1",
          "tinyint(1)|integer|5|128",
          "tinyint(1)|boolean|true",
          "bit(1)|boolean|true",
          "bit(9)|integer|300|512",
          "year|integer|2024|24|0",
          "float|double|1.234567|1.23456789",
          "double(6,2)|double|1.25|1.255",
          "date|timestamp|2024-03-31T00:00:00|2024-03-31T02:30:00",
          "datetime|timestamp|2024-03-31T02:30:00|2024-03-31T02:30:00.5",
          "timestamp(3) null|timestamp|2024-03-31T02:30:00.125|1960-01-01T00:00:00",
          "varchar(9)|boolean|true",
          "datetime|timestamp|2024-03-31T03:30:00");

  @Test
  void nothingIsCutRoundedOrZeroed() throws SQLException {
    List<List<String>> cases =
        NARROW_COLUMNS.stream().map(it -> List.of(it.split("\\|", -1))).toList();
    StringBuilder table = new StringBuilder("create table t (id int primary key");
    StringBuilder keys = new StringBuilder("key: [id]\ncolumns:\n  id: integer\n");
    for (int i = 0; i < cases.size(); i++) {
      String type = cases.get(i).get(1);
      table.append(", c%d %s".formatted(i, cases.get(i).get(0)));
      keys.append("  c%d: {type: '%s', optional: true}\n".formatted(i, type));
    }
    outside(
        table + ") engine InnoDB",
        "insert into t (id, c20, c21) values (0, '0000-00-00', '2024-00-00')");
    declare("t", keys.toString());
    List<String> sound = new ArrayList<>();
    List<String> narrow = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      for (int v = 2; v < cases.get(i).size(); v++) {
        (v == 2 ? sound : narrow)
            .add("{\"id\": %d, \"c%d\": \"%s\"}".formatted(100 * i + v, i, cases.get(i).get(v)));
      }
    }
    sound.add("{\"id\": 0, \"c0\": \"new\"}");

    home.deliver("t.jsonl", Stream.concat(narrow.stream(), sound.stream()).toArray(String[]::new));
    work();
    assertThat(rows("select payload from sluice_held")).containsExactlyInAnyOrderElementsOf(narrow);
    assertThat(errors("t")).allMatch(error -> error.endsWith(REFUSED));

    home.deliver("t.jsonl", sound.toArray(String[]::new));
    assertThat(work())
        .containsExactly("t file: %1$d selected, %1$d skipped".formatted(sound.size()));
    assertThat(rows("select unix_timestamp(c22) from t where c22 is not null"))
        .containsExactly("1711852200.125");
    assertThat(rows("select c21, c24 from t where id > 2000 and coalesce(c21, c24) is not null"))
        .containsExactly(",2024-03-31T03:30:00", "2024-03-31T02:30:00,");
  }

  @Test
  void aMissingTimeIsNotMadeUpAndATextFindsAnUnsignedKey() throws SQLException {
    outside(
        "create table ref (id bigint unsigned primary key) engine InnoDB",
        "insert into ref values (7), (18446744073709551615)",
        "create table t (code varchar(30) primary key, seen timestamp not null default current_timestamp) engine InnoDB");
    declare(
        "t",
        "key: [code]\ncolumns: {code: text, seen: timestamp}\nrules: {UNKNOWN: {lookup: ref, match: {code: id}}}");

    deliver("t", "code,seen", "7,", "7x,2024-01-01", "18446744073709551615,2024-01-01");

    assertThat(errors("t")).containsExactly("7" + REFUSED, "7x,UNKNOWN");
  }

  @Test
  void expressionsMeanWhatTheyDoAtHome() throws SQLException {
    outside(
        "create table days (n int, since date)",
        "insert into days values (0, '2024-01-15'), (1, '2024-01-15'), (3, '2024-01-15')");
    declare(
        "t",
        """
        key: [id]
        columns:
          id: integer
          name: text
          n: integer
          due: date
          label: {type: text, derive: "reverse(name) || '-' || length(name)"}
          third: {type: "decimal(12,10)", derive: "round(1.0 / n, 10)"}
          later: {type: date, derive: "greatest(due + 30, due)"}
          big: {type: boolean, derive: "sign(n) > 0"}
        rules:
          KNOWN: {check: "n in (select 0 union select 1 union select 3)"}
          WHERE: {lookup: days, match: {n: n}, where: "since + 20 = date '2024-02-04'"}
          INNER: {check: "exists (select 1 from days d where d.since + 20 = date '2024-03-01' - 26)"}
          CASE: {check: "reverse(name) <> 'a'"}
          NUMBER: {check: "name not like 'x%' or cast(name as signed) = 0"}
        """);

    deliver("t", "id,name,n,due", "1,äb,3,2024-01-15", "2,A,1,", "3,a,1,", "4,b,0,", "5,x,1,");

    assertThat(rows("select id, label, third, later, big + 0 from t"))
        .containsExactly("1,bä-2,0.3333333333,2024-02-14,1", "2,A-1,1.0000000000,,1");
    assertThat(errors("t")).containsExactly("3,CASE", "4,BAD_THIRD", "5,NUMBER");

    declare(
        "t",
        """
        columns: {n: integer, due: date, paid: date}
        rules: {A: {check: n}, B: {check: "paid - due < 30"}, C: {check: "nn > 0"}}
        """
            .replace("columns", "table: u\ncolumns"));
    assertThat(problems())
        .contains("check must be a condition", "datediff", "unknown column \"nn\"");
  }

  @Test
  void rowsOfAnySizeAndWidthLoadOrAreHeldAlone() {
    String wide = names(190);
    declare("wide", texts(wide));
    declare("ref", "columns: {note: text}");
    declare(
        "t",
        "key: [id]\nmode: snapshot\nmaxRemoved: 100%\ncolumns: {id: integer, note: text}\n"
            + "rules: {A: {check: \"reverse(note) <> 'x'\"}, B: {lookup: ref, match: {note: note}, severity: warn}}");
    Function<String, String[]> file =
        text ->
            Stream.concat(
                    Stream.of("id,note", "0," + "x".repeat(300_000)),
                    IntStream.rangeClosed(1, 600).mapToObj(id -> id + "," + id + text.repeat(1000)))
                .toArray(String[]::new);

    assertThat(deliver("wide", wide, wide.replace("c", "v"))).isEqualTo("1 selected, 1 inserted");
    assertThat(deliver("t", file.apply("ä\\"))).contains("600 inserted", "1 held");
    assertThat(deliver("t", file.apply("€'"))).contains("600 updated");
    assertThat(rows("select sum(char_length(note)) from t")).containsExactly("1201692");
    assertThat(rows("select message from sluice_errors"))
        .isNotEmpty()
        .allMatch(it -> it.contains("max_allowed_packet"));
    assertThat(deliver("t", "id,note", "1,a")).contains("599 removed");
  }

  @Test
  void aLargeFileIsStreamedAndWhatTheServerOnlyWarnsOfIsHeld() throws SQLException {
    String table =
        "create table %s (id int primary key, code varchar(20) unique, n decimal(9,3) check (n < 9999), due date not null, seen datetime(6), paid boolean, share double) engine InnoDB";
    String keys =
        "key: [id]\ncolumns: {id: integer, code: text, n: 'decimal(9,3)', due: date, seen: timestamp, paid: boolean, share: double}";
    for (String load : List.of("sound", "faulty", "barred")) {
      outside(table.formatted(load));
      declare(load, keys);
    }
    List<String> file =
        new ArrayList<>(
            List.of(
                "id,code,n,due,seen,paid,share",
                "-1,\"\\N\t\n\\\",-0.005,0001-01-01,2024-03-31T02:30:00,true,1e-7",
                "-2,NULL,0,9999-12-31,2024-01-01T00:00:00.000001,false,"));
    IntStream.range(0, 1200).forEach(id -> file.add("%d,ä%1$d,%1$d.5,2024-01-01,,,".formatted(id)));
    String[] sound = file.toArray(String[]::new);
    file.addAll(
        List.of(
            "2000,Ä7,1,2024-01-01,,,",
            "2001,ł,1,2024-01-01,,,",
            "2002,a,9999,2024-01-01,,,",
            "2003,b,1,,,,"));
    long loadsBefore = loads();

    assertThat(deliver("sound", sound)).isEqualTo("1202 selected, 1202 inserted");
    assertThat(loads() - loadsBefore).isEqualTo(target == Target.MARIADB ? 1 : 0);
    assertThat(deliver("faulty", file.toArray(String[]::new)))
        .isEqualTo("1206 selected, 1202 inserted, 4 held");
    outside("set global local_infile = 0");
    assertThat(deliver("barred", sound)).isEqualTo("1202 selected, 1202 inserted");

    assertThat(rows("select * from sound"))
        .isEqualTo(rows("select * from barred"))
        .isEqualTo(rows("select * from faulty"));
    assertThat(rows("select code, n from sound where id < 0"))
        .containsExactly("NULL,0.000", "\\N\t\n\\,-0.005");
  }

  @Test
  void noStatementReadsALocalFile(@TempDir Path folder) throws IOException, SQLException {
    outside("set global local_infile = 1", "create table plain (code text)");
    Path file = Files.writeString(folder.resolve("own.txt"), "a\n");

    assertThatThrownBy(
            () -> home.execute("load data local infile '%s' into table plain".formatted(file)))
        .hasMessageMatching("(?is).*(allowLocalInfile|local data is disabled).*");
    assertThat(rows("select code from plain")).isEmpty();
  }

  private long loads() {
    return Long.parseLong(home.value("show global status like 'Com_load'").replaceAll("\\D", ""));
  }

  private static String names(int count) {
    return IntStream.range(0, count).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
  }

  private static String texts(String names) {
    return "columns: {" + names.replace(",", ": text, ") + ": text}";
  }

  @Test
  void whatTheServerCannotKeepSafelyIsRefusedAtTheStart() throws SQLException {
    outside("create table plain (code text, n int)", "create view seen as select * from plain");
    declare("plain", PLAIN);
    declare("seen", PLAIN);
    declare("wide", texts(names(400)));
    declare(
        "keyed",
        "key: [a, b]\ncolumns: {a: {type: text, length: 500}, b: {type: text, length: 500}, n: 'decimal(70,2)'}");

    assertThat(problems().lines())
        .filteredOn(line -> line.contains("has the engine MyISAM"))
        .hasSize(2);
    assertThat(problems())
        .contains(
            "at most 700 characters in the texts of its key", "at most 65 digits", "text columns");
  }

  @Test
  void aChangedDeclarationKeepsTheRestOfAColumnsDefinition() throws SQLException {
    outside(
        "create table Mixed (code varchar(2) collate latin1_bin not null default 'x' comment 'ours', n int primary key, note text) engine InnoDB");
    String columns = "columns: {code: {type: text, length: %d}, n: integer, note: text}\n";
    declare("mixed", "key: [n]\n" + columns.formatted(2));
    deliver("mixed", "code,n,note", "ab,1,a");

    declare("mixed", "key: [n]\n" + columns.formatted(5));
    assertThat(deliver("mixed", "code,n,note", "abcde,2,b")).isEqualTo("1 selected, 1 inserted");
    assertThat(home.value("show create table Mixed").replace("CHARACTER SET latin1 ", ""))
        .contains("varchar(5) COLLATE latin1_bin NOT NULL DEFAULT 'x' COMMENT 'ours'");

    declare("mixed", "key: [note]\n" + columns.formatted(5));
    String problem = problems();
    outside(problem.substring(problem.indexOf("alter table")).split("; ", -1));
    assertThat(deliver("mixed", "code,n,note", "z,1,b")).isEqualTo("1 selected, 1 updated");
  }

  @Test
  void aTriggerOrAForeignKeyHoldsItsRowAndTroubleOfTheServerHoldsNone() throws SQLException {
    outside(
        "create table known (n int primary key) engine InnoDB",
        "insert into known values (1), (2), (3), (1114), (1213)",
        "create table t (code varchar(9) primary key, n int, foreign key (n) references known (n)) engine InnoDB",
        """
        create trigger guard before insert on t for each row
        case new.n
          when 2 then signal sqlstate '45000' set message_text = 'not two', mysql_errno = 5001;
          when 3 then signal sqlstate 'U0001' set message_text = 'not three';
          when 1114 then signal sqlstate 'HY000' set message_text = 'The table is full', mysql_errno = 1114;
          when 1213 then signal sqlstate '40001' set message_text = 'Deadlock found', mysql_errno = 1213;
          else begin end;
        end case
        """);
    for (String load : List.of("t", "full", "deadlock", "locked", "standby")) {
      declare(load, "table: t\nkey: [code]\n" + PLAIN);
    }

    assertThat(deliver("t", "code,n", "a,1", "b,2", "c,3", "d,4", "e,1"))
        .isEqualTo("5 selected, 2 inserted, 3 held");
    assertThat(rows("select message from sluice_errors")).contains("not two", "not three");

    assertThat(deliver("full", "code,n", "f,1", "g,1114")).startsWith("failed").contains("full");
    assertThat(deliver("deadlock", "code,n", "f,1", "g,1213"))
        .startsWith("failed")
        .contains("Deadlock");
    try (Connection other = DriverManager.getConnection(asAdministrator);
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("update t set n = 2 where code = 'a'");
      assertThat(deliver("locked", "code,n", "a,3"))
          .startsWith("failed")
          .contains("Lock wait timeout");
    }
    outside("set global read_only = 1");
    try {
      assertThat(deliver("standby", "code,n", "h,1")).startsWith("failed").contains("read-only");
    } finally {
      outside("set global read_only = 0");
    }
    assertThat(rows("select distinct process from sluice_held")).containsExactly("t");
    assertThat(rows("select * from t")).containsExactly("a,1", "e,1");
  }
}
