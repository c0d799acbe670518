package io.sluice.internal.console;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Someone who has shown the token: a browser that has signed in, or one call of a program. */
final class Visit {
  private final String actor;
  private final Instant began;
  private final String proof;
  private final AtomicReference<@Nullable Notice> notice = new AtomicReference<>();

  /** What an action came to, told on the next page. */
  record Notice(boolean good, String text, List<String> details) {
    static Notice done(String text) {
      return new Notice(true, text, List.of());
    }

    static Notice refused(String text) {
      return new Notice(false, text, List.of());
    }
  }

  Visit(String actor, Instant began, String proof) {
    this.actor = actor;
    this.began = began;
    this.proof = proof;
  }

  /** The name under which actions are recorded. */
  String actor() {
    return actor;
  }

  Instant began() {
    return began;
  }

  /** What its forms carry, and another site cannot know. */
  String proof() {
    return proof;
  }

  void tell(Notice next) {
    notice.set(next);
  }

  @Nullable Notice takeNotice() {
    return notice.getAndSet(null);
  }
}
