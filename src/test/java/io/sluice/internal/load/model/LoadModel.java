package io.sluice.internal.load.model;

import static io.sluice.internal.load.model.Shape.Option.KEY;
import static io.sluice.internal.load.model.Shape.Option.TOGETHER;
import static io.sluice.internal.load.model.Shape.Option.VERSION;

import io.sluice.internal.load.definition.LoadMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A load as the manual describes it, in memory, applying one record after the other. */
final class LoadModel {
  private final Shape shape;
  private final List<Line> table = new ArrayList<>();
  private final List<Held> quarantine = new ArrayList<>();
  private final Set<List<Line>> files = new HashSet<>();
  private Set<String> reference = Set.of();

  private static final class Held {
    Line delivered;
    Line current;
    String status = "held";
    boolean fixed;

    /** Whether a row that comes again still finds this record. */
    boolean remembered = true;

    /** The stored rows in its place that it may replace. */
    List<Line> baseline = List.of();

    /** The records with which it was last delivered and held. */
    List<Held> group = List.of();

    boolean is(String word) {
      return status.equals(word);
    }

    boolean isDecided() {
      return fixed || is("discarded");
    }

    void forget() {
      status = is("held") ? "superseded" : status;
      remembered = false;
    }

    void release() {
      status = "released";
      remembered = fixed;
    }
  }

  /** A delivered line, and the record that it repeats, if any. */
  private record Arrival(Line line, Held repeated) {
    Line values() {
      return repeated == null || isDiscarded() ? line : repeated.current;
    }

    boolean isDiscarded() {
      return repeated != null && repeated.is("discarded");
    }
  }

  LoadModel(Shape shape) {
    this.shape = shape;
  }

  List<String> table() {
    return sorted(table);
  }

  List<String> quarantine() {
    return quarantine.stream().map(held -> held.delivered.text() + "," + held.status).toList();
  }

  void referenceIs(Set<String> names) {
    reference = names;
    recheck();
  }

  /** As SQL does, with the values for the row that has its id, or without to delete that. */
  void write(Line line, boolean deletes) {
    table.removeIf(stored -> stored.id().equals(line.id()));
    if (!deletes) {
      table.add(line);
    }
    recheck();
  }

  /** Whether a retry can take the discard of a record back. */
  boolean remembers(int record) {
    return quarantine.get(record).remembered;
  }

  void retry(int record, boolean overwrite) {
    Held held = quarantine.get(record);
    held.status = "held";
    held.baseline = overwrite ? inPlaceOf(held.current) : held.baseline;
    recheck();
  }

  void fix(int record, String name, boolean overwrite) {
    Held held = quarantine.get(record);
    held.baseline = overwrite ? inPlaceOf(held.current) : held.baseline;
    held.current = held.current.named(name);
    held.fixed = true;
    recheck();
  }

  void discard(int record) {
    quarantine.get(record).status = "discarded";
    recheck();
  }

  void deliver(List<Line> file) {
    boolean appends = shape.mode() == LoadMode.APPEND;
    List<Line> lines = appends && !isKeyed() ? unseen(file) : file;
    if (appends && !files.add(file)) {
      return;
    }
    boolean isOld = lines.stream().anyMatch(this::isOlderThanStored);
    Set<Held> present = new HashSet<>();
    // Lines that an earlier file has had still meet their records.
    if (lines.size() < file.size() && (lines.isEmpty() || startsAsEarlier(file, lines.size()))) {
      file.subList(0, file.size() - lines.size()).forEach(line -> arrive(line, present));
    }
    if (shape.mode() == LoadMode.SNAPSHOT
        && isKeyed()
        && !isOld
        && lines.stream().allMatch(Line::isReadable)) {
      table.removeIf(stored -> lines.stream().noneMatch(line -> sameKey(line, stored)));
    }
    if (shape.has(TOGETHER)) {
      applyGroups(lastOfEachKey(lines), present);
    } else {
      List<Line> counting = appends ? lastOfEachKey(lines) : lines;
      for (int i = 0; i < counting.size(); i++) {
        List<Line> rest = counting.subList(i + 1, counting.size());
        applyAlone(arrive(counting.get(i), present), rest, present);
      }
    }
    forgetLeftovers(lines, isOld, present);
  }

  /** Without the most lines at its start or end that an earlier file has had. */
  private List<Line> unseen(List<Line> file) {
    List<Line> rest = file;
    int size = file.size();
    for (List<Line> earlier : files) {
      int shared = earlier.size();
      if (shared == 0 || shared > size) {
        continue;
      }
      boolean starts =
          file.get(0).equals(earlier.get(0)) && alike(file.subList(0, shared), earlier);
      boolean ends =
          shared > 1
              && file.get(size - 1).equals(earlier.get(shared - 1))
              && alike(file.subList(size - shared, size), earlier);
      if (starts && size - shared <= rest.size()) {
        rest = file.subList(shared, size);
      } else if ((ends || alike(file, earlier)) && size - shared < rest.size()) {
        rest = file.subList(0, size - shared);
      }
    }
    return rest;
  }

  private boolean startsAsEarlier(List<Line> file, int unseen) {
    List<Line> start = file.subList(0, file.size() - unseen);
    return files.stream()
        .anyMatch(earlier -> alike(earlier, start) && earlier.get(0).equals(start.get(0)));
  }

  private static boolean alike(List<Line> some, List<Line> others) {
    return sorted(some).equals(sorted(others));
  }

  private static List<String> sorted(List<Line> lines) {
    return lines.stream().map(Line::toString).sorted().toList();
  }

  private void forgetLeftovers(List<Line> lines, boolean isOld, Set<Held> present) {
    Set<Integer> docs = lastOfEachKey(lines).stream().map(Line::doc).collect(Collectors.toSet());
    for (Held held : quarantine) {
      boolean covered =
          shape.mode() == LoadMode.SNAPSHOT
              ? !isOld
              : shape.mode() == LoadMode.REPLACE && docs.contains(held.delivered.doc());
      if (covered && !present.contains(held)) {
        held.forget();
      }
    }
  }

  private void applyAlone(Arrival arrival, List<Line> rest, Set<Held> present) {
    Line line = arrival.values();
    boolean sound = isSound(line) && !arrival.isDiscarded();
    List<Held> following =
        rivals(arrival).filter(held -> held.isDecided() && rest.contains(held.delivered)).toList();
    if (!shape.has(VERSION) && following.stream().anyMatch(held -> !sound || fillsItsKey(held))) {
      return;
    }
    boolean newerIsHeld =
        rivals(arrival).anyMatch(held -> held.is("held") && isOlder(line, held.current));
    boolean settled = arrival.repeated() != null && arrival.repeated().is("released") && !sound;
    if (settled || isOlderThanStored(line) || (newerIsHeld && !sound)) {
      return;
    }
    if (!newerIsHeld) {
      rivals(arrival).filter(held -> !following.contains(held)).forEach(Held::forget);
    }
    if (sound) {
      rivals(arrival)
          .filter(any -> !table.contains(line))
          .forEach(held -> held.baseline = List.of(line));
      load(arrival);
    } else {
      present.add(hold(arrival));
    }
  }

  private boolean fillsItsKey(Held held) {
    return held.is("released") || (held.is("held") && isSound(held.current));
  }

  private void applyGroups(List<Line> lines, Set<Held> present) {
    List<Arrival> arrivals = lines.stream().map(line -> arrive(line, present)).toList();
    Set<Integer> faulty =
        arrivals.stream()
            .filter(a -> !isSound(a.values()) || (a.isDiscarded() && isAsHeld(a, arrivals)))
            .map(a -> a.line().doc())
            .collect(Collectors.toSet());
    lines.stream().map(Line::doc).filter(doc -> !faulty.contains(doc)).forEach(this::clear);
    Map<Integer, List<Held>> groups = new HashMap<>();
    for (Arrival arrival : arrivals) {
      rivals(arrival).forEach(Held::forget);
      if (faulty.contains(arrival.line().doc())) {
        Held held = hold(arrival);
        held.group = groups.computeIfAbsent(arrival.line().doc(), doc -> new ArrayList<>());
        held.group.add(held);
        present.add(held);
      } else {
        load(arrival);
      }
    }
  }

  /** Whether its group has come with the very rows that were held. */
  private static boolean isAsHeld(Arrival arrival, List<Arrival> all) {
    List<Arrival> group = all.stream().filter(a -> a.line().doc() == arrival.line().doc()).toList();
    return group.stream()
        .allMatch(a -> a.repeated() != null && a.repeated().group.size() == group.size());
  }

  private Arrival arrive(Line line, Set<Held> present) {
    boolean hasKey = isKeyed() && line.isReadable();
    for (Held held : quarantine) {
      boolean repeatable =
          shape.mode() != LoadMode.APPEND || (hasKey ? held.isDecided() : held.is("discarded"));
      if (repeatable
          && held.remembered
          && held.delivered.equals(line)
          && (present.add(held) || hasKey)) {
        return new Arrival(line, held);
      }
    }
    return new Arrival(line, null);
  }

  private Stream<Held> rivals(Arrival arrival) {
    return quarantine.stream()
        .filter(
            held ->
                held.remembered
                    && held != arrival.repeated()
                    && sameKey(held.current, arrival.line()));
  }

  private void load(Arrival arrival) {
    store(arrival.values());
    Held held = arrival.repeated();
    if (held != null && held.fixed && !held.is("discarded")) {
      held.release();
    } else if (held != null) {
      held.forget();
    }
  }

  private Held hold(Arrival arrival) {
    Held held = arrival.repeated();
    if (held == null) {
      held = new Held();
      held.delivered = arrival.line();
      held.current = arrival.line();
      held.baseline = inPlaceOf(arrival.line());
      quarantine.add(held);
    } else if (held.is("released")) {
      held.status = "held";
      held.baseline = inPlaceOf(held.current);
    }
    return held;
  }

  void recheck() {
    List<Held> overtaken = quarantine.stream().filter(this::isOvertaken).toList();
    for (Held held : quarantine) {
      if (held.is("held") && isOlderThanStored(held.current)) {
        held.forget();
      }
      List<Held> group = shape.has(TOGETHER) ? held.group : List.of(held);
      if (held.is("held")
          && group.stream()
              .allMatch(
                  one ->
                      one.is("held")
                          && one.group == held.group
                          && isSound(one.current)
                          && !overtaken.contains(one))) {
        clear(held.current.doc());
        group.forEach(one -> store(one.current));
        group.forEach(Held::release);
      }
    }
  }

  /** The stored rows that a release of the line would replace. */
  private List<Line> inPlaceOf(Line line) {
    boolean byGroup = shape.mode() == LoadMode.REPLACE && !isKeyed();
    return table.stream()
        .filter(stored -> byGroup ? stored.doc() == line.doc() : sameKey(stored, line))
        .toList();
  }

  private boolean isOvertaken(Held held) {
    List<Line> now = inPlaceOf(held.current);
    if (shape.mode() == LoadMode.APPEND || alike(now, held.baseline)) {
      return false;
    }
    if (now.isEmpty()) {
      return shape.mode() != LoadMode.REPLACE;
    }
    boolean olderVersion =
        isOlder(now.get(0), held.current)
            && (held.baseline.isEmpty() || held.baseline.get(0).v() != now.get(0).v());
    return !olderVersion && !(isKeyed() && now.contains(held.current));
  }

  private void clear(int doc) {
    table.removeIf(stored -> shape.mode() == LoadMode.REPLACE && stored.doc() == doc);
  }

  private void store(Line line) {
    table.removeIf(stored -> sameKey(stored, line));
    table.add(line);
  }

  private List<Line> lastOfEachKey(List<Line> lines) {
    return IntStream.range(0, lines.size())
        .filter(i -> lines.stream().skip(i + 1L).noneMatch(later -> sameKey(later, lines.get(i))))
        .mapToObj(lines::get)
        .toList();
  }

  private boolean isSound(Line line) {
    boolean changesStored =
        table.stream().anyMatch(stored -> sameKey(stored, line) && !stored.equals(line));
    return line.isReadable()
        && reference.contains(line.name())
        && !(shape.mode() == LoadMode.APPEND && changesStored);
  }

  private boolean isOlderThanStored(Line line) {
    return table.stream().anyMatch(stored -> sameKey(stored, line) && isOlder(line, stored));
  }

  private boolean isOlder(Line line, Line other) {
    return shape.has(VERSION) && line.v() < other.v();
  }

  private boolean sameKey(Line a, Line b) {
    return isKeyed() && a.isReadable() && a.id().equals(b.id());
  }

  private boolean isKeyed() {
    return shape.has(KEY);
  }
}
