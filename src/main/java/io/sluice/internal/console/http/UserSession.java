package io.sluice.internal.console.http;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Someone who has shown the token: a browser that has signed in, or one call of a program. */
public final class UserSession {
  private final String actor;
  private final Instant began;
  private final String proof;
  private final AtomicReference<@Nullable Notice> notice = new AtomicReference<>();

  /** What an action came to, told on the next page. */
  public record Notice(boolean good, String text, List<String> details) {
    public static Notice done(String text) {
      return new Notice(true, text, List.of());
    }

    public static Notice refused(String text) {
      return new Notice(false, text, List.of());
    }
  }

  UserSession(String actor, Instant began, String proof) {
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
  public String proof() {
    return proof;
  }

  public void tell(Notice next) {
    notice.set(next);
  }

  public @Nullable Notice takeNotice() {
    return notice.getAndSet(null);
  }
}
