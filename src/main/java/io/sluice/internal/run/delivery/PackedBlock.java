package io.sluice.internal.run.delivery;

import io.sluice.internal.store.jdbc.SqlRunner;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/**
 * One block of a delivery as it is stored.
 *
 * @param content compressed by LZ4
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record PackedBlock(long number, int bytes, byte[] content) {
  /** The size of every block but the last. */
  public static final int BYTES = 1 << 20;

  /** Compresses blocks, one after another. */
  public static final class Packer {
    private final LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
    private final byte[] buffer = new byte[compressor.maxCompressedLength(BYTES)];
    private long blocks;

    public PackedBlock pack(byte[] bytes, int length) {
      int packed = compressor.compress(bytes, 0, length, buffer, 0);
      return new PackedBlock(blocks++, length, Arrays.copyOf(buffer, packed));
    }
  }

  public void store(SqlRunner sql, long delivery) {
    sql.update(
        "insert into sluice_block values (?, ?, ?, ?)",
        delivery,
        number,
        bytes,
        new ByteArrayInputStream(content));
  }
}
