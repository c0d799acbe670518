package io.sluice.internal.sync.pull;

import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.MergedDocument;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** The documents of one query, mapped on a thread of their own while earlier ones are written. */
public final class QueryChunks implements AutoCloseable {
  private static final int MOST_DOCUMENTS = 5000;
  private static final int MOST_WITH_ATTACHMENTS = 200;
  private static final long MOST_BYTES = 2 << 20;
  private static final long BACKLOG_BYTES = 2 * MOST_BYTES;
  private static final int MOST_SORTED = 500_000;
  private static final int POSITION_BITS = 40;

  private final SyncMapping plan;
  private final DocumentReader reply;
  private final DocumentReader again;
  private final int size;
  private final ReadAhead<MergedDocument> ahead;
  private PrimitiveIterator.OfLong sorted = LongStream.empty().iterator();
  private boolean ended;

  QueryChunks(Job job, Dql query) {
    plan = job.plan();
    size = sizeOfChunks(plan);
    reply = job.domino().query(query);
    again = reply.again();
    ahead = new ReadAhead<>(this::read);
  }

  /** A rule that reads the process's own table must see each document before the next. */
  public static int sizeOfChunks(SyncMapping plan) {
    int most = plan.definition().attachments().isEmpty() ? MOST_DOCUMENTS : MOST_WITH_ATTACHMENTS;
    return plan.rules().readsOwnTable() ? 1 : Math.min(most, plan.settings().chunkRows());
  }

  /** Empty only once the reply has proved complete. */
  List<MergedDocument> next() {
    return ahead.get();
  }

  private List<MergedDocument> read() {
    Map<String, MergedDocument> chunk = new LinkedHashMap<>();
    long bytes = 0;
    while (chunk.size() < size && bytes < MOST_BYTES) {
      if (!sorted.hasNext() && !ended && reply.backlog() > BACKLOG_BYTES) {
        sorted = sortBacklog();
      }
      DocumentReader source = sorted.hasNext() ? again : reply;
      Document document =
          sorted.hasNext()
              ? again.at(sorted.nextLong() & ((1L << POSITION_BITS) - 1))
              : ended ? null : reply.nextDocument();
      if (document == null) {
        ended = true;
        break;
      }
      bytes += source.position() - source.start();
      chunk.put(document.unid(), new MergedDocument(plan, document, true));
    }
    return List.copyOf(chunk.values());
  }

  /**
   * UNIDs are random, and written as they come they touch every page of each index in every chunk.
   * So where the server is far ahead, what has arrived is taken in their order.
   *
   * @return the positions of documents, each below the first bits of its UNID
   */
  private PrimitiveIterator.OfLong sortBacklog() {
    LongStream.Builder entries = LongStream.builder();
    for (int n = 0; n < MOST_SORTED && !ended && reply.backlog() > 0; n++) {
      Document document = reply.skim();
      ended = document == null;
      if (document != null) {
        long rank = Long.parseLong(document.unid(), 0, 8, 16) >>> (POSITION_BITS - 31);
        entries.add(rank << POSITION_BITS | reply.start());
      }
    }
    return entries.build().sorted().iterator();
  }

  /** Closing the reply first wakes the reader. */
  @Override
  public void close() {
    try (ahead) {
      reply.close();
    }
  }
}
