package io.sluice.internal.load.source;

import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.pipeline.ReadAhead;
import java.util.List;

/** A feed whose next chunk is read while the database takes this one. */
public final class FeedAhead implements Feed {
  private final Feed feed;
  private final ReadAhead<LoadRow> chunks;

  public FeedAhead(Feed feed) {
    this.feed = feed;
    chunks = new ReadAhead<>(feed::next);
  }

  @Override
  public List<LoadRow> next() {
    return chunks.get();
  }

  @Override
  public void close() {
    chunks.close();
    feed.close();
  }
}
