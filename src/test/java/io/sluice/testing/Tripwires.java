package io.sluice.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Halts a run in the middle of a chosen write, in whichever process it is. Each wire is a check
 * constraint that stalls while the wire is armed, so Sluice itself needs no hook.
 */
public final class Tripwires {
  private final TestHome home;
  private final Store store;
  private final Path folder;
  private final Set<String> armed = new LinkedHashSet<>();

  public Tripwires(TestHome home, Store store) throws IOException {
    this.home = home;
    this.store = store;
    folder = Files.createDirectories(home.root().resolve("wires"));
    if (store == Store.H2) {
      home.execute("create alias stall for '" + Tripwires.class.getName() + ".stall'");
    } else {
      home.execute(
          "create table armed_wire (name text)",
          """
          create function stall(folder text, wire text) returns boolean language plpgsql as $$
          begin
            while exists (select from armed_wire where name = wire) loop
              perform pg_advisory_xact_lock_shared(7, hashtext(wire)), pg_sleep(0.01);
            end loop;
            return true;
          end $$
          """);
    }
  }

  /** What H2 calls. Its file may be another process's, so the two talk through files. */
  public static boolean stall(String folder, String wire) throws IOException, InterruptedException {
    while (Files.exists(Path.of(folder, wire))) {
      Files.writeString(Path.of(folder, wire + ".tripped"), "");
      Thread.sleep(10);
    }
    return true;
  }

  /** Arms a wire for those rows written to a table that meet a condition. */
  public void arm(String wire, String table, String condition) throws IOException {
    home.execute(
        "alter table %s add constraint %s check (case when %s then stall('%s', '%s' || %s) end)"
            .formatted(table, wire, condition, folder, wire, nothingUnless(condition)));
    markArmed(wire);
  }

  /** Keeps the call from being a constant, which a database might evaluate for every row. */
  private static String nothingUnless(String condition) {
    return "case when " + condition + " then '' end";
  }

  /** On PostgreSQL: stalls the commit of such a row, which goes through once it is disarmed. */
  public void armCommit(String wire, String table, String condition) throws IOException {
    home.execute(
        """
        create table %1$s (n integer);
        create function %1$s_stall() returns trigger language plpgsql
        as $$ begin perform stall('', '%1$s'); return null; end $$;
        create constraint trigger %1$s after insert on %1$s initially deferred
        for each row execute function %1$s_stall();
        -- A run makes its constraints immediate, so this one is deferred anew.
        create function %1$s_defer() returns trigger language plpgsql
        as $$ begin set constraints %1$s deferred; insert into %1$s values (1); return null; end $$;
        create trigger %1$s_defer after insert or update on %2$s
        for each row when (%3$s) execute function %1$s_defer()
        """
            .formatted(wire, table, condition));
    markArmed(wire);
  }

  private void markArmed(String wire) throws IOException {
    armed.add(wire);
    if (store == Store.H2) {
      Files.createFile(folder.resolve(wire));
    } else {
      home.execute("insert into armed_wire values ('" + wire + "')");
    }
  }

  public Set<String> armed() {
    return Set.copyOf(armed);
  }

  /** The armed wires at which something stalls. */
  public Set<String> tripped() {
    Set<String> tripped = new LinkedHashSet<>(armed);
    if (store == Store.H2) {
      tripped.removeIf(wire -> Files.notExists(folder.resolve(wire + ".tripped")));
    } else {
      tripped.retainAll(
          home.rows(
              """
              select name from armed_wire join pg_locks on objid = cast(hashtext(name) as oid)
              join pg_database d on d.oid = database and datname = current_database()
              where locktype = 'advisory' and classid = 7
              """));
    }
    return tripped;
  }

  public void awaitTrip() {
    Waiting.until(() -> !tripped().isEmpty());
  }

  public void disarm(String wire) throws IOException {
    armed.remove(wire);
    if (store == Store.H2) {
      Files.delete(folder.resolve(wire));
    } else {
      home.execute("delete from armed_wire where name = '" + wire + "'");
    }
  }
}
