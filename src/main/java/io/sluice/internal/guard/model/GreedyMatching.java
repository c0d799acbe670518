package io.sluice.internal.guard.model;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the things that this start has found with those that earlier starts have stored. The caller
 * applies its tests in order, the strictest first.
 */
public final class GreedyMatching<F, S> {
  private final List<F> found;
  private final List<S> stored;
  private final IdentityHashMap<F, S> pairs = new IdentityHashMap<>();

  public GreedyMatching(List<F> found, List<S> stored) {
    this.found = new ArrayList<>(found);
    this.stored = new ArrayList<>(stored);
  }

  /** Pairs, in their order, those that have no partner yet and pass the test. */
  public GreedyMatching<F, S> by(BiPredicate<F, S> alike) {
    for (F one : List.copyOf(found)) {
      stored.stream()
          .filter(other -> alike.test(one, other))
          .findFirst()
          .ifPresent(
              other -> {
                pairs.put(one, other);
                found.removeIf(it -> it == one);
                stored.remove(other);
              });
    }
    return this;
  }

  /**
   * The same, but only if there are as many stored candidates as found things without a partner.
   */
  GreedyMatching<F, S> byAllOrNone(BiPredicate<F, S> alike) {
    long candidates =
        stored.stream().filter(it -> found.stream().anyMatch(one -> alike.test(one, it))).count();
    return candidates == found.size() ? by(alike) : this;
  }

  public @Nullable S partnerOf(F one) {
    return pairs.get(one);
  }
}
