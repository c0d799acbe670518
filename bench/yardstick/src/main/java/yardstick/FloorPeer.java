package yardstick;

import java.io.BufferedReader;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import org.postgresql.PGConnection;

/**
 * The least that the database needs: every row into an empty table; no checks, no upsert, no error
 * table.
 */
final class FloorPeer {
  static void run(Database db, Path data) throws Exception {
    Path file = data.resolve("payments.csv");
    if (db.postgres) {
      copy(db, file);
    } else {
      insert(db, file);
    }
    db.connection.commit();
  }

  private static void copy(Database db, Path file) throws Exception {
    try (InputStream in = Files.newInputStream(file)) {
      db.connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY yard_payment FROM STDIN (FORMAT csv, HEADER)", in);
    }
  }

  private static void insert(Database db, Path file) throws Exception {
    int chunkSize = db.chunkSize();
    try (BufferedReader in = Files.newBufferedReader(file);
        PreparedStatement insert =
            db.connection.prepareStatement("INSERT INTO yard_payment VALUES (?, ?, ?, ?, ?)")) {
      in.readLine();
      long rows = 0;
      for (String line; (line = in.readLine()) != null; ) {
        String[] fields = line.split(",");
        insert.setLong(1, Long.parseLong(fields[0]));
        insert.setString(2, fields[1]);
        insert.setString(3, fields[2]);
        insert.setString(4, fields[3]);
        insert.setBigDecimal(5, new BigDecimal(fields[4]));
        insert.addBatch();
        if (++rows % chunkSize == 0) {
          insert.executeBatch();
          db.connection.commit();
        }
      }
      insert.executeBatch();
    }
  }
}
