package io.sluice.internal.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Strict decoding that hands over all text before an undecodable byte, so that its line can be
 * named. A {@link java.io.Reader} drops the text that it decoded in the failing call.
 */
public final class StrictDecoder implements Closeable {
  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(64 * 1024).flip();
  private boolean drained;
  private boolean ended;
  private @Nullable String failure;

  StrictDecoder(InputStream in, Charset charset) {
    this.in = in;
    this.decoder = charset.newDecoder();
  }

  /** Decodes until the buffer is full, the text ends or a byte is undecodable. */
  void fill(CharBuffer chars) throws IOException {
    while (!ended && failure == null) {
      CoderResult result = decoder.decode(bytes, chars, drained);
      if (result.isOverflow()) {
        return;
      } else if (result.isError()) {
        failure =
            String.format(
                "the byte %02X is not valid %s", bytes.get(bytes.position()), decoder.charset());
      } else if (drained) {
        ended = decoder.flush(chars).isUnderflow();
        return;
      } else {
        readBytes();
      }
    }
  }

  private void readBytes() throws IOException {
    bytes.compact();
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    drained = count < 0;
    bytes.position(bytes.position() + Math.max(count, 0)).flip();
  }

  /**
   * The text as a reader, for a caller that does not report lines. Do not mix it with {@link
   * #fill}.
   */
  public Reader asReader() {
    return new InputStreamReader(in, decoder);
  }

  boolean ended() {
    return ended;
  }

  /** Which byte could not be decoded, or null if all could so far. */
  @Nullable String failure() {
    return failure;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
