package io.sluice.sync;

import io.sluice.run.ReadAhead;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The documents of one query, mapped on a thread of their own while earlier ones are written. */
final class Window implements AutoCloseable {
  private static final int MOST_DOCUMENTS = 5000;
  private static final int MOST_WITH_ATTACHMENTS = 200;
  private static final long MOST_BYTES = 2 << 20;

  private final Plan plan;
  private final Elements reply;
  private final int size;
  private final ReadAhead<Candidate> ahead;
  private boolean ended;

  Window(Job job, Dql query) {
    plan = job.plan();
    size = sizeOfChunks(plan);
    reply = job.domino().query(query);
    ahead = new ReadAhead<>(this::read);
  }

  /** A rule that reads the process's own table must see each document before the next. */
  static int sizeOfChunks(Plan plan) {
    int most = plan.definition().attachments().isEmpty() ? MOST_DOCUMENTS : MOST_WITH_ATTACHMENTS;
    return plan.rules().readsOwnTable() ? 1 : Math.min(most, plan.settings().chunkRows());
  }

  /** Empty only once the reply has proved complete. */
  List<Candidate> next() {
    return ahead.get();
  }

  private List<Candidate> read() {
    Map<String, Candidate> chunk = new LinkedHashMap<>();
    long end = reply.position() + MOST_BYTES;
    while (!ended && chunk.size() < size && reply.position() < end) {
      Document document = reply.nextDocument();
      ended = document == null;
      if (document != null) {
        chunk.put(document.unid(), new Candidate(plan, document, true));
      }
    }
    return List.copyOf(chunk.values());
  }

  /** Closing the reply first wakes the reader. */
  @Override
  public void close() {
    try (ahead) {
      reply.close();
    }
  }
}
