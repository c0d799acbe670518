package io.sluice.sync;

import io.sluice.store.Session;
import java.util.List;

/** What a sync needs that differs between H2 and PostgreSQL. */
enum Vendor {
  H2("blob", "random_uuid()") {
    @Override
    List<String> triggersOn(Session session, String table) {
      return session.list(
          """
          select distinct lower(trigger_name) from information_schema.triggers
          where concat('"', event_object_schema, '"."', event_object_table, '"') = ?
          """,
          row -> row.getString(1),
          table);
    }

    @Override
    boolean isReferredTo(Session session, String table) {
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
    void createTriggers(Session session, String table, String feed) {
      // The name is the schema's, and a table that was renamed may still have it.
      if (!triggersOn(session, table).contains(feed)) {
        dropTriggers(session, table, feed);
      }
      session.execute(
          "create trigger if not exists %s.%s after insert, update, delete on %s for each row call '%s'"
              .formatted(schemaOf(table), feed, table, ChangeTrigger.class.getName()));
    }

    @Override
    void dropTriggers(Session session, String table, String feed) {
      session.execute("drop trigger if exists " + schemaOf(table) + "." + feed);
    }

    @Override
    void mark(Session session, String feed) {
      session.update("set " + ChangeTrigger.MARK + " = ?", feed);
    }

    private String schemaOf(String table) {
      return table.substring(0, table.indexOf("\".\"") + 1);
    }
  },

  POSTGRESQL("bytea", "gen_random_uuid()") {
    @Override
    List<String> triggersOn(Session session, String table) {
      return session.list(
          "select tgname from pg_trigger where tgrelid = to_regclass(?) and not tgisinternal",
          row -> row.getString(1),
          table);
    }

    @Override
    boolean isReferredTo(Session session, String table) {
      return session.number(
              "select count(*) from pg_constraint where confrelid = to_regclass(?)", table)
          > 0;
    }

    @Override
    void createTriggers(Session session, String table, String feed) {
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
    void dropTriggers(Session session, String table, String feed) {
      session.execute(
          "drop trigger if exists %2$s on %1$s; drop trigger if exists %2$s_all on %1$s"
              .formatted(table, feed));
    }

    @Override
    void mark(Session session, String feed) {
      session.find("select set_config('sluice.origin', ?, true)", row -> row.getString(1), feed);
    }
  };

  private final String binaryType;
  private final String newUuid;

  Vendor(String binaryType, String newUuid) {
    this.binaryType = binaryType;
    this.newUuid = newUuid;
  }

  static Vendor of(Session session) {
    return session
            .call(connection -> connection.getMetaData().getDatabaseProductName())
            .equals("H2")
        ? H2
        : POSTGRESQL;
  }

  String binaryType() {
    return binaryType;
  }

  String newUuid() {
    return newUuid;
  }

  /** The names of the triggers on a table, whose own name is given as SQL. */
  abstract List<String> triggersOn(Session session, String table);

  /** Whether a foreign key points at a table. */
  abstract boolean isReferredTo(Session session, String table);

  abstract void createTriggers(Session session, String table, String feed);

  abstract void dropTriggers(Session session, String table, String feed);

  /** Keeps this session's writes out of a feed. An empty one ends that. */
  abstract void mark(Session session, String feed);
}
