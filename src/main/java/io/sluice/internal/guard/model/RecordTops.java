package io.sluice.internal.guard.model;

import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Route;
import org.jspecify.annotations.Nullable;

/**
 * The tops of a guarded route, by name. A top keeps its name when the route is edited, as long as
 * the route's source or the top's steps stay the same. Any other top gets a new name, so that no
 * old held record is sent into it.
 */
public final class RecordTops {
  private final List<RouteStep> splits;
  private final List<String> names = new ArrayList<>();

  /** All names that any start has given, including those of tops that no longer exist. */
  private final Set<String> known = new HashSet<>();

  private final Map<String, RecordTop> byName = new ConcurrentHashMap<>();

  /** Names the tops, and stores their signatures for the next start. */
  RecordTops(RouteOutline outline, PreparedProcesses processes) {
    splits = outline.tops();
    List<TopSignature> found = TopSignature.of(outline, processes.settings().home());
    try (Session session = processes.database().session()) {
      List<TopSignature> stored = TopSignature.stored(session, outline.id());
      stored.forEach(it -> known.add(it.name()));
      GreedyMatching<TopSignature, TopSignature> matching = match(found, stored);
      for (TopSignature top : found) {
        TopSignature before = matching.partnerOf(top);
        TopSignature named = top.named(before == null ? newName(top.name()) : before.name());
        names.add(named.name());
        if (!named.equals(before)) {
          named.store(session);
        }
      }
      session.commit();
    }
  }

  private static GreedyMatching<TopSignature, TopSignature> match(
      List<TopSignature> found, List<TopSignature> stored) {
    return new GreedyMatching<>(found, stored)
        .by((a, b) -> a.hasSourceOf(b) && a.hasStepsOf(b) && a.parts().equals(b.parts()))
        .by((a, b) -> a.hasSourceOf(b) && RecordTop.isId(a.name()) && a.name().equals(b.name()))
        .by(TopSignature::hasStepsOf)
        .by((a, b) -> a.hasSourceOf(b) && a.parts().equals(b.parts()))
        .byAllOrNone((a, b) -> a.hasSourceOf(b) && a.isOfMessage() == b.isOfMessage());
  }

  private String newName(String usual) {
    String name = usual;
    for (int number = 2; !known.add(name); number++) {
      name = usual.replaceFirst("^(split) \\d+$", "$1") + " " + number;
    }
    return name;
  }

  /**
   * Adds the top of a split, or of the whole message if that is null. To be called while Camel
   * builds the route.
   */
  public RecordTop add(@Nullable RouteStep split, AsyncProcessor steps) {
    RecordTop top =
        new RecordTop(names.get(split == null ? 0 : splits.indexOf(split)), split, steps);
    byName.put(top.name(), top);
    return top;
  }

  /** To be called once the route is built, while Camel still has its model. */
  public void prepareRetries(Route route) {
    byName.replaceAll((name, top) -> top.forRetry(route));
  }

  public boolean areSplits() {
    return !splits.isEmpty();
  }

  /** Whether there is only one top, and each message comes to it once. */
  public boolean isReachedOnce() {
    return splits.size() <= 1 && splits.stream().allMatch(RouteStep::isUnconditional);
  }

  public List<String> names() {
    return names;
  }

  /**
   * The top that a held record names. An unknown name was stored by an older release, which kept no
   * signatures. It stands for the route's only top, whose split may have got an id since.
   */
  public Optional<RecordTop> find(String name) {
    boolean isTheOnly =
        names.size() == 1 && !known.contains(name) && areSplits() != name.equals(RecordTop.MESSAGE);
    return Optional.ofNullable(byName.get(isTheOnly ? names.get(0) : name));
  }
}
