package io.sluice.release;

import static io.sluice.release.Terminal.BUILT;
import static io.sluice.release.Terminal.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The library jar, as another Maven project gets it. */
@DisabledOnOs(OS.WINDOWS)
class LibraryIT {
  private static final String NAME = "sluice-" + VERSION;

  @Test
  void aHostRunsALoadWithoutTheOptionalDependencies(@TempDir Path scratch)
      throws IOException, InterruptedException {
    // A repository of its own, in front of the user's, which thus gets no Sluice installed.
    Path repository = scratch.resolve("repository");
    Path artifact = Files.createDirectories(repository.resolve("io/sluice/sluice/" + VERSION));
    Files.copy(BUILT.resolve(NAME + ".jar"), artifact.resolve(NAME + ".jar"));
    Files.copy(Path.of("pom.xml"), artifact.resolve(NAME + ".pom"));
    Terminal terminal = new Terminal(scratch);

    terminal.run(
        """
        cp -R '%1$s/examples/host/.' .
        '%1$s/mvnw' -B -q '-Dmaven.repo.local=%2$s' '-Dmaven.repo.local.tail=%3$s' compile
        """
            .formatted(
                Path.of("").toAbsolutePath(), repository, System.getProperty("sluice.repository")));

    assertThat(terminal.folder().resolve("target/dependency"))
        .isDirectoryContaining("glob:**/camel-sql-*")
        .isDirectoryNotContaining(
            "glob:**/{picocli,progressbar,logback,kafka,camel-kafka,camel-mail,vertx,jte,htmx}*");
    String java = "\"$JAVA_HOME/bin/java\" $JAVA_OPTS -cp 'target/classes:target/dependency/*'";
    assertThat(terminal.run(java + " example.Host").lines())
        .containsExactly("loaded [Anna]", "held [Peter]");
  }

  @Test
  void comesWithItsSourcesAndTheJavadocOfItsApi() throws IOException {
    assertThat(entriesOf("sources")).contains("io/sluice/Sluice.java", "io/sluice/internal/run/Run.java");
    assertThat(entriesOf("javadoc"))
        .contains("io/sluice/Sluice.html", "io/sluice/Sluice.Builder.html")
        .doesNotContain("io/sluice/internal/run/Run.html");
  }

  private static List<String> entriesOf(String classifier) throws IOException {
    try (ZipFile jar = new ZipFile(BUILT.resolve(NAME + "-" + classifier + ".jar").toFile())) {
      return jar.stream().map(ZipEntry::getName).toList();
    }
  }
}
