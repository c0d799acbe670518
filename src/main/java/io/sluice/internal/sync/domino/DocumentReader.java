package io.sluice.internal.sync.domino;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.sluice.internal.format.Limits;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the documents of a reply one by one, and of each only the wanted items. A reply counts as
 * complete only once its array has closed.
 */
public final class DocumentReader implements AutoCloseable {
  /** More bytes than the parser reads ahead. */
  private static final int READ_AHEAD_BYTES = 16_384;

  private final SpooledResponse reply;
  private final ItemNames items;
  private final DocumentParser documents;
  private final Limits limits;
  private final JsonFactory factory;
  private JsonParser parser;
  private long parserOffset;
  private long readLimit = Long.MAX_VALUE;
  private boolean begun;
  private long start;
  private boolean skipsItems;

  private static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /** Closing the reader closes the reply. */
  DocumentReader(SpooledResponse reply, ItemNames items, Limits limits) {
    this.reply = reply;
    this.limits = limits;
    this.items = items;
    documents = new DocumentParser(items, limits.columns());
    factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(limits.depth())
                    .build())
            .build();
    try {
      parser = parserAt(0, "");
    } catch (IOException e) {
      reply.close();
      throw unreadable(e);
    } catch (RuntimeException e) {
      reply.close();
      throw e;
    }
  }

  /** How many bytes have been read. */
  public long position() {
    return parserOffset + parser.currentLocation().getByteOffset();
  }

  /** The next element of an array, or null at its end. */
  @Nullable ReplyElement next() {
    try {
      if (!begun) {
        begun = true;
        requireArray();
      }
      if (parser.nextToken() != JsonToken.END_ARRAY) {
        return readWithinLimit("[");
      }
      if (parser.nextToken() != null) {
        throw malformed();
      }
      return null;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void requireArray() throws IOException {
    if (parser.nextToken() == JsonToken.START_OBJECT) {
      throw DominoException.ofElement(reply.call(), readWithinLimit("").error());
    }
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      throw malformed();
    }
  }

  /**
   * The next document of an array, or null at its end. An error element is thrown, since it means
   * that the rest is missing.
   */
  public @Nullable Document nextDocument() {
    ReplyElement element = next();
    return element == null ? null : documentOf(element);
  }

  /** How many bytes have arrived and are not read yet. */
  public long unreadBytes() {
    return reply.size() - position();
  }

  /** Like {@link #nextDocument}, but skips the document's items. */
  public @Nullable Document nextWithoutItems() {
    skipsItems = true;
    try {
      return nextDocument();
    } finally {
      skipsItems = false;
    }
  }

  /** The position at which the element that was read last starts. */
  public long start() {
    return start;
  }

  /** Another reader of the same reply, which needs no closing. */
  public DocumentReader secondReader() {
    return new DocumentReader(reply, items, limits);
  }

  /** The document that starts at a position. */
  public Document at(long position) {
    try {
      parser.close();
      parser = parserAt(position, "");
    } catch (IOException e) {
      throw unreadable(e);
    }
    return only();
  }

  /** The document that is the whole reply. */
  Document only() {
    try {
      parser.nextToken();
      return documentOf(readWithinLimit(""));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private Document documentOf(ReplyElement element) {
    Document document = element.document();
    if (document == null) {
      throw element.error().isEmpty()
          ? malformed()
          : DominoException.ofElement(reply.call(), element.error());
    }
    return document;
  }

  /** Reads an element. One that exceeds the size limit is read a second time, for its UNID only. */
  private ReplyElement readWithinLimit(String opening) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw malformed();
    }
    start = position() - 1;
    if (skipsItems) {
      return documents.read(parser, true);
    }
    try {
      readLimit = start + limits.recordBytes() + READ_AHEAD_BYTES;
      ReplyElement element = documents.read(parser, false);
      if (position() - start <= limits.recordBytes()) {
        return element;
      }
    } catch (TooLargeException e) {
      parser.close();
    } finally {
      readLimit = Long.MAX_VALUE;
    }
    parser = parserAt(start, opening);
    while (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.nextToken();
    }
    return documents.read(parser, true);
  }

  private JsonParser parserAt(long from, String opening) throws IOException {
    parserOffset = from - opening.length();
    InputStream rest =
        new FilterInputStream(reply.open(from)) {
          private long position = from;

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            if (position > readLimit) {
              throw new TooLargeException();
            }
            // Reads start small, or a parser that is opened for one document would read several
            // times its size.
            int read = super.read(bytes, offset, (int) Math.min(length, 1024 + position - from));
            position += Math.max(read, 0);
            return read;
          }
        };
    return factory.createParser(
        new SequenceInputStream(new ByteArrayInputStream(opening.getBytes(UTF_8)), rest));
  }

  private DominoException malformed() {
    return new DominoException(
        "Domino's reply to " + reply.call() + " is incomplete, or is not the JSON of documents");
  }

  private RuntimeException unreadable(IOException cause) {
    if (cause instanceof StreamConstraintsException
        && String.valueOf(cause.getMessage()).contains("nesting")) {
      return new DominoException(
          "Domino's reply to " + reply.call() + " is nested deeper than sluice.limits.depth");
    }
    return cause instanceof JsonProcessingException || cause instanceof CharConversionException
        ? malformed()
        : new UncheckedIOException(cause);
  }

  @Override
  public void close() {
    reply.close();
  }
}
