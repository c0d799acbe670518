package io.sluice.internal.run.pipeline;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.run.delivery.BlockReader;
import io.sluice.internal.run.delivery.BlockWriter;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryWriter;
import io.sluice.internal.run.delivery.PackedBlock;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.dialect.StoreDialect;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.support.Digests;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/** Gives a run its delivery: reads it once, checks its shape, and makes it durable. */
public final class Staging {
  private static final int BLOCKS_PER_WRITE = 4;

  private Staging() {}

  /** Writes the records of a source that is no file. */
  @FunctionalInterface
  public interface Extraction {
    Extracted writeTo(OutputStream out) throws IOException;
  }

  /** How many records were written, and how far that has read the source. */
  public record Extracted(long records, @Nullable String readThrough) {}

  /**
   * What is stored is what was checked, whatever happens to the file meanwhile. The check counts
   * the records. It must not use the run's session, since it may run on another thread.
   */
  public static void stageFile(Run run, FileScan.Check<Long> check) {
    DataFile file = Objects.requireNonNull(run.origin().file());
    if (file.isLarge() && !run.isDry()) {
      stageFile(run, FileScan.start(file, check), records -> records);
    } else {
      stage(run, extractionOfFile(run, check), false);
    }
  }

  /** The same by a scan of the run's file, which it closes. Returns what the check has found. */
  public static <T> T stageFile(Run run, FileScan<T> scan, ToLongFunction<T> records) {
    long id = run.deliveryId();

    SqlRunner sql = run.session().forOwnCommit();
    StoreDialect dialect = run.session().dialect();
    Consumer<PackedBlock> store =
        block -> {
          block.store(sql, id);
          if (block.number() % BLOCKS_PER_WRITE == BLOCKS_PER_WRITE - 1) {
            dialect.writeOut(sql);
          }
        };
    Runnable endOfBlocks = () -> {};
    try (scan) {
      endOfBlocks = dialect.expectNewRows(sql);
      FileScan.Scanned<T> scanned =
          readUnchanged(
              Objects.requireNonNull(run.origin().file()),
              () -> scan.finish(run, store).orElseThrow(Staging::fileChanged));
      run.sha256(scanned.sha256());
      Delivery.Content content =
          BlockReader.contentOf(run.setting().database(), run.session(), id, scanned.original());
      Extracted extracted = new Extracted(records.applyAsLong(scanned.finding()), null);
      finish(run, delivery(run, extracted, true, content));
      return scanned.finding();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      endOfBlocks.run();
    }
  }

  /**
   * Stores even a small file, for a run that cannot be one transaction. The check may use the run's
   * session.
   */
  public static void storeFile(Run run, FileScan.Check<Long> check) {
    stage(run, extractionOfFile(run, check), true);
  }

  private static Extraction extractionOfFile(Run run, FileScan.Check<Long> check) {
    DataFile file = Objects.requireNonNull(run.origin().file());
    return out -> new Extracted(readUnchanged(file, () -> copy(file, check, out)), null);
  }

  private static long copy(DataFile file, FileScan.Check<Long> check, OutputStream copy)
      throws IOException {
    try (InputStream in = new TeeInputStream(Files.newInputStream(file.path()), copy)) {
      long records = check.of(CloseShieldInputStream.wrap(in), file.name());
      in.transferTo(OutputStream.nullOutputStream());
      return records;
    }
  }

  private static <T> T readUnchanged(DataFile file, IOSupplier<T> reading) throws IOException {
    try {
      T result = reading.get();
      requireUnchanged(file);
      return result;
    } catch (UnreadableFileException e) {
      requireUnchanged(file);
      throw RunException.rejected(Objects.toString(e.getMessage()));
    } catch (AccessDeniedException e) {
      throw RunException.rejected("Sluice has no permission to read the file.");
    }
  }

  private static void requireUnchanged(DataFile file) {
    if (!file.isUnchanged()) {
      throw fileChanged();
    }
  }

  public static RunException fileChanged() {
    return RunException.skipped("the file changed while it was read, and will be taken anew");
  }

  public static void stage(Run run, Extraction extraction) {
    stage(run, extraction, false);
  }

  private static void stage(Run run, Extraction extraction, boolean storesAll) {
    try {
      finish(run, run.isDry() ? inPlace(run, extraction) : copied(run, extraction, storesAll));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void finish(Run run, Delivery delivery) {
    if (delivery.stored()) {
      DeliveryWriter.store(
          run.session(), run.process(), delivery, run.origin().stamp(), run.identity().sha256());
      Triggers.answerWith(run.session(), run.origin().triggers(), delivery.id());
      run.progress().staged(delivery.id());
      run.session().commit();
    }

    run.staged(delivery);
    run.note("staged " + delivery.records() + " records");
  }

  /** Gives a stored delivery another number of records, of which so many are done with. */
  public static void recount(Run run, long records, long done) {
    Delivery old = run.delivery().orElseThrow();
    run.session().update("update sluice_delivery set records = ? where id = ?", records, old.id());
    run.staged(new Delivery(old.id(), old.name(), records, old.readThrough(), true, old.content()));
    run.advance(done);
    run.checkpoint();
  }

  private static Delivery copied(Run run, Extraction extraction, boolean storesAll)
      throws IOException {
    long id = run.deliveryId();
    BlockWriter blocks = new BlockWriter(run.session(), id, run::giveUpIfStopping);
    MessageDigest digest = Digests.start();
    Extracted extracted = extraction.writeTo(new DigestOutputStream(blocks, digest));
    run.sha256(HexFormat.of().formatHex(digest.digest()));
    Optional<byte[]> small = blocks.finish(storesAll);

    Delivery.Content content =
        small.isPresent()
            ? () -> new ByteArrayInputStream(small.get())
            : BlockReader.contentOf(run.setting().database(), run.session(), id, null);
    return delivery(run, extracted, small.isEmpty(), content);
  }

  private static Delivery inPlace(Run run, Extraction extraction) throws IOException {
    DataFile file = Objects.requireNonNull(run.origin().file());
    Extracted extracted = extraction.writeTo(OutputStream.nullOutputStream());
    return delivery(run, extracted, false, () -> Files.newInputStream(file.path()));
  }

  private static Delivery delivery(
      Run run, Extracted extracted, boolean stored, Delivery.Content content) {
    return new Delivery(
        run.deliveryId(),
        run.origin().source(),
        extracted.records(),
        extracted.readThrough(),
        stored,
        content);
  }
}
