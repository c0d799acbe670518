package io.sluice.internal.support;

import java.util.ArrayList;
import java.util.List;

/** Walks the causes of an exception. */
public final class Causes {
  private Causes() {}

  /** The failure itself, and then each of its causes, once even if they form a circle. */
  public static List<Throwable> chainOf(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable link = failure; link != null && !chain.contains(link); link = link.getCause()) {
      chain.add(link);
    }
    return chain;
  }
}
