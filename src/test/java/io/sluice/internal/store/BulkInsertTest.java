package io.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.vendor.postgres.PostgresCopy;
import io.sluice.testing.OnBothDatabases;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many rows go by other statements and formats than few do, and must arrive the same. */
class BulkInsertTest extends OnBothDatabases {
  private static final List<String> COLUMNS =
      List.of("n", "t", "d", "w", "f", "b", "da", "ts", "i");
  private static final List<Class<?>> CLASSES =
      List.of(
          Long.class,
          String.class,
          BigDecimal.class,
          BigDecimal.class,
          Double.class,
          Boolean.class,
          LocalDate.class,
          LocalDateTime.class);
  private static final List<String> TEXTS =
      List.of("", "\\N", "a\tb\r\nc\\", "\\.", "Grüße 😀", "'\"", "x".repeat(70_000));

  @ParameterizedTest
  @ValueSource(ints = {7, 3 * PostgresCopy.BINARY_FROM_ROWS + 1})
  void everyValueComesBackAsItWentIn(int count) {
    home.execute(
        """
        create table every (n bigint, t varchar, d numeric(40,9), w numeric(30,0),
          f double precision, b boolean, da date, ts timestamp, i timestamp with time zone)
        """);
    Random random = new Random(count);
    List<Object[]> rows = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      rows.add(n == 0 ? nullsAfter(Long.MIN_VALUE) : row(n, random));
    }

    try (Session session = home.database().session()) {
      session.dialect().insert(session, "every", COLUMNS, rows);
      List<List<Object>> stored =
          session.list(
              "select * from every order by n",
              row -> {
                List<Object> values = new ArrayList<>();
                for (Class<?> type : CLASSES) {
                  values.add(row.getObject(values.size() + 1, type));
                }
                OffsetDateTime at = row.getObject("i", OffsetDateTime.class);
                values.add(at == null ? null : at.toInstant());
                return values;
              });

      assertThat(stored).isEqualTo(rows.stream().map(Arrays::asList).toList());
    }
  }

  @Test
  void aColumnOfAnotherTypeGetsTheSameNumber() {
    home.execute("create table other (f double precision, n integer)");
    try (Session session = home.database().session()) {
      List<Object[]> rows =
          Collections.nCopies(PostgresCopy.BINARY_FROM_ROWS, new Object[] {42L, 7L});
      session.dialect().insert(session, "other", List.of("f", "n"), rows);

      assertThat(session.number("select count(*) from other where f = 42 and n = 7"))
          .isEqualTo(rows.size());
    }
  }

  private static Object[] nullsAfter(long first) {
    return Arrays.copyOf(new Object[] {first}, COLUMNS.size());
  }

  private static Object[] row(long n, Random random) {
    LocalDate day = LocalDate.of(1, 1, 1).plusDays(random.nextInt(3_652_059));
    return new Object[] {
      n,
      n <= TEXTS.size() ? TEXTS.get((int) n - 1) : "t" + random.nextLong(),
      decimal(random, 9),
      decimal(random, 0),
      random.nextGaussian() * Math.pow(10, random.nextInt(600) - 300),
      random.nextBoolean(),
      day,
      day.atStartOfDay().plusNanos(1000 * random.nextLong(86_400_000_000L)),
      Instant.ofEpochSecond(random.nextInt(Integer.MAX_VALUE), 1000L * random.nextInt(1_000_000))
    };
  }

  /** Of any length, and often with groups of zeros, which PostgreSQL's format leaves out. */
  private static BigDecimal decimal(Random random, int scale) {
    BigInteger digits =
        new BigInteger(random.nextInt(50), random).multiply(BigInteger.TEN.pow(random.nextInt(14)));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
  }
}
