package io.sluice.internal.process.reader;

import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.settings.Home;
import java.util.List;
import java.util.stream.Stream;

/** Lists the processes of a home by name, without reading their process files. */
public final class ProcessFolder {
  private ProcessFolder() {}

  /** The names of the process files without their extensions, and of the routes. */
  public static List<String> names(Home home) {
    Stream<String> files =
        YamlFolder.files(home, home.processes(), new Problems()).stream().map(YamlFolder::stemOf);
    return Stream.concat(files, RouteFolder.names(home).stream()).distinct().toList();
  }
}
