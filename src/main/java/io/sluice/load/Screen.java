package io.sluice.load;

import io.sluice.rule.Validator;
import io.sluice.store.Session;
import java.util.List;

/**
 * Applies the rules to records as they are read, in a session of its own, so that the run's session
 * is free to write. It sees only what is committed.
 */
final class Screen implements Feed {
  private final Plan plan;
  private final Feed feed;
  private final Session session;
  private final Validator validator;

  /** Closing it closes the feed and the session. */
  Screen(Plan plan, Feed feed, Session session) {
    this.plan = plan;
    this.feed = feed;
    this.session = session;
    validator = plan.rules().open(session);
  }

  @Override
  public List<Candidate> next() {
    List<Candidate> chunk = feed.next();
    if (!plan.rules().readsOwnTable()) {
      Judge.screen(plan, validator, chunk);
    }
    // An open transaction would keep PostgreSQL from cleaning up for as long as the run takes.
    session.rollback();
    return chunk;
  }

  @Override
  public void close() {
    try (session) {
      feed.close();
    }
  }
}
