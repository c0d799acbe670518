package io.sluice.internal.run.inbox;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.zip.ZipArchive;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.process.value.PathGlob;
import io.sluice.internal.run.delivery.ArchivePlace;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Rejections;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.support.Folders;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces the archives in the inbox by their members, once, whenever a crash comes.
 *
 * <p>The members are written to a {@link StagedFolder}, with the archive's stamp. Sealing that
 * folder is the commit: before it the work is thrown away, and after it any node finishes it, by
 * moving the archive away and publishing the folder. One node at a time does this, under a claim.
 */
public final class ArchiveUnpacker {
  private static final Logger LOG = LoggerFactory.getLogger(ArchiveUnpacker.class);
  private static final String CLAIM = "unpacking of archives";
  private static final String STAMP = "stamp";
  private static final String UNCLAIMED = "unclaimed";

  private final Settings settings;
  private final Database database;
  private final FileArchiver archiver;
  private final Clock clock;
  private final RunListener listener;

  /** An archive that is ready, and the processes that may get a member. */
  record Waiting(DataFile file, InboxNames.Archive archive, List<InboxNames.Data> takers) {}

  /** The listener is told of an archive that is rejected. */
  public ArchiveUnpacker(
      Settings settings,
      Database database,
      FileArchiver archiver,
      Clock clock,
      RunListener listener) {
    this.clock = clock;
    this.settings = settings;
    this.database = database;
    this.archiver = archiver;
    this.listener = listener;
  }

  /** Finishes what a crash has left, and unpacks these. False if another node is at it. */
  boolean unpack(List<Waiting> archives, InboxNames names) throws IOException {
    try (Session session = database.sessionForClaim()) {
      Claim claim = database.tryClaim(session, CLAIM).orElse(null);
      if (claim == null) {
        return false;
      }
      try (claim) {
        for (StagedFolder left :
            StagedFolder.unpublished(settings.inbox(), StagedFolder.UNPACKED)) {
          if (Files.exists(left.sealed())) {
            finish(left, names);
          } else {
            left.discard();
          }
        }
        for (Waiting waiting : archives) {
          if (waiting.file().isUnchanged()) {
            unpack(waiting, names, session);
          }
        }
      }
    }
    return true;
  }

  private void unpack(Waiting waiting, InboxNames names, Session session) throws IOException {
    DataFile file = waiting.file();
    StagedFolder folder = StagedFolder.create(settings.inbox(), StagedFolder.UNPACKED, "zip");
    try {
      session.commit();
      fill(folder, waiting, names);
      // This fails if the claim has been lost with its connection.
      session.number("select count(*) from sluice_home");
      if (file.isUnchanged()) {
        folder.seal();
        finish(folder, names);
        Rejections.noteUnpacked(session, file.name());
        session.commit();
      }
    } catch (UnreadableFileException e) {
      reject(waiting, String.valueOf(e.getMessage()), names, session);
    } catch (InvalidPathException e) {
      reject(
          waiting,
          "a name in the archive is not valid in this machine's character set",
          names,
          session);
    } finally {
      folder.discard();
    }
  }

  private void fill(StagedFolder folder, Waiting waiting, InboxNames names) throws IOException {
    DataFile file = waiting.file();
    List<ZipArchive.Member> members =
        MemberRouting.byName(ZipArchive.unpack(file.path(), folder.partial(), settings.limits()));
    List<MemberRouting.Routed> routes =
        new MemberRouting(
                names, List.of(PathGlob.folderOf(file.name())), waiting.archive().source())
            .routeAll(
                members.stream().map(ZipArchive.Member::path).toList(), waiting.archive().named());
    for (int i = 0; i < members.size(); i++) {
      ZipArchive.Member member = members.get(i);
      MemberRouting.Routed route = routes.get(i);
      InboxNames.Data taker = route.taker();
      if (route.isMarker()) {
        Files.delete(member.file());
      } else if (taker == null || member.link()) {
        String name = UnclaimedMembers.nameOf(file.name(), member.path());
        folder.add(member.file(), i, "", UNCLAIMED + "/" + name, file.modified());
      } else {
        folder.add(member.file(), i, taker.process(), route.name(), file.modified());
      }
    }
    Files.writeString(
        folder.partial().resolve(STAMP),
        file.looseStamp(),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.SYNC);
  }

  /** Each step is safe to repeat. */
  private void finish(StagedFolder folder, InboxNames names) throws IOException {
    Path stampFile = folder.sealed().resolve(STAMP);
    if (Files.exists(stampFile)) {
      putAway(Files.readString(stampFile), null, names);
      Files.delete(stampFile);
    }
    for (Path place : entriesOf(folder.sealed(), "*-")) {
      for (Path member : entriesOf(place.resolve(UNCLAIMED), "*")) {
        UnclaimedMembers.leave(member, member.getFileName().toString(), settings.inbox());
      }
    }
    folder.publish();
  }

  private static List<Path> entriesOf(Path folder, String glob) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, glob)) {
      found.forEach(entries::add);
    }
    return entries;
  }

  /** It gets a run, so that it shows and is noticed as any rejected file is. */
  private void reject(Waiting waiting, String reason, InboxNames names, Session session)
      throws IOException {
    DataFile file = waiting.file();
    if (file.isUnchanged()) {
      Optional<Path> place = putAway(file.stamp(), reason, names);
      LOG.warn("{} was rejected: {}", file.name(), reason);
      Instant now = clock.instant();
      RunReport run =
          new RunReport(
              RunTable.nextId(session),
              likeliestTaker(waiting),
              Cause.FILE,
              file.name(),
              RunStatus.REJECTED,
              Counts.NONE,
              now,
              now,
              reason);
      RunTable.insert(session, run);
      Rejections.note(session, run.id(), run);
      place.ifPresent(it -> Rejections.noteArchived(session, run.id(), settings.home().nameOf(it)));
      session.commit();
      listener.finished(run);
    }
  }

  /** The members of a damaged archive are unknown, so its own name is the best sign. */
  private static String likeliestTaker(Waiting waiting) {
    String name = waiting.file().name().toLowerCase(Locale.ROOT);
    Comparator<InboxNames.Data> bySharedStart =
        Comparator.comparingInt(
            taker -> {
              String pattern = taker.intake().match().text().toLowerCase(Locale.ROOT);
              return Arrays.mismatch(name.toCharArray(), (pattern + "/").toCharArray());
            });
    return Collections.max(waiting.takers(), bySharedStart).process();
  }

  private Optional<Path> putAway(String stamp, @Nullable String reason, InboxNames names)
      throws IOException {
    String location = DataFile.locationIn(stamp);
    RunStatus outcome = reason == null ? RunStatus.DONE : RunStatus.REJECTED;
    Deliveries.Finished finished =
        new Deliveries.Finished(
            0, DataFile.nameAt(location), stamp, outcome, ArchivePlace.NO_RUN, reason, null);
    if (archiver.inInbox(finished).isPresent()) {
      Markers markers = new Markers(settings.inbox(), names);
      for (InboxNames.Data data : names.entering(PathGlob.folderOf(location))) {
        markers.removeThatOf(location, data.intake());
      }
    }
    Optional<Path> place = archiver.archive(finished);
    Folders.sync(settings.inbox().resolve(PathGlob.folderOf(location)));
    return place;
  }
}
