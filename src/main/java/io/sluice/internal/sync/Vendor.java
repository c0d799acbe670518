package io.sluice.internal.sync;

import io.sluice.internal.store.Session;
import io.sluice.sync.ChangeTrigger;
import java.util.List;
import java.util.UUID;

/** What a sync needs that differs between H2 and PostgreSQL. */
public enum Vendor {
  H2("blob", "random_uuid()", "nocheck") {
    @Override
    public List<String> triggersOn(Session session, String table) {
      return session.list(
          """
          select distinct lower(trigger_name) from information_schema.triggers
          where concat('"', event_object_schema, '"."', event_object_table, '"') = ?
          """,
          row -> row.getString(1),
          table);
    }

    @Override
    public boolean isReferredTo(Session session, String table) {
      String sql =
          """
          select count(*) from information_schema.referential_constraints r
          join information_schema.table_constraints c on c.constraint_name = r.unique_constraint_name
            and c.constraint_schema = r.unique_constraint_schema
          where concat('"', c.table_schema, '"."', c.table_name, '"') = ?
          """;
      return session.number(sql, table) > 0;
    }

    @Override
    public List<String> markedColumns(Session session, String table) {
      return session.list(
          """
          select lower(column_name) from information_schema.constraint_column_usage
          where concat('"', table_schema, '"."', table_name, '"') = ? and lower(constraint_name) like ?
          """,
          row -> row.getString(1),
          table,
          COLUMN_MARK + "%");
    }

    @Override
    public void createTriggers(Session session, String table, String feed) {
      // The name is the schema's, and a table that was renamed may still have it.
      if (!triggersOn(session, table).contains(feed)) {
        dropTriggers(session, table, feed);
      }
      session.execute(
          "create trigger if not exists %s.%s after insert, update, delete on %s for each row call '%s'"
              .formatted(schemaOf(table), feed, table, ChangeTrigger.class.getName()));
    }

    @Override
    public void dropTriggers(Session session, String table, String feed) {
      session.execute("drop trigger if exists " + schemaOf(table) + "." + feed);
    }

    @Override
    public void mark(Session session, String feed) {
      session.update("set " + ChangeTrigger.MARK + " = ?", feed);
    }

    private String schemaOf(String table) {
      return table.substring(0, table.indexOf("\".\"") + 1);
    }
  },

  POSTGRESQL("bytea", "gen_random_uuid()", "not valid") {
    @Override
    public List<String> triggersOn(Session session, String table) {
      return session.list(
          "select tgname from pg_trigger where tgrelid = to_regclass(?) and not tgisinternal",
          row -> row.getString(1),
          table);
    }

    @Override
    public boolean isReferredTo(Session session, String table) {
      return session.number(
              "select count(*) from pg_constraint where confrelid = to_regclass(?)", table)
          > 0;
    }

    @Override
    public List<String> markedColumns(Session session, String table) {
      return session.list(
          """
          select lower(attname) from pg_constraint join pg_attribute on attrelid = conrelid and attnum = conkey[1]
          where conrelid = to_regclass(?) and conname like ?
          """,
          row -> row.getString(1),
          table,
          COLUMN_MARK + "%");
    }

    @Override
    public void createTriggers(Session session, String table, String feed) {
      // A table that was renamed still has them, and would go on logging as this one.
      session
          .list(
              """
              select cast(cast(tgrelid as regclass) as text) from pg_trigger
              where tgname = ? and tgparentid = 0 and tgfoid = to_regproc('sluice_log_change')
              """,
              row -> row.getString(1),
              feed)
          .forEach(former -> dropTriggers(session, former, feed));
      dropTriggers(session, table, feed);
      session.execute(
          """
          create trigger %2$s after insert or update or delete on %1$s for each row
            when (current_setting('sluice.origin', true) is distinct from '%2$s')
            execute function sluice_log_change('%2$s');
          create trigger %2$s_all after truncate on %1$s execute function sluice_log_change('%2$s')
          """
              .formatted(table, feed));
    }

    @Override
    public void dropTriggers(Session session, String table, String feed) {
      session.execute(
          "drop trigger if exists %2$s on %1$s; drop trigger if exists %2$s_all on %1$s"
              .formatted(table, feed));
    }

    @Override
    public void mark(Session session, String feed) {
      session.find("select set_config('sluice.origin', ?, true)", row -> row.getString(1), feed);
    }
  };

  private static final String COLUMN_MARK = "sluice_column_";

  private final String binaryType;
  private final String newUuid;
  private final String unchecked;

  Vendor(String binaryType, String newUuid, String unchecked) {
    this.binaryType = binaryType;
    this.newUuid = newUuid;
    this.unchecked = unchecked;
  }

  public static Vendor of(Session session) {
    return session
            .call(connection -> connection.getMetaData().getDatabaseProductName())
            .equals("H2")
        ? H2
        : POSTGRESQL;
  }

  public String binaryType() {
    return binaryType;
  }

  public String newUuid() {
    return newUuid;
  }

  /** The names of the triggers on a table, whose own name is given as SQL. */
  public abstract List<String> triggersOn(Session session, String table);

  /** Whether a foreign key points at a table. */
  public abstract boolean isReferredTo(Session session, String table);

  /** The names of the columns that {@link #markColumn} has marked. */
  public abstract List<String> markedColumns(Session session, String table);

  /** Adds a constraint that every value meets, and that goes when its column is dropped. */
  public void markColumn(Session session, String table, String column) {
    String name = COLUMN_MARK + UUID.randomUUID().toString().replace("-", "");
    session.execute(
        "alter table %s add constraint %s check (%3$s is null or %3$s is not null) %4$s"
            .formatted(table, name, column, unchecked));
  }

  public abstract void createTriggers(Session session, String table, String feed);

  public abstract void dropTriggers(Session session, String table, String feed);

  /** Keeps this session's writes out of a feed. An empty one ends that. */
  public abstract void mark(Session session, String feed);
}
