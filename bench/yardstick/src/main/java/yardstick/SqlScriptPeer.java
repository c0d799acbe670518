package yardstick;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import org.postgresql.PGConnection;

/** What a SQL developer writes: copy the file as text, then check and merge it as a set. */
final class SqlScriptPeer {
  private static final String CHECKED =
      """
            CREATE TEMP VIEW checked AS
            SELECT p.*, c.day,
                   CASE WHEN s.name IS NULL THEN 'UNKNOWN_SENDER'
                        WHEN r.name IS NULL THEN 'UNKNOWN_RECEIVER'
                        WHEN c.day IS NULL THEN 'INVALID_DATE'
                        WHEN p.amount !~ '^-?[0-9]{1,13}([.][0-9]{1,2})?$' THEN 'INVALID_AMOUNT'
                        WHEN p.id !~ '^[0-9]{1,18}$' THEN 'INVALID_ID' END AS error_code
            FROM stage p
            LEFT JOIN yard_ref_sender s ON s.name = p.sender
            LEFT JOIN yard_ref_receiver r ON r.name = p.receiver
            LEFT JOIN calendar c ON c.spelling = p.pay_date""";

  private static final String PUBLISH =
      """
            WITH once AS MATERIALIZED (SELECT * FROM checked),
            bad AS (INSERT INTO yard_error
                    SELECT id, sender, receiver, pay_date, amount, error_code FROM once WHERE error_code IS NOT NULL),
            good AS MATERIALIZED (SELECT id::bigint, sender, receiver, day, amount::numeric
                                  FROM once WHERE error_code IS NULL),
            changed AS (UPDATE yard_payment t
                        SET sender = g.sender, receiver = g.receiver, pay_date = g.day, amount = g.amount
                        FROM good g WHERE t.id = g.id)
            INSERT INTO yard_payment
            SELECT * FROM good g WHERE NOT EXISTS (SELECT FROM yard_payment t WHERE t.id = g.id)""";

  static void run(Database db, Path data) throws Exception {
    if (!db.postgres) {
      throw new IllegalArgumentException("sql-script runs on PostgreSQL only");
    }
    try (Statement s = db.connection.createStatement()) {
      s.execute("SET work_mem = '256MB'; SET temp_buffers = '256MB'; SET jit = off");
      s.execute("SET enable_nestloop = off"); // a loop over a table that was empty is quadratic
      s.execute(
          "CREATE TEMP TABLE stage (id text, sender text, receiver text, pay_date text, amount text)");
      s.execute(
          "CREATE TEMP TABLE calendar AS SELECT to_char(d, 'YYYYMMDD') AS spelling, d::date AS day"
              + " FROM generate_series(date '1970-01-01', date '2070-01-01', '1 day') d");
      copy(db, "yard_ref_sender", data.resolve("ref_sender.csv"));
      copy(db, "yard_ref_receiver", data.resolve("ref_receiver.csv"));
      copy(db, "stage", data.resolve("payments.csv"));
      s.execute("ANALYZE stage, calendar, yard_ref_sender, yard_ref_receiver, yard_payment");
      s.execute(CHECKED);
      s.execute(PUBLISH);
    }
    db.connection.commit();
  }

  private static void copy(Database db, String table, Path file) throws Exception {
    try (InputStream in = Files.newInputStream(file)) {
      db.connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + table + " FROM STDIN (FORMAT csv, HEADER)", in);
    }
  }
}
