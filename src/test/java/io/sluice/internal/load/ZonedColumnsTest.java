package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.InBerlin;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(InBerlin.class)
class ZonedColumnsTest extends OnALoad {
  private static final String HEADER = "id,at,due,plain";

  /** Berlin's clocks skip this time. */
  private static final String SKIPPED = "2024-03-31T02:30:00.000001";

  private static String utc(String time) {
    return "timestamp with time zone '" + time.replace('T', ' ') + "+00'";
  }

  private String count(String condition) {
    return home.value("select count(*) from t where " + condition);
  }

  @Test
  void instantsAreInsertedFoundAndUpdatedInUtc() {
    home.execute(
        """
        create table t (id timestamp with time zone primary key, at timestamp with time zone,
          due timestamp with time zone, plain timestamp)
        """);
    declare("key: [id]\ncolumns: {id: timestamp, at: timestamp, due: date, plain: timestamp}");

    deliver(HEADER, "2024-01-31T10:00:00Z,2024-07-01T12:00:00+02:00,2024-01-31,");
    assertThat(
            count(
                "id = %s and at = %s and due = %s"
                    .formatted(
                        utc("2024-01-31 10:00:00"),
                        utc("2024-07-01 10:00:00"),
                        utc("2024-01-31 00:00:00"))))
        .isEqualTo("1");

    String changed = "2024-01-31T11:00:00+01:00,%1$s,2024-02-01,%1$s".formatted(SKIPPED);
    assertThat(deliver(HEADER, changed)).containsExactly("t file: 1 selected, 1 updated");
    assertThat(count("at = %s and due = %s".formatted(utc(SKIPPED), utc("2024-02-01 00:00:00"))))
        .isEqualTo("1");
    assertThat(home.rows("select plain from t")).containsExactly(SKIPPED);
    assertThat(deliver(HEADER, changed)).containsExactly("t file: 1 selected, 1 skipped");
  }

  @Test
  void aQueryAndALargeDeliveryKeepTheirInstants() {
    home.execute(
        "create table t (id bigint primary key, at timestamp with time zone)",
        "create table u (id integer primary key, at timestamp with time zone)");
    home.process(
        "u",
        "kind: load\nquery: {sql: 'select * from t'}\nkey: [id]\ncolumns: {id: integer, at: timestamp}");
    declare("key: [id]\ncolumns: {id: integer, at: timestamp}");

    Stream<String> rows = IntStream.range(0, 600).mapToObj(id -> id + "," + SKIPPED);
    deliver(Stream.concat(Stream.of("id,at"), rows).toArray(String[]::new));
    home.trigger("u");
    work();

    assertThat(count("at = " + utc(SKIPPED))).isEqualTo("600");
    assertThat(home.value("select count(*) from u where at = " + utc(SKIPPED))).isEqualTo("600");
  }

  @Test
  void lookupsMatchBoundAndTakeInUtc() {
    home.execute(
        "create table rates (at timestamp with time zone, until timestamp with time zone)",
        "insert into rates values (%s, %s)"
            .formatted(utc("2024-01-31 10:00:00"), utc("2024-01-31 10:30:00")));
    declare(
        """
        columns: {at: timestamp, used: timestamp, until: timestamp}
        rules:
          NO_RATE:
            lookup: rates
            match: {at: at}
            valid: {at: used, from: at, to: until}
            take: {until: until}
        """);

    assertThat(
            deliver(
                "at,used",
                "2024-01-31T10:00,2024-01-31T10:15",
                "2024-01-31T10:00,2024-01-31T11:15",
                "2024-01-31T11:00,2024-01-31T10:15"))
        .containsExactly("t file: 3 selected, 1 inserted, 2 held");
    assertThat(table())
        .containsExactly("2024-01-31T10:00:00,2024-01-31T10:15:00,2024-01-31T10:30:00");
  }
}
