package io.sluice.internal.cli.setup;

import io.sluice.internal.process.settings.Home;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Creates a home, or the files that it lacks. It never overwrites one. */
public final class HomeInitializer {
  private static final String SETTINGS = "/io/sluice/application.properties";
  private static final String SCHEMA = "/io/sluice/process.schema.json";
  private static final String EXAMPLES = "/io/sluice/examples";

  private final Home home;
  private final List<Entry> entries = new ArrayList<>();

  /**
   * A file or folder of the home.
   *
   * @param path relative to the home
   * @param made false if it was there already
   */
  public record Entry(Path path, boolean made) {}

  private HomeInitializer(Home home) {
    this.home = home;
  }

  public static List<Entry> make(Home home, boolean examples) throws IOException {
    HomeInitializer made = new HomeInitializer(home);
    made.copy(resource(SETTINGS), home.settingsFile());
    made.copy(resource(SCHEMA), home.root().resolve("config/process.schema.json"));
    made.folder(home.processes());
    made.folder(home.root().resolve("data/inbox"));
    if (examples) {
      for (String name : exampleNames()) {
        made.copy(resource(EXAMPLES + "/" + name), home.root().resolve(name));
      }
    }
    return List.copyOf(made.entries);
  }

  private void folder(Path folder) throws IOException {
    entries.add(new Entry(home.root().relativize(folder), Files.notExists(folder)));
    Files.createDirectories(folder);
  }

  private void copy(URL source, Path target) throws IOException {
    boolean missing = Files.notExists(target, LinkOption.NOFOLLOW_LINKS);
    if (missing) {
      Files.createDirectories(target.getParent());
      try (InputStream in = source.openStream()) {
        Files.copy(in, target);
      }
    }
    entries.add(new Entry(home.root().relativize(target), missing));
  }

  private static List<String> exampleNames() throws IOException {
    URL folder = resource(EXAMPLES);
    try {
      if (!(folder.openConnection() instanceof JarURLConnection inJar)) {
        return namesUnder(Path.of(folder.toURI()));
      }
      try (FileSystem jar = FileSystems.newFileSystem(Path.of(inJar.getJarFileURL().toURI()))) {
        return namesUnder(jar.getPath(EXAMPLES));
      }
    } catch (URISyntaxException e) {
      throw new IOException("cannot find the examples in " + folder, e);
    }
  }

  private static List<String> namesUnder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString().replace('\\', '/'))
          .sorted()
          .toList();
    }
  }

  private static URL resource(String name) {
    return Objects.requireNonNull(HomeInitializer.class.getResource(name), name);
  }
}
