package io.sluice.store;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Sends rows in the text format of {@code COPY}. */
final class PostgresCopy {
  /** Small, so that the server works on one piece while the next is written. */
  private static final int PIECE_CHARACTERS = 32 * 1024;

  private final StringBuilder piece = new StringBuilder();
  private Instant lastInstant = Instant.EPOCH;
  private String lastSpelling = "1970-01-01T00:00:00Z";

  long send(Connection connection, String sql, List<@Nullable Object[]> rows) throws SQLException {
    CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
    try {
      for (@Nullable Object[] row : rows) {
        append(row);
        if (piece.length() >= PIECE_CHARACTERS) {
          write(copy);
        }
      }
      write(copy);
      return copy.endCopy();
    } finally {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    }
  }

  private void write(CopyIn copy) throws SQLException {
    byte[] bytes = piece.toString().getBytes(StandardCharsets.UTF_8);
    copy.writeToCopy(bytes, 0, bytes.length);
    piece.setLength(0);
  }

  private void append(@Nullable Object[] row) {
    for (Object value : row) {
      if (value == null) {
        piece.append("\\N");
      } else if (value instanceof String text) {
        appendEscaped(text);
      } else if (value instanceof Long number) {
        piece.append(number.longValue());
      } else if (value instanceof Instant instant) {
        piece.append(spell(instant));
      } else {
        piece.append(value);
      }
      piece.append('\t');
    }
    piece.setCharAt(piece.length() - 1, '\n');
  }

  /** The rows of a chunk share their time, and spelling it costs more than the rest of a row. */
  private String spell(Instant instant) {
    if (!instant.equals(lastInstant)) {
      lastInstant = instant;
      lastSpelling = instant.toString();
    }
    return lastSpelling;
  }

  private void appendEscaped(String text) {
    int plainFrom = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\' || c == '\t' || c == '\n' || c == '\r') {
        piece.append(text, plainFrom, i).append('\\').append("\\tnr".charAt("\\\t\n\r".indexOf(c)));
        plainFrom = i + 1;
      }
    }
    piece.append(plainFrom == 0 ? text : text.substring(plainFrom));
  }
}
