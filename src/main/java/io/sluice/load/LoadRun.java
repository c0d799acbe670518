package io.sluice.load;

import io.sluice.quarantine.Quarantine;
import io.sluice.run.Cause;
import io.sluice.run.Delivery;
import io.sluice.run.Run;
import io.sluice.run.RunException;
import io.sluice.store.Database;
import io.sluice.store.Scratch;
import io.sluice.store.Session;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a load: the passes over its delivery, if any, and then those over what is held. */
public final class LoadRun {
  private final Plan plan;
  private final Sender sender;
  private final Run run;
  private final Database database;
  private final Scratch scratch = new Scratch();
  private boolean rechecks;
  private @Nullable Pass pass;
  private @Nullable Chunks chunks;

  LoadRun(Plan plan, Sender sender, Run run, Database database) {
    this.plan = plan;
    this.sender = sender;
    this.run = run;
    this.database = database;
    rechecks = run.cause() != Cause.FILE;
    run.onClose(scratch::close);
    run.onClose(this::closeFeed);
  }

  void stage() {
    sender.stage(run);
    Delivery delivery = run.delivery().orElse(null);
    boolean published =
        delivery != null && run.position() > 0 && run.position() == delivery.records();
    if (delivery == null || published) {
      turnToHeld();
    } else {
      long from = run.position();
      Scope scope = new Scope(plan, run, delivery, () -> feedOf(delivery, from), scratch);
      // Passes over a whole delivery would take the part that is left for all of it.
      pass = from == 0 ? scope.start() : new StreamingPass(scope);
    }
  }

  private Feed feedOf(Delivery delivery, long from) {
    Feed feed = new DeliveryFeed(plan, sender, delivery, from);
    if (delivery.records() <= plan.chunkRows()) {
      return feed;
    }
    // A second session must not come to wait for a lock that this one keeps from chunk to chunk.
    boolean commitsEachChunk = delivery.stored() && plan.streamsDeliveries();
    return new FeedAhead(commitsEachChunk ? new Screen(plan, feed, database.session()) : feed);
  }

  private void turnToHeld() {
    boolean due = rechecks && new Quarantine(run.session(), plan.process()).holdsAny();
    rechecks = false;
    pass = due ? new Scope(plan, run, null, this::feedOfHeld, scratch).start() : null;
  }

  /** Another session can read ahead only where this one has nothing uncommitted that matters. */
  private Feed feedOfHeld() {
    if (run.delivery().isPresent() || plan.linksRows()) {
      return Feed.ofHeld(plan, run.session());
    }
    Session reading = database.session();
    return new FeedAhead(new Screen(plan, Feed.ofHeld(plan, reading), reading));
  }

  boolean hasPass() {
    return pass != null;
  }

  Iterator<Chunk> chunks() {
    Pass current = Objects.requireNonNull(pass);
    chunks = new Chunks(current, current.open());
    return chunks;
  }

  void concludePass() {
    // A splitter that stops early for a reason of its own must not pass for a finished run.
    if (chunks == null || !chunks.exhausted) {
      throw RunException.failed("the route stopped before the last chunk");
    }
    closeFeed();
    pass = Objects.requireNonNull(pass).conclude().orElse(null);
    if (pass == null) {
      turnToHeld();
    }
  }

  private void closeFeed() {
    Chunks open = chunks;
    chunks = null;
    if (open != null) {
      open.feed.close();
    }
  }

  @Override
  public String toString() {
    return "run " + run.id() + " of " + plan.process();
  }

  private static final class Chunks implements Iterator<Chunk> {
    private final Pass pass;
    private final Feed feed;
    private List<Candidate> coming = List.of();
    private boolean exhausted;

    Chunks(Pass pass, Feed feed) {
      this.pass = pass;
      this.feed = feed;
    }

    @Override
    public boolean hasNext() {
      if (coming.isEmpty() && !exhausted) {
        coming = pass.isCutShort() ? List.of() : feed.next();
        exhausted = coming.isEmpty();
      }
      return !exhausted;
    }

    @Override
    public Chunk next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Chunk chunk = new Chunk(pass, coming);
      coming = List.of();
      return chunk;
    }
  }
}
