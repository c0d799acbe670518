package io.sluice.internal.load.timeline;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A feed as the manual describes it: the files that count, applied in the order of their days. */
final class FeedModel {
  static final LocalDate START = LocalDate.of(2024, 1, 1);

  private final NavigableMap<Integer, File> files = new TreeMap<>();
  private final Set<String> known = new HashSet<>(Set.of("a", "b"));

  /** A row with the name {@code D} deletes. */
  record File(int day, boolean full, Map<Integer, String> names) {
    String name(String process) {
      return "%s_%s_%s.csv"
          .formatted(
              process,
              full ? "full" : "delta",
              START.plusDays(day).format(DateTimeFormatter.BASIC_ISO_DATE));
    }

    String[] lines() {
      return Stream.concat(
              Stream.of("id,name"),
              names.entrySet().stream().map(it -> it.getKey() + "," + it.getValue()))
          .toArray(String[]::new);
    }
  }

  private record Place(int day, int id) {}

  /** The rows that have not loaded, and for all that were ever held, their records. */
  private final Set<Place> waiting = new HashSet<>();

  private final Map<Place, Integer> records = new HashMap<>();
  private int serial;

  void deliver(File file) {
    file.names()
        .forEach(
            (id, name) -> {
              Place place = new Place(file.day(), id);
              Optional<Place> repeated = heldFor(id).filter(it -> nameAt(it).equals(name));
              waiting.remove(place);
              records.remove(place);
              if (!name.equals("D") && !known.contains(name)) {
                waiting.add(place);
                records.put(place, repeated.map(records::get).orElse(++serial));
              }
            });
    files.put(file.day(), file);
    release();
  }

  /** A record that has been released stays so, if an earlier file has had it too. */
  void undo(File file) {
    files.remove(file.day());
    for (int id : file.names().keySet()) {
      Place place = new Place(file.day(), id);
      Integer record = records.remove(place);
      if (record != null && !waiting.remove(place)) {
        files.headMap(file.day(), false).descendingKeySet().stream()
            .map(day -> new Place(day, id))
            .filter(it -> record.equals(records.get(it)))
            .findFirst()
            .ifPresent(waiting::remove);
      }
    }
    release();
  }

  void know(String name) {
    known.add(name);
    release();
  }

  private void release() {
    held().filter(it -> known.contains(nameAt(it))).toList().forEach(waiting::remove);
  }

  private Stream<Place> held() {
    return waiting.stream().map(Place::id).distinct().flatMap(id -> heldFor(id).stream());
  }

  /** The last word on a key, if that is a row that waits. */
  private Optional<Place> heldFor(int id) {
    return files.descendingMap().values().stream()
        .filter(it -> it.full() || it.names().containsKey(id))
        .findFirst()
        .map(it -> new Place(it.day(), id))
        .filter(waiting::contains);
  }

  private String nameAt(Place place) {
    return files.get(place.day()).names().get(place.id());
  }

  List<String> quarantine() {
    return held().map(it -> it.id() + "," + nameAt(it)).sorted().toList();
  }

  /** A version of a row, valid from its day up to another. */
  record Version(int id, String name, int from, Optional<Integer> to) {}

  /** With the day as a column, each file that has a row changes it. */
  List<Version> history(boolean hasDay) {
    List<Version> closed = new ArrayList<>();
    Map<Integer, Version> open = new TreeMap<>();
    for (File file : files.values()) {
      Set<Integer> ids = new TreeSet<>(file.names().keySet());
      ids.addAll(file.full() ? open.keySet() : Set.of());
      for (int id : ids) {
        String name = file.names().getOrDefault(id, "D");
        Version old = open.get(id);
        if (waiting.contains(new Place(file.day(), id))
            || (!hasDay && old != null && old.name().equals(name))) {
          continue;
        }
        if (old != null) {
          closed.add(
              new Version(id, open.remove(id).name(), old.from(), Optional.of(file.day() - 1)));
        }
        if (!name.equals("D")) {
          open.put(id, new Version(id, name, file.day(), Optional.empty()));
        }
      }
    }
    return Stream.concat(closed.stream(), open.values().stream())
        .sorted(Comparator.comparingInt(Version::id).thenComparingInt(Version::from))
        .toList();
  }
}
