package io.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real script in a checkout whose Maven and Java only tell how they were called. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path root;

  @BeforeEach
  void makeCheckout() throws IOException {
    write("check out/sluice", Files.readString(Path.of("sluice")));
    for (String script : List.of("src/dist/bin/sluice", "src/dist/bin/record-classes")) {
      write("check out/" + script, Files.readString(Path.of(script)));
    }
    write("check out/src/main/A.java", "a");
    write(
        "check out/mvnw",
        """
        #!/usr/bin/env bash
        echo built | tee -a ../builds
        [[ ! -e src/main/Broken.java ]] || exit 1
        for word; do
          [[ $word != -Dsluice.build.directory=* ]] || mkdir "${word#*=}/app"
        done
        """);
    write("jdk/bin/java", "#!/usr/bin/env bash\nprintf '%s\\n' $$ \"$(pwd -P)\" \"$@\"");
    Files.createSymbolicLink(root.resolve("link"), Path.of("check out/sluice"));
  }

  @Test
  void becomesJavaInTheCallersFolderAndPrintsNothingItself() throws IOException {
    Process launcher = start("", "sql", "select * from t");

    assertThat(output(launcher))
        .startsWith(String.valueOf(launcher.pid()), root.toRealPath().toString())
        .contains("-XX:+UseSerialGC")
        .endsWith("io.sluice.cli.Main", "sql", "select * from t");
  }

  @Test
  void theUsersOptionsComeLastAndReplaceTheCollector() throws IOException {
    assertThat(output(start("-XX:+UseG1GC  -Xmx64m")))
        .containsSequence("-XX:+UseG1GC", "-Xmx64m", "-cp")
        .doesNotContain("-XX:+UseSerialGC");
  }

  @Test
  void aHeapOfTheUsersChoiceIsHalfForNewObjects() throws IOException {
    assertThat(output(start("-Xmx128m")))
        .contains("-XX:NewRatio=1")
        .noneMatch(option -> option.matches("-Xm[sn].*"));
    assertThat(output(start(""))).contains("-Xmn128m").doesNotContain("-XX:NewRatio=1");
  }

  @Test
  void buildsOnceForEachStateOfTheSources() throws IOException {
    write("check out/routes/templates/load.yaml", "a");
    assertThat(buildsAfterRunning()).isEqualTo(1);
    assertThat(buildsAfterRunning()).isEqualTo(1);

    write("check out/src/main/A.java", "b");
    assertThat(buildsAfterRunning()).isEqualTo(2);

    Files.delete(root.resolve("check out/routes/templates/load.yaml"));
    assertThat(buildsAfterRunning()).isEqualTo(3);
  }

  @Test
  void aFailedBuildDoesNotFallBackOnAnOldOne() throws IOException {
    output(start(""));
    write("check out/src/main/Broken.java", "");

    Process launcher = start("");

    assertThat(output(launcher)).isEmpty();
    assertThat(launcher.onExit().join().exitValue()).isEqualTo(2);
  }

  private int buildsAfterRunning() throws IOException {
    output(start(""));
    return Files.readAllLines(root.resolve("builds")).size();
  }

  private Process start(String options, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("./link"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(root.toFile());
    builder.environment().keySet().removeIf(name -> name.contains("JAVA"));
    builder.environment().put("JAVA_HOME", root.resolve("jdk").toString());
    builder.environment().put("JAVA_OPTS", options);
    return builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  private static List<String> output(Process process) throws IOException {
    byte[] bytes = process.getInputStream().readAllBytes();
    return new String(bytes, StandardCharsets.UTF_8).lines().toList();
  }

  private void write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
