package io.sluice.run;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.GenericFile;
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
  private final Agenda agenda;
  private final Stability stability;
  private final Map<String, Ready> ready = new HashMap<>();
  private final Map<String, DataFile> settling = new HashMap<>();
  private Set<String> strays = new HashSet<>();
  private Set<String> knownStrays = Set.of();

  /** An ok file has no data. */
  private record Ready(String process, @Nullable DataFile data) {}

  Inbox(Path folder, InboxNames names, Duration quiet, Agenda agenda) {
    this.folder = folder;
    this.names = names;
    this.agenda = agenda;
    stability = new Stability(quiet);
  }

  @Override
  public boolean begin(Consumer consumer, Endpoint endpoint) {
    return agenda.beginPoll();
  }

  @Override
  public boolean accept(GenericFile<File> file) {
    String name = file.getFileNameOnly();
    if (agenda.has(name)) {
      return false;
    }
    InboxNames.Meaning meaning = names.meaningOf(name);
    if (meaning instanceof InboxNames.Ok ok && agenda.awaitsTrigger(ok.process())) {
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

  private void consider(DataFile file, InboxNames.Data data) {
    String marker = data.intake().markerOf(file.name()).orElse(null);
    if (marker == null ? stability.isStable(file) : Files.exists(folder.resolve(marker))) {
      ready.put(file.name(), new Ready(data.process(), file));
    } else if (marker == null) {
      settling.merge(
          data.process(), file, (a, b) -> DataFile.OLDEST_FIRST.compare(a, b) < 0 ? a : b);
    }
  }

  @Override
  public int compare(GenericFile<File> a, GenericFile<File> b) {
    return Comparator.comparingInt((Ready r) -> agenda.rankOf(r.process()))
        .thenComparing(Ready::data, Comparator.nullsFirst(DataFile.OLDEST_FIRST))
        .compare(readied(a), readied(b));
  }

  public void putOnAgenda(GenericFile<File> file) {
    Ready taken = readied(file);
    if (taken.data() == null) {
      agenda.trigger(taken.process());
    } else {
      agenda.add(taken.process(), taken.data());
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
    agenda.inboxFailed(Failures.reasonOf(cause));
    endPoll();
    return false;
  }

  private void endPoll() {
    agenda.endPoll(Map.copyOf(settling));
    stability.forgetWhatIsGone();
    settling.clear();
    ready.clear();
    knownStrays = strays;
    strays = new HashSet<>();
  }
}
