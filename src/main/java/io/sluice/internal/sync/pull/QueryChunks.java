package io.sluice.internal.sync.pull;

import io.sluice.internal.run.pipeline.ChunkLimit;
import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/**
 * The documents of one query in chunks. They are parsed and mapped on a thread of their own while
 * earlier ones are written.
 */
final class QueryChunks implements Source<MappedDocument> {

  private static final long BACKLOG_BYTES = 4 << 20;
  private static final int MAX_SORTED = 500_000;
  private static final int POSITION_BITS = 40;

  private final SyncMapping mapping;
  private final DocumentReader reply;
  private final DocumentReader sortedReader;

  private final ReadAhead<MappedDocument> ahead;
  private PrimitiveIterator.OfLong sorted = LongStream.empty().iterator();
  private boolean ended;

  /** Closing it closes the reply. */
  QueryChunks(SyncMapping mapping, DocumentReader reply) {
    this.mapping = mapping;
    this.reply = reply;

    sortedReader = reply.secondReader();
    ahead = new ReadAhead<>(this::read, 1);
  }

  /** The chunk is empty only once the reply has proved complete. */
  @Override
  public List<MappedDocument> next() {
    return ahead.next();
  }

  private List<MappedDocument> read() {
    Map<String, MappedDocument> chunk = new LinkedHashMap<>();
    ChunkLimit limit = new ChunkLimit(mapping.chunkSize());
    while (!limit.isFull()) {
      if (!sorted.hasNext() && !ended && reply.unreadBytes() > BACKLOG_BYTES) {
        sorted = sortBacklog();
      }
      DocumentReader source = sorted.hasNext() ? sortedReader : reply;
      Document document =
          sorted.hasNext()
              ? sortedReader.at(sorted.nextLong() & ((1L << POSITION_BITS) - 1))
              : ended ? null : reply.nextDocument();
      if (document == null) {
        ended = true;
        break;
      }
      MappedDocument mapped = new MappedDocument(mapping, document);
      int childRows = mapped.children().stream().mapToInt(List::size).sum();
      limit.take(source.position() - source.start(), mapping.width() + childRows);
      chunk.put(document.unid(), mapped);
    }
    return List.copyOf(chunk.values());
  }

  /**
   * Sorts the documents that have arrived by UNID. UNIDs are random, so in the server's order each
   * chunk would touch every page of each index.
   *
   * @return for each document, the first bits of its UNID followed by its position in the reply
   */
  private PrimitiveIterator.OfLong sortBacklog() {
    LongStream.Builder entries = LongStream.builder();
    for (int n = 0; n < MAX_SORTED && !ended && reply.unreadBytes() > 0; n++) {
      Document document = reply.nextWithoutItems();
      ended = document == null;
      if (document != null) {
        long rank = Long.parseLong(document.unid(), 0, 8, 16) >>> (POSITION_BITS - 31);
        entries.add(rank << POSITION_BITS | reply.start());
      }
    }
    return entries.build().sorted().iterator();
  }

  /** The reply is closed first, which wakes the reading thread. */
  @Override
  public void close() {
    try (ahead) {
      reply.close();
    }
  }
}
