package io.sluice.internal.run.fetch;

import io.sluice.internal.format.zip.ZipArchive;
import io.sluice.internal.process.SourceUri;
import io.sluice.internal.process.value.PathGlob;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.fetch.SourceSelection.Wanted;
import io.sluice.internal.run.inbox.StagedFolder;
import io.sluice.internal.run.inbox.WatchPeriod;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.output.ProxyOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches the files of a source that are ready, under its claim. They are downloaded, found
 * unchanged, committed and published together, and only then taken off the source.
 */
final class FetchRound {
  private static final Logger LOG = LoggerFactory.getLogger(FetchRound.class);
  private static final int BUFFER = 256 * 1024;

  private final SourceUri uri;
  private final SourceConnection connection;
  private final SourceSelection selection;
  private final SetAsideFiles setAside;
  private final WatchPeriod watchPeriod;
  private final Session session;
  private final FetchLedger ledger;
  private final Instant now;
  private SourceListing listing;

  private record Download(Wanted wanted, Path content, String sha256) {
    SourceFile file() {
      return wanted.file();
    }
  }

  /**
   * A file that is durable here.
   *
   * @param whole whether its sender has certainly finished it
   * @param watched how long it is watched otherwise
   */
  private record Leaving(Wanted wanted, boolean whole, Duration watched) {}

  FetchRound(
      SourceUri uri,
      SourceConnection connection,
      SourceSelection selection,
      SetAsideFiles setAside,
      WatchPeriod watchPeriod,
      Session session,
      Instant now)
      throws IOException {
    this.uri = uri;
    this.connection = connection;
    this.selection = selection;
    this.setAside = setAside;
    this.watchPeriod = watchPeriod;
    this.session = session;
    this.now = now;
    listing = list();
    if (setAside.review(session, listing, now)) {
      listing = list();
    }
    ledger = new FetchLedger(session, uri.address());
  }

  private SourceListing list() throws IOException {
    return connection.list(folder -> !selection.entering(folder).isEmpty());
  }

  SourceSelection.Choice choose(Set<String> paused, Path inbox) throws IOException {
    ledger.noteGone(
        name -> !selection.entering(PathGlob.folderOf(name)).isEmpty() && !listing.hasName(name),
        now);
    session.commit();
    return selection.choose(
        listing,
        connection.folder(),
        it ->
            !paused.contains(it.process())
                && ledger.of(it.file()).isEmpty()
                && !awaitsItsStart(it.file(), inbox));
  }

  /** A grown file continues the delivery of its start, which therefore has to be over. */
  private boolean awaitsItsStart(SourceFile file, Path inbox) {
    return ledger.sizeBeforeGrowing(file).isPresent()
        && StagedFolder.hasFetched(inbox, file.name());
  }

  /** Those that were fetched earlier and are to leave now. Each is read again, to be sure of it. */
  List<Wanted> overdue() {
    return listing.files().stream()
        .filter(
            file ->
                !uri.keepsFiles()
                    && ledger
                        .of(file)
                        .map(FetchLedger.Entry::removeAt)
                        .filter(it -> !it.isAfter(now))
                        .isPresent())
        .flatMap(file -> selection.wanted(file).stream())
        .toList();
  }

  List<String> faults() {
    return selection.faults(listing);
  }

  /** What has come before a failure is kept, so that a line that keeps breaking gets through. */
  void fetch(List<Wanted> files, Path inbox) throws IOException {
    StagedFolder folder =
        StagedFolder.create(inbox, StagedFolder.FETCHED, FetchedFolders.ownerOf(uri));
    List<Download> downloads = new ArrayList<>();
    IOException failure = null;
    try {
      for (Wanted wanted : files) {
        downloads.add(
            download(wanted, folder.partial().resolve(Integer.toString(downloads.size()))));
      }
    } catch (IOException e) {
      failure = e;
      connection.close();
      Files.deleteIfExists(folder.partial().resolve(Integer.toString(downloads.size())));
    }
    listing = list();
    List<Leaving> leaving = stage(downloads, folder);
    FetchedFolders.commit(session, folder);
    remove(leaving);
    if (failure != null && listing.has(files.get(downloads.size()).file())) {
      throw new IOException(
          files.get(downloads.size()).file().name()
              + " could not be fetched: "
              + Failures.reasonOf(failure),
          failure);
    }
  }

  private Download download(Wanted wanted, Path content) throws IOException {
    MessageDigest digest = Digests.start();
    long size = wanted.file().size();
    try (OutputStream file = Files.newOutputStream(content, StandardOpenOption.CREATE_NEW);
        OutputStream out = new BufferedOutputStream(new DigestOutputStream(file, digest), BUFFER)) {
      connection.folder().copy(wanted.file().name(), atMost(size, out));
    }
    if (Files.size(content) != size) {
      throw new IOException("%d of its %d bytes have come".formatted(Files.size(content), size));
    }
    return new Download(wanted, content, HexFormat.of().formatHex(digest.digest()));
  }

  /** A source that never stops sending would fill the disk. */
  private static OutputStream atMost(long bytes, OutputStream out) {
    return new ProxyOutputStream(out) {
      private long left = bytes;

      @Override
      protected void beforeWrite(int count) throws IOException {
        left -= count;
        if (left < 0) {
          throw new IOException("it has more than the %d bytes that are listed".formatted(bytes));
        }
      }
    };
  }

  /** Returns the files that are to leave the source. */
  private List<Leaving> stage(List<Download> downloads, StagedFolder folder) throws IOException {
    List<Leaving> leaving = new ArrayList<>();
    Set<String> heldBack = new HashSet<>();
    for (int i = 0; i < downloads.size(); i++) {
      Download download = downloads.get(i);
      SourceFile file = download.file();
      boolean known = ledger.has(file, download.sha256()) && !ledger.isSentAgain(file, now);
      if (!listing.has(file)) {
        heldBack.add(download.wanted().process());
      }
      Wanted wanted =
          heldBack.contains(download.wanted().process())
              ? null
              : known
                  ? download.wanted()
                  : selection.confirm(download.wanted(), download.content(), listing).orElse(null);
      if (wanted != null) {
        Instant first =
            ledger.of(file).filter(any -> known).map(FetchLedger.Entry::fetchedAt).orElse(now);
        ledger.add(file, download.sha256(), first, uri.keepsFiles() ? null : now);
        selection.fetched(file);
        if (!uri.keepsFiles()) {
          Duration watched =
              watchPeriod.of(WatchPeriod.looksCut(file.name(), download.content(), file.size()));
          leaving.add(new Leaving(wanted, isWhole(wanted, first.plus(watched)), watched));
        }
        if (!known) {
          ledger
              .sizeBeforeGrowing(file)
              .flatMap(size -> FileEnd.of(download.content(), size))
              .ifPresent(end -> Deliveries.noteGrown(session, wanted.process(), file.name(), end));
          folder.add(download.content(), i, wanted.process(), file.name(), file.modified());
        }
      }
      Files.deleteIfExists(download.content());
    }
    return leaving;
  }

  /** An archive that lacks its end is not fetched. */
  private boolean isWhole(Wanted wanted, Instant watchedUntil) {
    return selection.markerOf(wanted, listing).isPresent()
        || ZipArchive.isNamedSo(wanted.file().name())
        || !now.isBefore(watchedUntil);
  }

  private void remove(List<Leaving> files) throws IOException {
    Set<String> removed = new HashSet<>();
    for (Leaving leaving : files) {
      Wanted wanted = leaving.wanted();
      listing = listing.isStale() ? list() : listing;
      SourceFile file = wanted.file();
      if (!listing.has(file)) {
        continue;
      }
      removed.add(file.name());
      // The marker goes first: left behind, it would vouch for the next file of that name.
      SourceFile marker = selection.markerOf(wanted, listing).orElse(null);
      if (marker != null && !isShared(marker, file, removed)) {
        var unused = takeOff(marker, () -> connection.folder().delete(marker.name()));
      }
      remove(file, leaving.whole(), leaving.watched());
      session.commit();
    }
  }

  /** A file that may still be open is never deleted, since its rest would be lost. */
  private void remove(SourceFile file, boolean whole, Duration watched) throws IOException {
    boolean moves = uri.moveTo().isPresent();
    Optional<String> refusal =
        takeOff(
            file,
            whole && !moves
                ? () -> connection.folder().delete(file.name())
                : () -> setAside.add(session, file, now, watched, watchPeriod.longest()));
    if (refusal.isEmpty()) {
      ledger.forget(file.name());
    } else if (whole || moves) {
      LOG.warn(
          "{} stays at {}, and will not be fetched again: {}", file.name(), uri, refusal.get());
      ledger.keep(file.name(), null);
    } else {
      LOG.info(
          "{} cannot be renamed at {}, and stays for {} days: {}",
          file.name(),
          uri,
          watched.toDays(),
          refusal.get());
      ledger.keep(file.name(), now.plus(watched));
    }
  }

  private boolean isShared(SourceFile marker, SourceFile file, Set<String> removed) {
    return !marker.name().contains(file.name())
        && listing.files().stream()
            .filter(
                other ->
                    !removed.contains(other.name())
                        && PathGlob.folderOf(other.name()).equals(PathGlob.folderOf(file.name())))
            .flatMap(other -> selection.wanted(other).stream())
            .anyMatch(other -> selection.markerOf(other, listing).equals(Optional.of(marker)));
  }

  /**
   * Returns the reason if the source refuses. A second try, after a listing that works, tells that
   * from a broken connection.
   */
  private Optional<String> takeOff(SourceFile file, IORunnable removal) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        removal.run();
        return Optional.empty();
      } catch (IOException e) {
        listing = list();
        if (!listing.has(file)) {
          return Optional.empty();
        } else if (attempt > 1) {
          return Optional.of(uri.mask(Failures.reasonOf(e)));
        }
      }
    }
  }
}
