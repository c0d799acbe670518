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

/**
 * The documents of one query in chunks. They are parsed and mapped on a thread of their own while
 * earlier ones are written.
 */
final class QueryChunks implements Source<MappedDocument> {

  private final SyncMapping mapping;
  private final DocumentReader reply;

  private final ReadAhead<MappedDocument> ahead;

  /** Closing it closes the reply. */
  QueryChunks(SyncMapping mapping, DocumentReader reply) {
    this.mapping = mapping;
    this.reply = reply;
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
      Document document = reply.nextInIndexOrder();
      if (document == null) {
        break;
      }
      MappedDocument mapped = new MappedDocument(mapping, document);
      limit.take(reply.lastSize(), mapping.width() + mapped.childRows());
      chunk.put(document.unid(), mapped);
    }
    return List.copyOf(chunk.values());
  }

  /** The reply is closed first, which wakes the reading thread. */
  @Override
  public void close() {
    try (ahead) {
      reply.close();
    }
  }
}
