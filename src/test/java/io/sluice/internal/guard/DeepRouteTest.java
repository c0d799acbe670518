package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.constant;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.model.ValidateDefinition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A generated route of 150 steps in splits, choices, multicasts, loops, filters and calls. */
class DeepRouteTest extends RoutesOnBothDatabases {
  private static final int STEPS = 150;
  private static final int LEVELS = STEPS / 3;
  private static final int WRITES = 38;
  private static final String TRAIL = "select id, step from trail order by id, step";

  @BeforeEach
  void makeTrail() {
    home.execute("create table trail (id integer, step integer, check (id <> step))");
  }

  /** Each level has one step before what it nests, and two after. */
  private static void generate(RouteBuilder builder) {
    ProcessorDefinition<?> records =
        builder
            .from("direct:orders")
            .routeId("orders")
            .split(body())
            .setHeader("id", builder.simple("${body[id]}"));
    addLevel(builder, records, 0);
    records.to("mock:out");
  }

  private static void addLevel(RouteBuilder builder, ProcessorDefinition<?> outer, int level) {
    if (level == LEVELS) {
      return;
    }
    addStep(outer, 3 * level);
    ProcessorDefinition<?> inner =
        switch (level % 6) {
          case 0 -> outer.split(constant(List.of(Map.of())));
          case 1 -> outer.choice().when(constant(false)).to("mock:never").otherwise();
          case 2 -> outer.multicast().stopOnException();
          case 3 -> outer.loop(1);
          case 4 -> outer.filter(constant(true));
          default -> {
            outer.to("direct:level" + level);
            yield builder.from("direct:level" + level);
          }
        };
    addStep(inner, 3 * level + 1);
    addLevel(builder, inner, level + 1);
    addStep(outer, 3 * level + 2);
  }

  /** Every fourth writes, and fails in the database. The others only check. */
  private static void addStep(ProcessorDefinition<?> to, int number) {
    ProcessorDefinition<?> step =
        number % 4 == 0
            ? new ToDefinition("sql:insert into trail values (:#id, " + number + ")")
            : new ValidateDefinition(
                (org.apache.camel.Predicate) it -> !it.getMessage().getHeader("id").equals(number));
    step.setId("s" + number);
    to.addOutput(step);
  }

  @Test
  void failureAtEachStepIsNamedAndLeavesNothingOfItsRecord() throws Exception {
    host = new HostApplication(home, DeepRouteTest::generate);
    // The record with the id n fails at the step n. A sound one follows every tenth.
    int[] ids =
        IntStream.range(0, STEPS)
            .flatMap(n -> n % 10 == 0 ? IntStream.of(n, 1000 + n) : IntStream.of(n))
            .toArray();

    assertThat(host.sendIds(ids).getException()).isNull();

    assertThat(held.steps())
        .isEqualTo(IntStream.range(0, STEPS).mapToObj(n -> n + ",s" + n).toList());
    assertThat(
            home.rows(
                "select id, count(distinct step), count(*) from trail group by id order by id"))
        .isEqualTo(
            IntStream.range(0, 15)
                .mapToObj(n -> (1000 + 10 * n) + "," + WRITES + "," + WRITES)
                .toList());
    assertThat(held.runs("orders")).containsExactly("done,165,15,0,150,0");
  }

  @Test
  void withoutFailuresTheOutputIsThatOfTheUnguardedRoute() throws Exception {
    List<Object> unguarded;
    try (CamelContext plain = new DefaultCamelContext()) {
      plain.getComponent("sql", SqlComponent.class).setDataSource(home.database().dataSource());
      RouteBuilder.addRoutes(plain, DeepRouteTest::generate);
      plain.start();
      unguarded = outputOf(plain);
    }
    home.execute("delete from trail");

    host = new HostApplication(home, DeepRouteTest::generate);

    assertThat(outputOf(host.context)).isEqualTo(unguarded);
    assertThat(home.rows(TRAIL)).hasSize(2 * WRITES);
  }

  private List<Object> outputOf(CamelContext context) {
    Exchange reply =
        context
            .createProducerTemplate()
            .send(
                "direct:orders",
                it -> it.getMessage().setBody(List.of(Map.of("id", 500), Map.of("id", 501))));
    List<Exchange> exchanges =
        new ArrayList<>(
            context
                .getEndpoint("mock:out", org.apache.camel.component.mock.MockEndpoint.class)
                .getReceivedExchanges());
    exchanges.add(reply);
    List<Object> output = new ArrayList<>(home.rows(TRAIL));
    for (Exchange exchange : exchanges) {
      output.add(exchange.getMessage().getBody());
      output.add(Map.copyOf(exchange.getMessage().getHeaders()));
      output.add(new TreeSet<>(exchange.getAllProperties().keySet()));
    }
    return output;
  }
}
