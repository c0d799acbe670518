package io.sluice.internal.run.delivery;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.io.InputStream;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;

/** Reads a stored delivery, a block at a time, in a session of its own. */
public final class BlockReader extends InputStream {
  private final Session session;
  private final long delivery;
  private final long blocks;
  private long next;
  private ByteBuffer block = ByteBuffer.allocate(0);

  public BlockReader(Database database, long delivery) {
    this.delivery = delivery;
    session = database.session();
    try {
      blocks =
          1 + session.number("select max(n) from sluice_block where delivery_id = ?", delivery);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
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
      byte[] bytes =
          session
              .find(
                  "select bytes, content from sluice_block where delivery_id = ? and n = ?",
                  row ->
                      LZ4Factory.fastestInstance()
                          .safeDecompressor()
                          .decompress(row.getBytes(2), row.getInt(1)),
                  delivery,
                  next++)
              .orElseThrow(() -> RunException.failed("a block of the staged delivery is missing"));
      // An open transaction would keep PostgreSQL from cleaning up for as long as the load takes.
      session.rollback();
      block = ByteBuffer.wrap(bytes);
    }
    return block.hasRemaining();
  }

  @Override
  public void close() {
    session.close();
  }
}
