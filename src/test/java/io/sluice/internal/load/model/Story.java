package io.sluice.internal.load.model;

import io.sluice.Sluice;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.testing.TestHome;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Random and repeated files, reference changes, writes by SQL, changed process files and operators'
 * actions, for several loads side by side.
 */
final class Story {
  /**
   * What is told of each event, by the process's number. A record goes by its rank in the
   * quarantine.
   */
  interface Audience {
    default void delivered(int process, List<Line> lines) {}

    default void referenceIs(Set<String> names) {}

    default void fixed(int process, int record, String name, boolean overwrite) {}

    default void discarded(int process, int record) {}

    default void retried(int process, int record, boolean overwrite, boolean accepted) {}

    default void written(int process, Line line, boolean deletes) {}

    default void rechecked(int process) {}
  }

  private final TestHome home;
  private final List<Shape> shapes;
  private final Random random;
  private final boolean fixesKeys;
  private final List<Line> told = new ArrayList<>();
  private final StringBuilder log = new StringBuilder();
  private final List<List<Line>> files = new ArrayList<>();
  private final Map<Integer, Integer> addedFromOutside = new HashMap<>();
  private final RecordActions operator;
  private PreparedProcesses processes;
  private boolean changed;

  Story(TestHome home, List<Shape> shapes, long seed, boolean fixesKeys) {
    this.home = home;
    this.shapes = shapes;
    this.fixesKeys = fixesKeys;
    random = new Random(seed);
    home.load("ref", "key: [name]\nmode: snapshot\nallowEmpty: true\ncolumns: {name: text}");
    start();
    home.settle();
    operator = new RecordActions(home.settings(), home.database(), "anna", Clock.systemUTC());
  }

  private void start() {
    home.stop();
    for (int i = 0; i < shapes.size(); i++) {
      home.load(nameOf(i), shapes.get(i).yaml(nameOf(i), changed));
    }
    home.start(builder -> builder.pace(Engine.Pace.ONCE));
    processes = PreparedProcesses.check(home.settings(), home.database(), Sluice.kinds());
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
    int kind = random.nextInt(16);
    if (kind < 5) {
      for (int file = random.nextInt(3); file < 3; file++) {
        deliver(audience, file, randomLines());
      }
    } else if (kind < 7) {
      deliver(audience, 0, earlierFile());
    } else if (kind < 9) {
      changeReference(audience);
    } else if (kind < 11) {
      writeFromOutside(audience);
    } else if (kind < 12) {
      log.append("changed process files\n");
      changed = !changed;
      start();
      IntStream.range(0, shapes.size()).forEach(audience::rechecked);
    } else {
      decide(audience, kind - 12);
    }
    return home.settle();
  }

  private List<Line> randomLines() {
    List<Line> lines = new ArrayList<>();
    for (int n = random.nextInt(7); n > 0; n--) {
      boolean again = !told.isEmpty() && random.nextBoolean();
      lines.add(
          again
              ? told.get(told.size() - 1 - random.nextInt(Math.min(8, told.size())))
              : Line.random(random));
    }
    return lines;
  }

  /** One of the latest files, as it was or grown. */
  private List<Line> earlierFile() {
    List<Line> lines = new ArrayList<>();
    if (!files.isEmpty()) {
      lines.addAll(files.get(files.size() - 1 - random.nextInt(Math.min(2, files.size()))));
    }
    if (random.nextInt(3) == 0) {
      lines.add(random.nextBoolean() ? 0 : lines.size(), Line.random(random));
    }
    return lines;
  }

  private void deliver(Audience audience, int file, List<Line> lines) {
    told.addAll(lines);
    files.add(lines);
    log.append("deliver ")
        .append(lines.stream().map(Line::toString).collect(Collectors.joining("  ")))
        .append('\n');
    String[] text =
        Stream.concat(Stream.of(Line.HEADER), lines.stream().map(Line::text))
            .toArray(String[]::new);
    for (int process = 0; process < shapes.size(); process++) {
      home.deliver(nameOf(process) + file + ".csv", text);
      audience.delivered(process, lines);
    }
  }

  private void changeReference(Audience audience) {
    List<String> names = Line.NAMES.stream().filter(name -> random.nextInt(3) > 0).toList();
    log.append("reference ").append(names).append('\n');
    home.deliver(
        "ref.csv", Stream.concat(Stream.of("name"), names.stream()).toArray(String[]::new));
    audience.referenceIs(Set.copyOf(names));
  }

  /** Sets or deletes the rows with one id by SQL, and has what is held checked again. */
  private void writeFromOutside(Audience audience) {
    Line line = new Line("" + random.nextInt(6), random.nextInt(3), random.nextInt(3), "", "sql");
    boolean deletes = random.nextInt(3) == 0;
    log.append(deletes ? "delete " : "write ").append(line).append('\n');
    for (int process = 0; process < shapes.size(); process++) {
      String table = nameOf(process);
      int before = table(process).size();
      home.execute("delete from %s where id = %s".formatted(table, line.id()));
      if (!deletes) {
        home.execute(
            "insert into %s (id, doc, v, name) values (%s, %d, %d, 'sql')"
                .formatted(table, line.id(), line.doc(), line.v()));
      }
      addedFromOutside.merge(process, table(process).size() - before, Integer::sum);
      home.trigger(table);
      audience.written(process, line, deletes);
    }
  }

  private void decide(Audience audience, int action) {
    int choice = random.nextInt(1000);
    String name = Line.anyName(random);
    String id = fixesKeys && random.nextBoolean() ? String.valueOf(random.nextInt(6)) : null;
    boolean overwrite = id != null || random.nextBoolean();
    log.append(
            List.of("fix to " + name + " " + id, "discard", "retry").get(Math.max(0, action - 1)))
        .append(", choice %d, overwrite %s%n".formatted(choice, overwrite));
    for (int process = 0; process < shapes.size(); process++) {
      List<String> all = records(process, "id, status");
      String open = action == 3 ? ".*,(held|discarded)" : ".*,held";
      List<String> choices = all.stream().filter(record -> record.matches(open)).toList();
      if (choices.isEmpty()) {
        continue;
      }
      String chosen = choices.get(choice % choices.size());
      int rank = all.indexOf(chosen);
      RecordSelection record =
          new RecordSelection(List.of(Long.valueOf(chosen.split(",")[0])), RecordFilter.NONE, null);
      if (action == 2) {
        operator.discard(record);
        audience.discarded(process, rank);
      } else if (action == 3) {
        audience.retried(process, rank, overwrite, retry(record, overwrite));
      } else {
        operator.fix(
            processes, record, id == null ? Map.of("name", name) : Map.of("id", id), overwrite);
        audience.fixed(process, rank, name, overwrite);
      }
    }
  }

  /** False if that is refused. */
  private boolean retry(RecordSelection record, boolean overwrite) {
    try {
      return (overwrite ? operator.overwrite(processes, record) : operator.retry(record)).records()
          == 1;
    } catch (RefusedException e) {
      return false;
    }
  }

  /** By how many rows SQL has made a table grow. */
  int addedFromOutside(int process) {
    return addedFromOutside.getOrDefault(process, 0);
  }

  List<String> records(int process, String columns) {
    return home.rows(
        "select %s from sluice_held where process = '%s' order by id"
            .formatted(columns, nameOf(process)));
  }

  List<String> table(int process) {
    return home.rows("select id, doc, v, boss, name from " + nameOf(process)).stream()
        .sorted()
        .toList();
  }

  @Override
  public String toString() {
    return log.toString();
  }
}
