package io.sluice.internal.run.delivery;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/** Reads a stored delivery, a block at a time, apart from the session of its run. */
public final class BlockReader extends InputStream {
  private final Database database;

  /** Null if none is likely to be needed or was to spare. A block then takes one for a moment. */
  private final @Nullable Session session;

  private final long delivery;
  private final long blocks;
  private final @Nullable OriginalFile original;
  private long next;
  private ByteBuffer block = ByteBuffer.allocate(0);

  private BlockReader(Database database, long delivery, @Nullable OriginalFile original) {
    this.original = original;
    this.database = database;
    this.delivery = delivery;
    session = original == null ? database.trySession().orElse(null) : null;
    try {
      blocks = original != null ? original.blocks().size() : ask(it -> count(it, delivery));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /**
   * The content of a stored delivery, for as long as the session of its run is open.
   *
   * @param ofRun sees the blocks, and is used only now
   * @param original null unless this run has stored it from a file
   */
  public static Delivery.Content contentOf(
      Database database, Session ofRun, long delivery, @Nullable OriginalFile original) {
    if (database.hasConnectionForReading()) {
      return () -> new BlockReader(database, delivery, original);
    }
    SpooledContent copy = new SpooledContent();
    ofRun.whenClosed(copy::close);
    for (long n = 0, blocks = count(ofRun, delivery); n < blocks; n++) {
      copy.append(block(ofRun, delivery, n));
    }
    return copy;
  }

  private static long count(Session session, long delivery) {
    return 1 + session.number("select max(n) from sluice_block where delivery_id = ?", delivery);
  }

  private static byte[] block(Session session, long delivery, long n) {
    return session
        .find(
            "select bytes, content from sluice_block where delivery_id = ? and n = ?",
            row ->
                LZ4Factory.fastestInstance()
                    .safeDecompressor()
                    .decompress(row.getBytes(2), row.getInt(1)),
            delivery,
            n)
        .orElseThrow(() -> RunException.failed("a block of the staged delivery is missing"));
  }

  private <T> T ask(Function<Session, T> query) {
    if (session == null) {
      try (Session brief = database.furtherSession()) {
        return query.apply(brief);
      }
    }
    T answer = query.apply(session);
    // An open transaction would keep PostgreSQL from cleaning up for as long as the load takes.
    session.rollback();
    return answer;
  }

  @Override
  public int read() {
    return fill() ? block.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    if (length > 0 && !fill()) {
      return -1;
    }
    int part = Math.min(length, block.remaining());
    block.get(bytes, offset, part);
    return part;
  }

  private boolean fill() {
    while (!block.hasRemaining() && next < blocks) {
      long n = next++;
      Optional<byte[]> unchanged = original == null ? Optional.empty() : original.read((int) n);
      block = ByteBuffer.wrap(unchanged.orElseGet(() -> ask(it -> block(it, delivery, n))));
    }
    return block.hasRemaining();
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
