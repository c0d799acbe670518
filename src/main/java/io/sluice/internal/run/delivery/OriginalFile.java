package io.sluice.internal.run.delivery;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The file that a delivery has just been stored from. Each of its blocks that is unchanged is read
 * from there, which costs far less than fetching and unpacking the stored one.
 *
 * @param blocks what the file had when it was stored, in their order
 */
public record OriginalFile(Path path, List<Block> blocks) {
  /** The size and the CRC-32C of one block. */
  public record Block(int bytes, long checksum) {
    public static Block of(byte[] content, int length) {
      CRC32C checksum = new CRC32C();
      checksum.update(content, 0, length);
      return new Block(length, checksum.getValue());
    }
  }

  /** Empty if the file has changed there, or is gone. */
  Optional<byte[]> read(int number) {
    Block stored = blocks.get(number);
    byte[] content = new byte[stored.bytes()];
    // It is open only for a moment, since Windows would keep its sender from replacing it.
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      file.seek((long) number * PackedBlock.BYTES);
      file.readFully(content);
    } catch (IOException goneOrShorter) {
      return Optional.empty();
    }
    return Block.of(content, content.length).equals(stored)
        ? Optional.of(content)
        : Optional.empty();
  }
}
