package io.sluice.internal.bapi.flat;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Folders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.util.IOHelper;
import org.jspecify.annotations.Nullable;

/**
 * The flat file that a process is writing. After a crash at any moment, each stored call appears in
 * exactly one file.
 *
 * <p>The file grows under a hidden name, and its length is committed together with its calls. When
 * it is complete, a hidden ok file is put beside it, and its final name is committed. After that
 * both files only have to be renamed, and if one is missing, it has been renamed already. So a
 * reader may remove them at any time.
 */
public final class FlatFile {
  private static final String OK = ".ok";

  private final Run run;
  private final Session session;
  private final Path outbox;
  private @Nullable Stored stored;
  private @Nullable FileChannel channel;

  /** The row in {@code sluice_flat_file}. The name is null until the file is complete. */
  private record Stored(
      long first, String hidden, String header, long bytes, @Nullable String name) {}

  public FlatFile(Run run, Path outbox) {
    this.run = run;
    this.outbox = outbox;
    session = run.session();
  }

  public static boolean isPending(Session session, String process) {
    return session.number("select count(*) from sluice_flat_file where process = ?", process) > 0;
  }

  /**
   * Continues or publishes the file of an interrupted run, if there is one.
   *
   * @param header the header of this run's rows; a file with another header is published at once
   */
  public void recover(String header) throws IOException {
    Stored left =
        session
            .find(
                "select first_no, hidden_name, header, bytes, final_name from sluice_flat_file where process = ?",
                row ->
                    new Stored(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getString(5)),
                run.process())
            .orElse(null);
    cleanUpUnknownFiles(left);
    if (left == null) {
      return;
    }
    if (left.name() != null) {
      finishPublishing(left, left.name());
    } else if (!Files.exists(path(left)) || Files.size(path(left)) < left.bytes()) {
      withdrawCallsOf(left);
    } else {
      stored = left;
      if (!left.header().equals(header)) {
        publish();
      }
    }
  }

  /**
   * Removes or publishes the hidden files that the database does not know. A crash before the first
   * commit leaves rows without calls, which are removed. A complete file is left if the outbox was
   * not mounted when it was to be renamed, and is published now.
   */
  private void cleanUpUnknownFiles(@Nullable Stored known) throws IOException {
    Pattern own =
        Pattern.compile(
            "(\\." + Pattern.quote(run.process()) + "-(\\d{1,18})\\.part)(?:\\.(.+)\\.ok)?");
    for (String file : Objects.requireNonNullElse(outbox.toFile().list(), new String[0])) {
      Matcher parts = own.matcher(file);
      if (!parts.matches()) {
        continue;
      }
      String name = parts.group(3);
      if (known != null && known.hidden().equals(parts.group(1))) {
        if (name != null && !name.equals(known.name())) {
          Files.deleteIfExists(outbox.resolve(file));
        }
      } else if (!new CallStore(session, run.process()).has(Long.parseLong(parts.group(2)))) {
        Files.deleteIfExists(outbox.resolve(file));
      } else if (name != null) {
        rename(parts.group(1), name);
      }
    }
  }

  /**
   * Someone has removed or cut the unfinished file, so its calls are deleted and its events are
   * written again.
   */
  private void withdrawCallsOf(Stored lost) throws IOException {
    List<Long> ids =
        session.list(
            "select record_id from sluice_call where sequence_no >= ? and process = ? and record_id is not null",
            row -> row.getLong(1),
            lost.first(),
            run.process());
    // Only the quarantine still has the events of files that were released into it.
    Quarantine quarantine = new Quarantine(session, run.process(), run.now());
    for (long id : ids) {
      HeldRecord record = QuarantineReader.find(session, id).orElse(null);
      if (record != null && record.status() == HeldStatus.RELEASED) {
        quarantine.supersede(record.id());
        quarantine.hold(record.data(), List.of(BapiErrors.fileLost()));
      }
    }
    quarantine.write();
    new CallStore(session, run.process()).delete(lost.first(), Long.MAX_VALUE);
    session.update("delete from sluice_flat_file where process = ?", run.process());
    run.advance(0);
    run.warn(
        "the unfinished file "
            + lost.hidden()
            + " was removed or cut, so its events are written anew");
    run.checkpoint();
    Files.deleteIfExists(path(lost));
  }

  /**
   * Opens the file for the rows of a chunk. If there is none yet, it is named after the first call.
   */
  public void open(long firstNumber, String header) throws IOException {
    if (stored == null) {
      stored =
          new Stored(
              firstNumber, "." + run.process() + "-" + firstNumber + ".part", header, 0, null);
      session.update(
          "insert into sluice_flat_file values (?, ?, ?, ?, 0, null)",
          firstNumber,
          run.process(),
          stored.hidden(),
          header);
      Files.createDirectories(outbox);
    }
    channel = openAtEnd(stored);
    if (stored.bytes() == 0) {
      append(StandardCharsets.UTF_8.encode(header));
      Folders.sync(outbox);
    }
  }

  public void append(ByteBuffer rows) throws IOException {
    while (rows.hasRemaining()) {
      Objects.requireNonNull(channel).write(rows);
    }
  }

  /**
   * Forces the appended rows to disk and stores the new length, which counts once it is committed.
   */
  public void sync() throws IOException {
    Stored before = Objects.requireNonNull(stored);
    try (FileChannel file = Objects.requireNonNull(channel)) {
      file.force(false);
      stored = new Stored(before.first(), before.hidden(), before.header(), file.position(), null);
      session.update(
          "update sluice_flat_file set bytes = ? where process = ?",
          file.position(),
          run.process());
    }
  }

  /** Closes the file if a run has failed in the middle of a chunk. */
  public void close() {
    IOHelper.close(channel);
  }

  /**
   * Opens the file at its committed length. Anything after that belongs to no stored call, and is
   * cut off.
   */
  private FileChannel openAtEnd(Stored known) throws IOException {
    if (known.bytes() > 0 && Files.size(path(known)) < known.bytes()) {
      throw RunException.failed("someone has cut " + path(known));
    }
    return FileChannel.open(path(known), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
        .truncate(known.bytes())
        .position(known.bytes());
  }

  /** Gives the file its final name, if there is a file, and then its ok file. */
  public void publish() throws IOException {
    Stored whole = stored;
    if (whole == null) {
      return;
    }
    String name = freeName();
    try (FileChannel file = openAtEnd(whole)) {
      file.force(true);
    }
    Files.write(outbox.resolve(hiddenOk(whole.hidden(), name)), new byte[0]);
    Folders.sync(outbox);
    session.update(
        "update sluice_flat_file set final_name = ? where process = ?", name, run.process());
    run.checkpoint();
    session.commitDurably();
    stored = null;
    finishPublishing(whole, name);
  }

  /** A name can be taken only by a file from another database, which must not be overwritten. */
  private String freeName() {
    String stem = run.process() + "-" + run.id();
    String name = stem + ".csv";
    for (int n = 2; isTaken(name); n++) {
      name = stem + "-" + n + ".csv";
    }
    return name;
  }

  private boolean isTaken(String name) {
    String reserved = "select count(*) from sluice_flat_file where final_name = ?";
    return Files.exists(outbox.resolve(name))
        || Files.exists(outbox.resolve(name + OK))
        || session.number(reserved, name) > 0;
  }

  private void finishPublishing(Stored complete, String name) throws IOException {
    rename(complete.hidden(), name);
    session.update("delete from sluice_flat_file where process = ?", run.process());
    run.checkpoint();
  }

  private void rename(String hidden, String name) throws IOException {
    move(hidden, name);
    move(hiddenOk(hidden, name), name + OK);
  }

  private void move(String from, String to) throws IOException {
    try {
      Files.move(outbox.resolve(from), outbox.resolve(to), StandardCopyOption.ATOMIC_MOVE);
      Folders.sync(outbox);
      run.note("wrote " + to);
    } catch (NoSuchFileException renamedBefore) {
      // An interrupted run has renamed it already.
    }
  }

  private static String hiddenOk(String hidden, String name) {
    return hidden + "." + name + OK;
  }

  private Path path(Stored known) {
    return outbox.resolve(known.hidden());
  }
}
