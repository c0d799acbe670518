package io.sluice.internal.run;

import static io.sluice.internal.store.failure.FailureScope.ADDRESS;
import static io.sluice.internal.store.failure.FailureScope.OUTAGE;
import static io.sluice.internal.store.failure.FailureScope.RECORD;
import static io.sluice.internal.store.failure.FailureScope.SERVER_ERROR;
import static io.sluice.internal.store.failure.FailureScope.SETUP;
import static io.sluice.internal.store.failure.FailureScope.UNCLEAR;

import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.internal.support.Causes;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Store;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The one table of failures, each provoked for real by a step of a route. */
class FailureScopeTest extends OnBothDatabases {
  private static final Map<String, Object> BODY =
      Map.of("id", 1, "name", "O'Brien", "long", "n".repeat(300));

  private final List<Case> cases = new ArrayList<>();
  private String http;

  private record Case(FailureScope scope, String name, Consumer<RouteDefinition> steps) {}

  private void casesOfTheDatabase() {
    sql(RECORD, "insert into t (id) values (7)");
    sql(RECORD, "insert into t (id) values (-1)");
    sql(RECORD, "insert into t (id) values (null)");
    sql(RECORD, "insert into t (id, name) values (1, :#long)");
    sql(RECORD, "insert into t (id, parent) values (1, 99)");
    sql(RECORD, "insert into t (id) values (cast(:#name as integer))");
    sql(RECORD, "insert into t (id) values (1 / (:#id - 1))");
    sql(RECORD, "insert into t (id) values ((select id from t))");
    sql(RECORD, "select ln(:#id - 1)");
    sql(RECORD, "insert into refusing (id) values (1)");
    sql(RECORD, "insert into owned (id, holder) values (1, null)");
    sql(SETUP, "insert into owned (id) values (1)");
    sql(SETUP, "insert into missing (id) values (1)");
    sql(SETUP, "insert into missing.t (id) values (1)");
    sql(SETUP, "insert into t (missing) values (1)");
    sql(SETUP, "insert into t (id) values (missing(:#id))");
    sql(SETUP, "insert into t (id) values (nextval('missing'))");
    sql(SETUP, "select nextval('short'), nextval('short'), nextval('short')");
    sql(SETUP, "select id from t a, t b");
    sql(SETUP, "insert into broken (id) values (1)");
    sql(ADDRESS, "insert t (id) valus (1)");
    sql(ADDRESS, "insert into t (id) values (1, 2)");
    to(SETUP, "sql:insert into t (id) values (1)?dataSource=#stranger");
    to(store == Store.H2 ? SETUP : OUTAGE, "sql:insert into t (id) values (1)?dataSource=#reader");
    computed(RECORD, "sql:insert into t (name) values ('${body[name]}')");
    computed(SETUP, "sql:insert into missing values (${body[id]})");
    add(RECORD, "a quote in a statement that is built", it -> jdbc(it, "select '${body[name]}'"));
    add(SETUP, "a statement that is built", it -> jdbc(it, "select ${body[id]} from missing"));
    if (store != Store.H2) {
      sql(UNCLEAR, "insert into t (id) values (:#name)");
      sql(UNCLEAR, "select abs(:#name)");
      sql(RECORD, "select to_tsquery(:#name || ' & &')");
      sql(RECORD, "insert into completed (id) values (1)");
      sql(RECORD, "insert into raising (id) values (1)");
      to(RECORD, "sql:insert into guarded (id) values (-1)?dataSource=#writer");
      to(SETUP, "sql:insert into closed (id) values (1)?dataSource=#writer");
      sql(SETUP, "insert into unreturning (id) values (1)");
      sql(SETUP, "insert into miscalling (id) values (1)");
      sql(SETUP, "insert into t (id) values (1) on conflict (name) do nothing");
      to(OUTAGE, "sql:select pg_sleep(5)?dataSource=#impatient");
    }
  }

  private void casesOfOtherEndpoints() {
    answers(RECORD, 400, 409, 413, 422);
    answers(SERVER_ERROR, 500);
    answers(ADDRESS, 302, 404, 410);
    answers(SETUP, 401, 403, 405, 407, 415, 501);
    answers(OUTAGE, 408, 429, 502, 503, 504, 507);
    computed(RECORD, http + "/404/${body[id]}");
    computed(SETUP, http + "/401/${body[id]}");
    add(
        RECORD,
        "a path",
        it ->
            it.setHeader(Exchange.HTTP_PATH)
                .simple("404/1")
                .setBody()
                .constant("")
                .to(http + "/?httpMethod=PUT"));
    add(OUTAGE, "no answer", it -> it.setBody().constant("").to(http + "/0"));

    String files = "file:" + home.root();
    add(SETUP, "no folder", it -> it.setBody().constant("").to(files + "/taken/sub"));
    add(RECORD, "a taken name", it -> file(it, "taken").to(files + "?fileExist=Fail"));
    add(RECORD, "a long name", it -> file(it, "${body[long]}").to(files));

    to(ADDRESS, "direct:missing?block=false");
    computed(SETUP, "bean:missing");
    computed(SETUP, "bean:reader?method=missing");
    computed(RECORD, "direct:${body[id]}?block=false");
    computed(SETUP, "missing:${body[id]}");
    add(RECORD, "a value without that method", it -> it.setBody().simple("${body[id].trim()}"));
    add(RECORD, "a failed validation", it -> it.validate().simple("${body[id]} > 1"));
    add(RECORD, "broken JSON", it -> it.setBody().constant("{").unmarshal().json());
  }

  @Test
  void everyFailureHasItsScope() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          int status = Integer.parseInt(call.getRequestURI().getPath().split("/", -1)[1]);
          if (status > 0) {
            call.sendResponseHeaders(status, -1);
          }
          call.close();
        });
    server.start();
    http = "http://127.0.0.1:" + server.getAddress().getPort();
    Files.writeString(Files.createDirectories(home.root()).resolve("taken"), "");
    try (CamelContext context = new DefaultCamelContext()) {
      createTables();
      bindSources(context);
      casesOfTheDatabase();
      casesOfOtherEndpoints();
      context.addRoutes(routes());
      context.start();
      SoftAssertions.assertSoftly(softly -> cases.forEach(it -> check(it, context, softly)));
    } finally {
      server.stop(0);
    }
  }

  private RouteBuilder routes() {
    return new RouteBuilder() {
      @Override
      public void configure() {
        errorHandler(defaultErrorHandler().logExhausted(false));
        cases.forEach(it -> it.steps().accept(from("direct:case" + cases.indexOf(it))));
      }
    };
  }

  private void check(Case row, CamelContext context, SoftAssertions softly) {
    ProducerTemplate sender = context.createProducerTemplate();
    Exchange exchange =
        sender.send("direct:case" + cases.indexOf(row), it -> it.getMessage().setBody(BODY));
    sender.stop();
    Exception failure = exchange.getException();
    try (Session session = home.database().session()) {
      softly
          .assertThat(failure == null ? null : EndpointFailures.scopeOf(failure, exchange, session))
          .as("%s: %s", row.name(), failure == null ? "" : Causes.chainOf(failure))
          .isEqualTo(row.scope());
    }
    if (failure != null && row.scope() != RECORD && row.scope() != SETUP) {
      softly.assertThat(EndpointFailures.scopeOf(failure)).as(row.name()).isEqualTo(row.scope());
    }
  }

  private void createTables() {
    home.execute(
        "create table t (id integer primary key check (id > 0), name varchar(20), parent integer references t (id))",
        "insert into t (id) values (7), (8)",
        "create table owned (id integer, holder varchar not null)",
        "create sequence short maxvalue 2");
    if (store == Store.H2) {
      h2Trigger("refusing", "throw new SQLException(\"no\");");
      h2Trigger("broken", "c.createStatement().execute(\"select 1 from missing\");");
      return;
    }
    trigger("refusing", "raise exception 'no';");
    trigger("raising", "raise exception 'no' using errcode = 'ZX001';");
    trigger("broken", "insert into missing values (1); return new;");
    trigger("unreturning", "null;");
    trigger("miscalling", "perform abs(now()); return new;");
    trigger("completed", "new.holder = (select name from t where id = new.id); return new;");
    home.execute(
        "alter table completed add holder varchar not null",
        "create table guarded (id integer)",
        "create table closed (id integer)",
        "alter table guarded enable row level security",
        "alter table closed enable row level security",
        "create policy positive on guarded with check (id > 0)");
  }

  private void trigger(String table, String body) {
    home.execute(
        "create table %s (id integer)".formatted(table),
        "create function %s() returns trigger language plpgsql as $$ begin %s end $$"
            .formatted(table, body),
        "create trigger act before insert on %s for each row execute function %<s()"
            .formatted(table));
  }

  private void h2Trigger(String table, String body) {
    home.execute(
        "create table %s (id integer)".formatted(table),
        "create trigger %s before insert on %<s for each row as $$ org.h2.api.Trigger make() { return (c, before, after) -> { %s }; } $$"
            .formatted(table, body));
  }

  private void bindSources(CamelContext context) {
    DataSource own = home.database().dataSource();
    context.getComponent("sql", SqlComponent.class).setDataSource(own);
    Map<String, DataSource> sources = new HashMap<>(Map.of("own", own));
    if (store == Store.H2) {
      String url = "jdbc:h2:" + home.root().resolve("other");
      new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""))
          .execute(
              "create table t (id integer); create user stranger password ''; grant select on t to stranger");
      sources.put("stranger", new DriverManagerDataSource(url, "stranger", ""));
      sources.put("reader", new DriverManagerDataSource(url + ";ACCESS_MODE_DATA=r", "sa", ""));
    } else {
      String url = home.address().url() + "&options=-c%20";
      sources.put("stranger", new DriverManagerDataSource(url + "role=pg_read_all_data"));
      sources.put("writer", new DriverManagerDataSource(url + "role=pg_write_all_data"));
      sources.put("reader", new DriverManagerDataSource(url + "default_transaction_read_only=on"));
      sources.put("impatient", new DriverManagerDataSource(url + "statement_timeout=200"));
    }
    sources.forEach(context.getRegistry()::bind);
  }

  private void sql(FailureScope scope, String statement) {
    to(scope, "sql:" + statement.replace("&", "%26"));
  }

  private void to(FailureScope scope, String uri) {
    add(scope, uri, it -> it.to(uri));
  }

  private void computed(FailureScope scope, String uri) {
    add(scope, uri, it -> it.toD(uri.startsWith("http") ? uri + "?httpMethod=GET" : uri));
  }

  private void answers(FailureScope scope, int... statuses) {
    for (int status : statuses) {
      to(scope, http + "/" + status + "?httpMethod=GET&automaticRetriesDisabled=true");
    }
  }

  private static void jdbc(RouteDefinition route, String statement) {
    route.setBody().simple(statement).to("jdbc:own");
  }

  private static ProcessorDefinition<?> file(RouteDefinition route, String name) {
    return route.setHeader(Exchange.FILE_NAME).simple(name).setBody().constant("");
  }

  private void add(FailureScope scope, String name, Consumer<RouteDefinition> steps) {
    cases.add(new Case(scope, name, steps));
  }
}
