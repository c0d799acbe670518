package io.sluice.load;

import io.sluice.Sluice;
import io.sluice.operate.Filter;
import io.sluice.operate.Operator;
import io.sluice.operate.Selection;
import io.sluice.run.Engine;
import io.sluice.run.PreparedProcesses;
import io.sluice.testing.TestHome;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Random deliveries, reference changes, fixes and discards, for several loads side by side. */
final class Story {
  /**
   * What is told of each event, by the process's number. A record goes by its rank in the
   * quarantine.
   */
  interface Audience {
    default void delivered(int process, List<Line> lines) {}

    default void referenceIs(Set<String> names) {}

    default void fixed(int process, int record, String name) {}

    default void discarded(int process, int record) {}
  }

  private final TestHome home;
  private final List<Shape> shapes;
  private final Random random;
  private final boolean fixesKeys;
  private final List<Line> told = new ArrayList<>();
  private final StringBuilder log = new StringBuilder();
  private final PreparedProcesses processes;
  private final Operator operator;

  Story(TestHome home, List<Shape> shapes, long seed, boolean fixesKeys) {
    this.home = home;
    this.shapes = shapes;
    this.fixesKeys = fixesKeys;
    random = new Random(seed);
    home.load("ref", "key: [name]\nmode: snapshot\nallowEmpty: true\ncolumns: {name: text}");
    for (int i = 0; i < shapes.size(); i++) {
      home.load(nameOf(i), shapes.get(i).yaml(nameOf(i)));
    }
    home.start(builder -> builder.pace(Engine.Pace.ONCE));
    home.settle();
    processes = PreparedProcesses.check(home.settings(), home.database(), Sluice.kinds());
    operator = new Operator(home.settings(), home.database(), "anna", Clock.systemUTC());
  }

  /** One quick seed, unless {@code -Dseeds=N} asks for more, from {@code -DfirstSeed} on. */
  static LongStream seeds() {
    long first = Long.getLong("firstSeed", 1);
    return LongStream.range(first, first + Long.getLong("seeds", 1));
  }

  static String nameOf(int process) {
    return "p" + (char) ('a' + process);
  }

  /** Lets one thing happen to every process, and returns the runs that follow. */
  List<String> step(Audience audience) {
    int kind = random.nextInt(10);
    if (kind < 5) {
      for (int file = random.nextInt(3); file < 3; file++) {
        deliver(audience, file);
      }
    } else if (kind < 7) {
      List<String> names = Line.NAMES.stream().filter(name -> random.nextInt(3) > 0).toList();
      log.append("reference ").append(names).append('\n');
      home.deliver(
          "ref.csv", Stream.concat(Stream.of("name"), names.stream()).toArray(String[]::new));
      audience.referenceIs(Set.copyOf(names));
    } else {
      int choice = random.nextInt(1000);
      String name = Line.anyName(random);
      String id = fixesKeys && random.nextBoolean() ? String.valueOf(random.nextInt(6)) : null;
      log.append(kind < 9 ? "fix to " + name + " " + id : "discard")
          .append(", choice ")
          .append(choice)
          .append('\n');
      for (int process = 0; process < shapes.size(); process++) {
        act(
            audience,
            process,
            choice,
            kind == 9 ? Map.of() : id == null ? Map.of("name", name) : Map.of("id", id));
      }
    }
    return home.settle();
  }

  private void deliver(Audience audience, int file) {
    List<Line> lines = new ArrayList<>();
    for (int n = random.nextInt(7); n > 0; n--) {
      boolean again = !told.isEmpty() && random.nextBoolean();
      lines.add(
          again
              ? told.get(told.size() - 1 - random.nextInt(Math.min(8, told.size())))
              : Line.random(random));
    }
    told.addAll(lines);
    log.append("deliver ")
        .append(lines.stream().map(Line::toString).collect(Collectors.joining("  ")))
        .append('\n');
    String[] text =
        Stream.concat(Stream.of(Line.HEADER), lines.stream().map(Line::toString))
            .toArray(String[]::new);
    for (int process = 0; process < shapes.size(); process++) {
      home.deliver(nameOf(process) + file + ".csv", text);
      audience.delivered(process, lines);
    }
  }

  /** Fixes one of the held records or, with no values, discards it. */
  private void act(Audience audience, int process, int choice, Map<String, String> values) {
    List<String> all = records(process, "id, status");
    List<String> held = all.stream().filter(record -> record.endsWith(",held")).toList();
    if (held.isEmpty()) {
      return;
    }
    String chosen = held.get(choice % held.size());
    Selection record =
        new Selection(List.of(Long.valueOf(chosen.replace(",held", ""))), Filter.NONE, null);
    if (values.isEmpty()) {
      operator.discard(record);
      audience.discarded(process, all.indexOf(chosen));
    } else {
      operator.fix(processes, record, values, true);
      audience.fixed(process, all.indexOf(chosen), values.get("name"));
    }
  }

  List<String> records(int process, String columns) {
    return home.rows(
        "select %s from sluice_held where process = '%s' order by id"
            .formatted(columns, nameOf(process)));
  }

  List<String> table(int process) {
    return home.rows("select * from " + nameOf(process)).stream().sorted().toList();
  }

  @Override
  public String toString() {
    return log.toString();
  }
}
