package io.sluice.standin;

import io.sluice.internal.standin.DominoThrottle;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/**
 * The faults, quirks and hooks that a test has set up, and the log of past requests. Thread-safe.
 */
final class DominoScript {
  private static final int LOG_CHARACTERS = 16 << 20;

  /** Something to run when so many elements of an array have been sent. */
  record Midway(int elements, Runnable action) {}

  /** The fault and the hooks of one request. A request that hangs waits for {@code switched}. */
  record RequestSetup(
      DominoFault fault, Runnable before, Runnable after, Midway midway, CountDownLatch switched) {}

  private record PendingFault(DominoFault fault, int skip, int times) {}

  private final Map<DominoCall, PendingFault> faults = new EnumMap<>(DominoCall.class);
  private final Map<DominoCall, Runnable> befores = new EnumMap<>(DominoCall.class);
  private final Map<DominoCall, Runnable> afters = new EnumMap<>(DominoCall.class);
  private final Map<DominoCall, Midway> midways = new EnumMap<>(DominoCall.class);
  private final Deque<DominoRequest> log = new ArrayDeque<>();
  private final Set<DominoQuirk> quirks = EnumSet.noneOf(DominoQuirk.class);
  private DominoThrottle throttle = DominoThrottle.NONE;
  private long logged;
  private CountDownLatch switched = new CountDownLatch(1);

  synchronized void fail(DominoFault fault, DominoCall call, int skip, int times) {
    faults.put(call, new PendingFault(fault, skip, times));
    release();
  }

  synchronized void quirk(DominoQuirk quirk, boolean on) {
    if (on) {
      quirks.add(quirk);
    } else {
      quirks.remove(quirk);
    }
  }

  synchronized Set<DominoQuirk> quirks() {
    return Set.copyOf(quirks);
  }

  synchronized void throttle(Duration delay, int elementsPerSecond) {
    throttle = new DominoThrottle(delay, elementsPerSecond);
  }

  synchronized DominoThrottle throttle() {
    return throttle;
  }

  synchronized void heal() {
    faults.clear();
    release();
  }

  private void release() {
    switched.countDown();
    switched = new CountDownLatch(1);
  }

  synchronized void before(DominoCall call, Runnable action) {
    befores.put(call, action);
  }

  synchronized void after(DominoCall call, Runnable action) {
    afters.put(call, action);
  }

  synchronized void midway(DominoCall call, Midway midway) {
    midways.put(call, midway);
  }

  /** Takes the fault and the hooks for the next such call. */
  synchronized RequestSetup next(DominoCall call) {
    return new RequestSetup(
        nextFault(call),
        Objects.requireNonNullElse(befores.remove(call), () -> {}),
        Objects.requireNonNullElse(afters.remove(call), () -> {}),
        Objects.requireNonNullElse(midways.remove(call), new Midway(-1, () -> {})),
        switched);
  }

  static RequestSetup noSetup() {
    return new RequestSetup(
        DominoFault.NONE, () -> {}, () -> {}, new Midway(-1, () -> {}), new CountDownLatch(0));
  }

  private DominoFault nextFault(DominoCall call) {
    PendingFault pending = faults.get(call);
    if (pending == null || pending.times() <= 0) {
      return DominoFault.NONE;
    }
    if (pending.skip() > 0) {
      faults.put(call, new PendingFault(pending.fault(), pending.skip() - 1, pending.times()));
      return DominoFault.NONE;
    }
    faults.put(call, new PendingFault(pending.fault(), 0, pending.times() - 1));
    return pending.fault();
  }

  /** The oldest requests make room, so that a stand-in can run for days. */
  synchronized void note(DominoRequest request) {
    log.add(request);
    logged += size(request);
    while (logged > LOG_CHARACTERS && log.size() > 1) {
      logged -= size(log.remove());
    }
  }

  private static int size(DominoRequest request) {
    return request.uri().length() + request.body().length();
  }

  synchronized List<DominoRequest> requests() {
    return List.copyOf(log);
  }

  synchronized void forgetRequests() {
    log.clear();
    logged = 0;
  }
}
