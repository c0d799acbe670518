package io.sluice.internal.sync.attachments;

import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.SpoolFile;
import io.sluice.internal.sync.domino.SpooledResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Fetches files into the temporary folder, and takes nothing else for them. */
final class AttachmentDownloader implements AutoCloseable {
  private final DominoClient domino;
  private final int mostBytes;
  private @Nullable SpoolFile spool;
  private boolean closed;

  AttachmentDownloader(DominoClient domino, Settings settings) {
    this.domino = domino;
    mostBytes = settings.get("sluice.limits.attachment").map(Scalars::size).orElse(256 << 20);
  }

  SpoolFile.Slice fetch(String unid, DominoClient.Attachment file, MessageDigest digest)
      throws IOException, BadValueException {
    String name = file.name();
    ValueReader.of(ValueSpec.of(ColumnType.TEXT)).read(Cell.text(name));
    if (name.matches("\\.{0,2}")) {
      throw new BadValueException("no address can have that name");
    }
    try (SpooledResponse reply = domino.download(unid, name, mostBytes)) {
      SpoolFile.Slice content =
          spool().append(new DigestInputStream(reply.open(0), digest), mostBytes + 1L);
      requireGenuine(file, reply, content.length());
      if (content.length() > mostBytes) {
        throw new BadValueException("it is larger than sluice.limits.attachment");
      }
      if (file.size() == null && !reply.isMeasured()) {
        requireSameLength(unid, name, content.length());
      }
      return content;
    }
  }

  /**
   * Where nothing says how long a file is, only a second download shows that one has ended early.
   */
  private void requireSameLength(String unid, String name, long length) throws IOException {
    try (SpooledResponse again = domino.download(unid, name, mostBytes)) {
      if (again.open(0).transferTo(OutputStream.nullOutputStream()) != length) {
        throw DominoException.ofWrongFile(
            "Domino's replies to " + again.call() + " differ in length");
      }
    }
  }

  /** A reply may end early and in good order, or be the page of a proxy. */
  private void requireGenuine(DominoClient.Attachment file, SpooledResponse reply, long length) {
    Long size = file.size();
    if (size != null && length != Math.min(size, mostBytes + 1L)) {
      throw DominoException.ofWrongFile(
          "Domino's reply to %s does not have the %d bytes that it lists for the file"
              .formatted(reply.call(), size));
    }
    if (size == null && reply.isPage() && !file.name().matches("(?is).*\\.[sx]?html?")) {
      throw DominoException.ofWrongFile(
          "Domino's reply to " + reply.call() + " is a web page, and not the file");
    }
  }

  private synchronized SpoolFile spool() throws ClosedChannelException {
    if (closed) {
      throw new ClosedChannelException();
    }
    spool = spool == null ? new SpoolFile() : spool;
    return spool;
  }

  /** Another thread may call this while a file is being fetched, which then fails. */
  @Override
  public synchronized void close() {
    closed = true;
    discard();
  }

  /** Lets go of the files so far. Further ones may follow. */
  synchronized void discard() {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }
}
