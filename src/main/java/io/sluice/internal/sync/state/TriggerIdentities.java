package io.sluice.internal.sync.state;

import io.sluice.internal.store.Session;
import java.util.Optional;

/** Remembers each feed's trigger, so that one which is made anew shows a restored table. */
public record TriggerIdentities(Session store) {
  private static final String LOST = "lost";

  /** Notes that a trigger is gone, since not every database tells its successor from it. */
  public void noteLoss(String feed) {
    store.update("update sluice_agreed_trigger set made = ? where feed = ?", LOST, feed);
  }

  public boolean isLost(String feed) {
    return store.exists(
        "select 1 from sluice_agreed_trigger where feed = ? and made = ?", feed, LOST);
  }

  /** Forgets a feed and those named after it, whose next triggers then show no restore. */
  public void forget(String feed) {
    store.update("delete from sluice_agreed_trigger where feed like ?", feed + "%");
  }

  /** Stores a trigger's identity, and tells whether the feed has had another. */
  public boolean replace(String feed, String identity) {
    Optional<String> before =
        store.find(
            "select made from sluice_agreed_trigger where feed = ?", row -> row.getString(1), feed);
    if (before.equals(Optional.of(identity))) {
      return false;
    }
    store.update("delete from sluice_agreed_trigger where feed = ?", feed);
    store.update("insert into sluice_agreed_trigger values (?, ?)", feed, identity);
    return before.isPresent();
  }
}
