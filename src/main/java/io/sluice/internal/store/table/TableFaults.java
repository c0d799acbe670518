package io.sluice.internal.store.table;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.vendor.postgres.PostgresDialect;
import io.sluice.store.StoreException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.util.ServerErrorMessage;

/**
 * Failures that read like those of one row, and that only the catalogue shows to be those of all.
 * The failed statement must have been undone.
 */
public final class TableFaults {
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");
  private static final Pattern CALL = Pattern.compile("(?U)(\\w+)\\(");
  private static final Pattern INSERT =
      Pattern.compile(
          "(?is)\\s*(?:insert|merge)\\s+into\\s+([^\\s(]+)\\s*\\(([^()]*)\\)\\s*(?:values|select|key)\\b");

  private static final String OF_THE_TABLE =
      "lower(%1$s) = ? and lower(%2$s) = lower(coalesce(cast(? as varchar), current_schema))";

  private TableFaults() {}

  /** Fails if the refusal of a row is one that the table has for every new row. */
  public static void requireOfTheRow(Session session, StoreException refusal, TableSpec table) {
    List<String> filled = table.columns().stream().map(ColumnSpec::name).toList();
    SQLException failure = refusal.origin();
    if (isNeverFilled(session, failure, table.name(), filled) || admitsNoRow(session, failure)) {
      String reason = table.name() + " takes no row as it is declared: " + refusal.getMessage();
      throw new StoreException(new SQLException(reason, "55000"));
    }
  }

  /** Whether a user's statement, whose text may be unknown and so empty, fails for every row. */
  public static boolean isOfTheStatement(Session session, SQLException cause, String statement) {
    SQLException failure = new StoreException(cause).origin();
    Matcher insert = INSERT.matcher(statement.replace("\"", "").toLowerCase(Locale.ROOT));
    return lacksFunction(session, failure)
        || admitsNoRow(session, failure)
        || (insert.lookingAt()
            && isNeverFilled(
                session,
                failure,
                insert.group(1),
                Stream.of(insert.group(2).split(",")).map(String::strip).toList()));
  }

  /** A required column that gets no value, has no default, and that no trigger could fill. */
  private static boolean isNeverFilled(
      Session session, SQLException failure, String table, Collection<String> filled) {
    if (!"23502".equals(failure.getSQLState())) {
      return false;
    }
    ServerErrorMessage detail = FailureScope.detailOf(failure);
    String column =
        (detail == null ? first(QUOTED, failure) : Optional.ofNullable(detail.getColumn()))
            .orElse("")
            .toLowerCase(Locale.ROOT);
    int dot = table.indexOf('.');
    String name = table.substring(dot + 1);
    String schema = dot < 0 ? null : table.substring(0, dot);
    String required =
        "select count(*) from information_schema.columns where "
            + OF_THE_TABLE.formatted("table_name", "table_schema")
            + " and lower(column_name) = ? and is_nullable = 'NO' and column_default is null"
            + " and is_generated = 'NEVER' and is_identity = 'NO'";
    String triggers =
        "select count(*) from information_schema.triggers where "
            + OF_THE_TABLE.formatted("event_object_table", "event_object_schema")
            + " and event_manipulation = 'INSERT' and action_timing <> 'AFTER'";
    return !filled.contains(column)
        && session.number(required, name, schema, column) > 0
        && session.number(triggers, name, schema) == 0;
  }

  /** Row-level security is on, and no policy lets this user insert or update. */
  private static boolean admitsNoRow(Session session, SQLException failure) {
    ServerErrorMessage detail = FailureScope.detailOf(failure);
    if (detail == null
        || !"42501".equals(failure.getSQLState())
        || !(session.dialect() instanceof PostgresDialect)) {
      return false;
    }
    String sql =
        """
        select count(*) from pg_class c where c.relrowsecurity and c.relname = ? and not exists (
          select 1 from pg_policy p, unnest(p.polroles) r
          where p.polrelid = c.oid and p.polpermissive and p.polcmd in ('*', 'a', 'w')
            and case when r = 0 then true else pg_has_role(r, 'usage') end)
        """;
    return first(QUOTED, failure).filter(table -> session.number(sql, table) > 0).isPresent();
  }

  /** PostgreSQL says the same of a function that only does not take the values of one record. */
  private static boolean lacksFunction(Session session, SQLException failure) {
    String sql = "select count(*) from pg_proc where proname = ? and pg_function_is_visible(oid)";
    String anywhere = "select count(*) from pg_proc where proname = ?";
    return "42883".equals(failure.getSQLState())
        && session.dialect() instanceof PostgresDialect
        && first(CALL, failure)
            .filter(name -> session.number(isQualified(failure, name) ? anywhere : sql, name) == 0)
            .isPresent();
  }

  private static boolean isQualified(SQLException failure, String function) {
    return String.valueOf(failure.getMessage()).contains("." + function + "(");
  }

  private static Optional<String> first(Pattern pattern, SQLException failure) {
    String line = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return pattern.matcher(line).results().map(it -> it.group(1)).findFirst();
  }
}
