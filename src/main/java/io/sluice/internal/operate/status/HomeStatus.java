package io.sluice.internal.operate.status;

import java.util.List;

/** The state of each process, and the files in the inbox that no process takes. */
public record HomeStatus(List<ProcessStatus> processes, List<StrayFile> strayFiles) {

  /** A file that stays in the inbox, and the reason. */
  public record StrayFile(String name, String reason) {}

  public HomeStatus {
    processes = List.copyOf(processes);
    strayFiles = List.copyOf(strayFiles);
  }
}
