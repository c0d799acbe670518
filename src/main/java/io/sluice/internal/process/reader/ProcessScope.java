package io.sluice.internal.process.reader;

import io.sluice.internal.process.Schedule;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.settings.Settings;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What the keys of one process may refer to: the settings, its time zone, and other processes. */
public final class ProcessScope {
  private final DiscoveredProcess own;
  private final ProcessIndex index;
  private final Settings settings;
  private final ZoneId zone;

  ProcessScope(DiscoveredProcess own, ProcessIndex index, Settings settings, ZoneId zone) {
    this.own = own;
    this.index = index;
    this.settings = settings;
    this.zone = zone;
  }

  public Settings settings() {
    return settings;
  }

  /**
   * The one enabled process that a name stands for, preferring the same parameter set. Reports a
   * name that stands for none or for several.
   */
  public Optional<Located> process(Located name) {
    return index.one(name, own);
  }

  /**
   * The enabled processes that some names stand for. The name of a file with parameter sets may
   * stand for all of them. Reports unknown names.
   */
  public List<Located> processes(List<Located> names) {
    return names.stream().flatMap(name -> index.all(name, own).stream()).toList();
  }

  /** A cron expression in the time zone of the process. */
  Schedule schedule(String cron) {
    return new Schedule(cron, zone);
  }

  /** The exact name of the process that has this name in any letter case. */
  Optional<String> processCalled(String name) {
    return index.find(name).map(DiscoveredProcess::name);
  }
}
