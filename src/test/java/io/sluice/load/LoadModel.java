package io.sluice.load;

import static io.sluice.load.Shape.Option.KEY;
import static io.sluice.load.Shape.Option.TOGETHER;
import static io.sluice.load.Shape.Option.VERSION;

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

    /** The records with which it was last delivered and held. */
    List<Held> group = List.of();

    boolean is(String word) {
      return status.equals(word);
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
      return repeated == null || repeated.is("discarded") ? line : repeated.current;
    }
  }

  LoadModel(Shape shape) {
    this.shape = shape;
  }

  List<String> table() {
    return table.stream().map(Line::toString).sorted().toList();
  }

  List<String> quarantine() {
    return quarantine.stream().map(held -> held.delivered + "," + held.status).toList();
  }

  void referenceIs(Set<String> names) {
    reference = names;
    recheck();
  }

  void fix(int record, String name) {
    Held held = quarantine.get(record);
    held.current = held.current.named(name);
    held.fixed = true;
    recheck();
  }

  void discard(int record) {
    quarantine.get(record).status = "discarded";
  }

  void deliver(List<Line> lines) {
    if (shape.mode() == Mode.APPEND && !files.add(lines)) {
      return;
    }
    boolean isOld = lines.stream().anyMatch(this::isOlderThanStored);
    Set<Held> present = new HashSet<>();
    if (shape.mode() == Mode.SNAPSHOT
        && isKeyed()
        && !isOld
        && lines.stream().allMatch(Line::isReadable)) {
      table.removeIf(stored -> lines.stream().noneMatch(line -> sameKey(line, stored)));
    }
    if (shape.has(TOGETHER)) {
      applyGroups(lastOfEachKey(lines), present);
    } else {
      for (Line line : shape.mode() == Mode.APPEND ? lastOfEachKey(lines) : lines) {
        applyAlone(arrive(line, present), present);
      }
    }
    forgetLeftovers(lines, isOld, present);
  }

  private void forgetLeftovers(List<Line> lines, boolean isOld, Set<Held> present) {
    Set<Integer> docs = lastOfEachKey(lines).stream().map(Line::doc).collect(Collectors.toSet());
    for (Held held : quarantine) {
      boolean covered =
          shape.mode() == Mode.SNAPSHOT
              ? !isOld
              : shape.mode() == Mode.REPLACE && docs.contains(held.delivered.doc());
      if (covered && !present.contains(held)) {
        held.forget();
      }
    }
  }

  private void applyAlone(Arrival arrival, Set<Held> present) {
    Line line = arrival.values();
    boolean sound = isSound(line);
    boolean newerIsHeld =
        rivals(arrival).anyMatch(held -> held.is("held") && isOlder(line, held.current));
    boolean settled = arrival.repeated() != null && arrival.repeated().is("released") && !sound;
    if (settled || isOlderThanStored(line) || (newerIsHeld && !sound)) {
      return;
    }
    if (!newerIsHeld) {
      rivals(arrival).forEach(Held::forget);
    }
    if (sound) {
      load(arrival);
    } else {
      present.add(hold(arrival));
    }
  }

  private void applyGroups(List<Line> lines, Set<Held> present) {
    List<Arrival> arrivals = lines.stream().map(line -> arrive(line, present)).toList();
    Set<Integer> faulty =
        arrivals.stream()
            .filter(a -> !isSound(a.values()))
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

  private Arrival arrive(Line line, Set<Held> present) {
    boolean hasKey = isKeyed() && line.isReadable();
    for (Held held : shape.mode() == Mode.APPEND ? List.<Held>of() : quarantine) {
      if (held.remembered && held.delivered.equals(line) && (present.add(held) || hasKey)) {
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
      quarantine.add(held);
    } else if (held.is("released")) {
      held.status = "held";
    }
    return held;
  }

  private void recheck() {
    for (Held held : quarantine) {
      List<Held> group = shape.has(TOGETHER) ? held.group : List.of(held);
      if (held.is("held")
          && group.stream()
              .allMatch(one -> one.is("held") && one.group == held.group && isSound(one.current))) {
        clear(held.current.doc());
        group.forEach(one -> store(one.current));
        group.forEach(Held::release);
      }
    }
  }

  private void clear(int doc) {
    table.removeIf(stored -> shape.mode() == Mode.REPLACE && stored.doc() == doc);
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
        && !(shape.mode() == Mode.APPEND && changesStored);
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
