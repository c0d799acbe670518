package io.sluice.internal.run.inbox;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Failures;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileFilter;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The filter and the sorter of the one file consumer, on whose thread all of this runs. */
public final class Inbox
    implements GenericFileFilter<File>, Comparator<GenericFile<File>>, PollingConsumerPollStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

  private final Path folder;
  private final InboxNames names;
  private final RunQueue queue;
  private final GrowingFiles growing;
  private final Stability stability;
  private final Map<String, Ready> ready = new HashMap<>();
  private final Map<String, List<DataFile>> settling = new HashMap<>();
  private final FolderChanges changes;
  private Markers markers;
  private @Nullable String failure;
  private Set<String> strays = new HashSet<>();
  private Set<String> knownStrays = Set.of();

  /** Matching a name against all processes is dear, so each poll hands its results to the next. */
  private Map<String, InboxNames.Meaning> meanings = new HashMap<>();

  private Map<String, InboxNames.Meaning> knownMeanings = Map.of();

  /** Whether this poll has met a file that waits for its turn. */
  private boolean metQueued;

  /** An ok file has no data. */
  private record Ready(String process, @Nullable DataFile data) {}

  public Inbox(
      Path folder, InboxNames names, Duration quiet, RunQueue queue, GrowingFiles growing) {
    this.growing = growing;
    this.folder = folder;
    this.names = names;
    this.queue = queue;
    stability = new Stability(quiet);
    changes = new FolderChanges(folder, System::nanoTime);
    markers = new Markers(folder, names);
  }

  @Override
  public boolean begin(Consumer consumer, Endpoint endpoint) {
    if (!queue.beginPoll()) {
      return false;
    }
    // Camel would never let go of a name with a backslash.
    ((GenericFileEndpoint<?>) endpoint).getInProgressRepository().clear();
    growing.takeBack();
    stability.beginLook();
    failure = whyUnreadable();
    if (failure == null && !changes.needsListing()) {
      queue.endPoll(Map.of(), null);
      return false;
    }
    markers = new Markers(folder, names);
    return true;
  }

  /** Camel takes a folder that it cannot list for an empty one. */
  @SuppressWarnings("StreamResourceLeak") // It is closed at once.
  private @Nullable String whyUnreadable() {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.newDirectoryStream(folder).close();
      return null;
    } catch (FileAlreadyExistsException e) {
      return e.getFile() + " is not a folder";
    } catch (IOException e) {
      return Failures.reasonOf(e);
    }
  }

  @Override
  public boolean accept(GenericFile<File> file) {
    String name = file.getFileNameOnly();
    if (queue.has(name)) {
      metQueued = true;
      return false;
    }
    InboxNames.Meaning meaning = names.meaningOf(file.getFile(), meaningOf(name));
    metQueued |= meaning instanceof InboxNames.Ok;
    if (meaning instanceof InboxNames.Ok ok && queue.awaitsTrigger(ok.process())) {
      ready.put(name, new Ready(ok.process(), null));
    } else if (meaning instanceof InboxNames.Data data) {
      DataFile.at(folder.resolve(name)).ifPresent(found -> consider(found, data));
    } else if (meaning instanceof InboxNames.Stray stray
        && strays.add(name)
        && !knownStrays.contains(name)) {
      LOG.warn("{} stays in the inbox: {}", name, stray.reason());
    }
    return ready.containsKey(name);
  }

  /** The process of an ok file may be added later, so what its name means is not kept. */
  private InboxNames.Meaning meaningOf(String name) {
    InboxNames.Meaning known = knownMeanings.get(name);
    InboxNames.Meaning meaning = known == null ? names.meaningOf(name) : known;
    if (!name.endsWith(OkFile.SUFFIX)) {
      meanings.put(name, meaning);
    }
    return meaning;
  }

  private void consider(DataFile file, InboxNames.Data data) {
    boolean vouchedFor = false;
    if (data.intake().marker() != null) {
      DataFile marker = markers.of(file.name()).flatMap(DataFile::at).orElse(null);
      if (marker == null) {
        return;
      }
      // A file that has changed since its marker came may be written anew under the old one.
      vouchedFor = !marker.touched().isBefore(file.touched());
    }
    if (vouchedFor || stability.isStable(file)) {
      ready.put(file.name(), new Ready(data.process(), file));
    } else {
      settling.computeIfAbsent(data.process(), any -> new ArrayList<>()).add(file);
    }
  }

  @Override
  public int compare(GenericFile<File> a, GenericFile<File> b) {
    return Comparator.comparingInt((Ready r) -> queue.rankOf(r.process()))
        .thenComparing(Ready::data, Comparator.nullsFirst(DataFile.OLDEST_FIRST))
        .compare(readied(a), readied(b));
  }

  public void enqueue(GenericFile<File> file) {
    Ready taken = readied(file);
    if (taken.data() == null) {
      queue.trigger(taken.process());
    } else {
      queue.add(taken.process(), taken.data());
    }
  }

  private Ready readied(GenericFile<File> file) {
    return Objects.requireNonNull(ready.get(file.getFileNameOnly()));
  }

  @Override
  public void commit(Consumer consumer, Endpoint endpoint, int polled) {
    endPoll();
  }

  @Override
  public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception cause) {
    failure = Failures.reasonOf(cause);
    endPoll();
    return false;
  }

  private void endPoll() {
    queue.endPoll(Map.copyOf(settling), failure);
    changes.listed(failure == null && !metQueued && ready.isEmpty() && settling.isEmpty());
    metQueued = false;
    knownMeanings = meanings;
    meanings = new HashMap<>();
    settling.clear();
    ready.clear();
    knownStrays = strays;
    strays = new HashSet<>();
  }
}
