package io.sluice.internal.operate.status;

import io.sluice.internal.process.Processes;
import io.sluice.internal.run.inbox.InboxNames;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorts the files in the inbox by the process that takes them, judging by their names alone. */
final class InboxContents {
  private final Map<String, Long> waiting = new HashMap<>();
  private final List<HomeStatus.StrayFile> strays = new ArrayList<>();

  InboxContents(Path inbox, Processes processes) throws IOException {
    if (Files.notExists(inbox)) {
      return;
    }
    InboxNames names = new InboxNames(processes);
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(inbox, file -> !Files.isDirectory(file))) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        InboxNames.Meaning meaning = names.meaningOf(file.toFile());
        if (meaning instanceof InboxNames.Data data) {
          waiting.merge(data.process(), 1L, Long::sum);
        } else if (meaning instanceof InboxNames.Stray stray) {
          strays.add(new HomeStatus.StrayFile(name, stray.reason()));
        }
      }
    }
  }

  long filesOf(String process) {
    return waiting.getOrDefault(process, 0L);
  }

  List<HomeStatus.StrayFile> strays() {
    return strays.stream().sorted(Comparator.comparing(HomeStatus.StrayFile::name)).toList();
  }
}
