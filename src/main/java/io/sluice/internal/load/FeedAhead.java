package io.sluice.internal.load;

import io.sluice.internal.run.ReadAhead;
import java.util.List;

/** A feed whose next chunk is read while the database takes this one. */
final class FeedAhead implements Feed {
  private final Feed feed;
  private final ReadAhead<Candidate> chunks;

  FeedAhead(Feed feed) {
    this.feed = feed;
    chunks = new ReadAhead<>(feed::next);
  }

  @Override
  public List<Candidate> next() {
    return chunks.get();
  }

  @Override
  public void close() {
    chunks.close();
    feed.close();
  }
}
