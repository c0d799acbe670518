package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/**
 * A copy of the body at the top of a record, which later steps cannot change. Files and cached
 * streams are read only when the copy is needed.
 */
public final class BodyCopy {
  public static final BodyCopy NONE = unstorable(new UnstorableException("it has not been copied"));

  private final Supplier<JsonNode> encoded;
  private final boolean inMemory;

  private BodyCopy(Supplier<JsonNode> encoded, boolean inMemory) {
    this.encoded = encoded;
    this.inMemory = inMemory;
  }

  /** A stream that can be read only once is replaced by one with the same content. */
  static BodyCopy of(Message message, Limits limits) {
    Object body = message.getBody();
    try {
      if (body instanceof StreamCache cache) {
        return new BodyCopy(() -> encodeCache(cache, limits), false);
      } else if (body instanceof WrappedFile<?> file && !(file.getBody() instanceof InputStream)) {
        return new BodyCopy(() -> encodeFile(file.getBody(), limits), false);
      } else if (body instanceof File || body instanceof Path) {
        return new BodyCopy(() -> encodeFile(body, limits), false);
      }
      JsonNode copy = copyOf(message, limits);
      return new BodyCopy(() -> copy, true);
    } catch (UnstorableException e) {
      // The reason is reported only if the record fails and has to be stored.
      return unstorable(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same, but copies no stream, since that would read it. */
  public static BodyCopy ofData(Message message, Limits limits) {
    return message.getBody() instanceof AutoCloseable ? NONE : of(message, limits);
  }

  private static BodyCopy unstorable(UnstorableException reason) {
    return new BodyCopy(
        () -> {
          throw reason;
        },
        false);
  }

  private static JsonNode copyOf(Message message, Limits limits) throws IOException {
    Object body =
        message.getBody() instanceof WrappedFile<?> file ? file.getBody() : message.getBody();
    if (body instanceof InputStream in) {
      byte[] start = in.readNBytes(limits.recordBytes() + 1);
      message.setBody(new SequenceInputStream(new ByteArrayInputStream(start), in));
      return TypedJson.typed(TypedJson.STREAM, ValueEncoder.encode(start, limits));
    }
    if (body instanceof Reader in) {
      String start = IOUtils.toString(new BoundedReader(in, limits.recordBytes() + 1));
      message.setBody(new SequenceReader(new StringReader(start), in));
      return TypedJson.typed(TypedJson.READER, ValueEncoder.encode(start, limits));
    }
    return ValueEncoder.encode(body, limits);
  }

  static JsonNode encodeCache(StreamCache cache, Limits limits) {
    if (cache.length() > limits.recordBytes()) {
      throw ValueEncoder.tooLarge(limits);
    }
    try {
      cache.reset();
      if (cache instanceof Reader reader) {
        return TypedJson.typed(
            TypedJson.READER, ValueEncoder.encode(IOUtils.toString(reader), limits));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      cache.writeTo(bytes);
      return TypedJson.typed(TypedJson.STREAM, ValueEncoder.encode(bytes.toByteArray(), limits));
    } catch (IOException e) {
      throw new UnstorableException("it cannot be read again: " + e);
    }
  }

  /** A file is stored as its bytes, since its consumer will have moved it before a retry. */
  private static JsonNode encodeFile(@Nullable Object content, Limits limits) {
    Path path =
        content instanceof File file ? file.toPath() : content instanceof Path it ? it : null;
    if (path == null) {
      return ValueEncoder.encode(
          content instanceof ByteArrayOutputStream it ? it.toByteArray() : content, limits);
    }
    try (InputStream in = Files.newInputStream(path)) {
      return ValueEncoder.encode(in.readNBytes(limits.recordBytes() + 1), limits);
    } catch (IOException e) {
      throw new UnstorableException("it cannot be read again: " + e);
    }
  }

  /** Throws an {@link UnstorableException} if the body cannot be stored. */
  JsonNode encoded() {
    return encoded.get();
  }

  /** The copy, unless a file or stream would have to be read for it, or it cannot be stored. */
  public Optional<JsonNode> ifInMemory() {
    return inMemory ? Optional.of(encoded.get()) : Optional.empty();
  }
}
