package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.DropsDatabases;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Existing tables with what only PostgreSQL has, loaded by a user who is no superuser. */
@ExtendWith(DropsDatabases.class)
class PostgresTablesTest {
  private final String user = "clerk_" + UUID.randomUUID().toString().substring(0, 8);
  private DatabaseAddress admin;
  private TestHome home;

  @BeforeEach
  void makeHome(@TempDir Path root) {
    admin = Store.POSTGRES.newDatabase(root);
    try (TestHome setup = new TestHome(root, admin)) {
      setup.execute(
          "create role %s login".formatted(user),
          "create schema authorization %s".formatted(user),
          "alter role %1$s set search_path = %1$s".formatted(user));
    }
    home = new TestHome(root, asUser());
    home.execute("create table t (id integer primary key, name varchar(5), token uuid)");
    home.load("t", "key: [id]\ncolumns: {id: integer, name: text, token: text}");
  }

  private DatabaseAddress asUser() {
    return new DatabaseAddress(admin.url().replace("=postgres", "=" + user), null, null);
  }

  @AfterEach
  void closeHome() {
    if (home != null) {
      home.close();
    }
  }

  @Test
  void rowLevelSecurityHoldsOnlyTheRowsThatItsPolicyRefuses() {
    home.execute(
        "alter table t enable row level security, force row level security",
        "create policy small on t using (id < 10)");
    String token = "00000000-0000-0000-0000-00000000000a";
    home.deliver("t.csv", "id,name,token", "1,a," + token, "20,b,", "3,,", "4,,none");

    assertThat(home.runOnce()).containsExactly("t file: 4 selected, 2 inserted, 2 held");
    assertThat(home.rows("select * from t order by id")).containsExactly("1,a," + token, "3,,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"Size\"", "\"order\"", "charge_type"})
  void anEnumIsUpdatedWhateverItsTypeIsCalled(String type) {
    home.execute(
        "create type %s as enum ('a', 'b')".formatted(type),
        "alter table t alter column name type %1$s using cast(name as %1$s)".formatted(type),
        "insert into t values (1, 'a', null)");
    home.deliver("t.csv", "id,name,token", "1,b,", "2,a,", "3,c,");

    assertThat(home.runOnce()).containsExactly("t file: 3 selected, 1 inserted, 1 updated, 1 held");
    assertThat(home.rows("select id, name from t order by id")).containsExactly("1,b", "2,a");
  }

  @Test
  void anUpdateThatAPolicyPassesOverIsHeld() {
    home.execute(
        "insert into t values (1, 'old'), (2, 'old')",
        "alter table t enable row level security, force row level security",
        "create policy sees on t for select using (true)",
        "create policy changes on t for update using (id = 1)");
    home.deliver("t.csv", "id,name,token", "1,new,", "2,new,");

    assertThat(home.runOnce()).containsExactly("t file: 2 selected, 1 updated, 1 held");
    assertThat(home.rows("select id, name from t order by id")).containsExactly("1,new", "2,old");
    assertThat(home.openErrors()).containsExactly("2,REFUSED_BY_DATABASE");
  }

  @Test
  void aRowThatATriggerDropsIsHeld() {
    beforeInsert("return case when new.id = 2 then null else new end;");
    home.deliver("t.csv", "id,name,token", "1,,", "2,,", "3,,");

    assertThat(home.runOnce()).containsExactly("t file: 3 selected, 2 inserted, 1 held");
    assertThat(home.openErrors()).containsExactly("2,REFUSED_BY_DATABASE");
  }

  @Test
  void aTriggerMayPassRowsOnToATableThatInherits() {
    home.execute("create table heir () inherits (t)");
    beforeInsert("insert into heir values (new.*); return null;");
    home.deliver("t.csv", "id,name,token", "1,,", "2,,");

    assertThat(home.runOnce()).containsExactly("t file: 2 selected, 2 inserted");
    assertThat(home.rows("select id from heir order by id")).containsExactly("1", "2");
  }

  @Test
  void aDroppedRowIsToldFromThoseThatArePassedOn() {
    home.execute("create table heir () inherits (t)", "create table last () inherits (heir)");
    beforeInsert(
        """
        if new.id = 1 then insert into heir values (new.*); end if;
        if new.id = 3 then insert into last values (new.*); end if;
        return case when new.id = 4 then new end;
        """);
    home.deliver("t.csv", "id,name,token", "1,,", "2,,", "3,,", "4,,");

    assertThat(home.runOnce()).containsExactly("t file: 4 selected, 3 inserted, 1 held");
    assertThat(home.openErrors()).containsExactly("2,REFUSED_BY_DATABASE");
    assertThat(home.rows("select id from t order by id")).containsExactly("1", "3", "4");
  }

  @Test
  void aDroppedRowIsHeldWhereTheServerKeepsNoStatistics() {
    try (TestHome setup = new TestHome(home.root(), admin)) {
      setup.execute("alter role %s set track_counts = off".formatted(user));
    }
    home.close();
    home = new TestHome(home.root(), asUser());
    assertThat(home.rows("show track_counts")).containsExactly("off");

    aDroppedRowIsToldFromThoseThatArePassedOn();
  }

  private void beforeInsert(String body) {
    home.execute(
        "create function act() returns trigger language plpgsql as $$ begin " + body + " end $$",
        "create trigger act before insert on t for each row execute function act()");
  }

  @Test
  void aMissingGrantHoldsNothing() {
    home.execute("revoke insert on t from current_user");
    home.deliver("t.csv", "id,name,token", "1,a,");

    assertThat(home.runOnce()).singleElement().asString().contains("failed", "permission denied");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void rulesSeeEveryRow() {
    home.execute(
        "create table seen (id integer)",
        "create rule note as on insert to t do also insert into seen values (new.id)");
    home.deliver("t.csv", "id,name,token", "1,a,", "2,b,");

    assertThat(home.runOnce()).containsExactly("t file: 2 selected, 2 inserted");
    assertThat(home.rows("select id from seen order by id")).containsExactly("1", "2");
  }

  @Test
  void aTriggerMayRefuseByAnAssertionOrAStrictSelect() {
    home.execute(
        """
        create function refuse() returns trigger language plpgsql as $$
        declare one integer;
        begin
          assert new.id < 3, 'too high';
          select n into strict one from generate_series(1, new.id) n;
          return new;
        end $$
        """,
        "create trigger refuse before insert on t for each row execute function refuse()");
    home.deliver("t.csv", "id,name,token", "0,,", "1,,", "2,,", "3,,");

    assertThat(home.runOnce()).containsExactly("t file: 4 selected, 1 inserted, 3 held");
    assertThat(home.rows("select id from t")).containsExactly("1");
  }
}
