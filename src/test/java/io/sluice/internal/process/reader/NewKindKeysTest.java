package io.sluice.internal.process.reader;

import static io.sluice.internal.process.key.ValueType.DURATION;
import static io.sluice.internal.process.key.ValueType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.problem.Problems;
import io.sluice.testing.ConfiguredHome;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kind that only declares its keys gets defaults, messages and a schema for them. */
class NewKindKeysTest {
  private static final Key<Optional<String>> URL =
      Key.of("url", STRING, "Where the sensor is.").required();
  private static final Key<Integer> RETRIES =
      Key.withDefault("retries", ValueType.number(0, 9), "3", "How often to ask again.");
  private static final Key<Optional<Section>> SENSOR =
      Key.of(
              "sensor",
              Section.of(KeySet.of(URL, RETRIES).shortFor(URL).named("sensor")),
              "The sensor.")
          .required();
  private static final Key<Duration> EVERY =
      Key.withDefault("every", DURATION, "5m", "How often to read.");

  private record Probe(ProcessBasics basics, String url, int retries, Duration every)
      implements ProcessDefinition {}

  private record ProbeReader(String kind, KeySet keys) implements DefinitionReader {
    @Override
    public Optional<ProcessDefinition> read(
        ProcessBasics basics, Section section, ProcessScope scope) {
      Duration every = section.get(EVERY);
      return section
          .get(SENSOR)
          .map(sensor -> new Probe(basics, sensor.get(URL).orElse(""), sensor.get(RETRIES), every));
    }
  }

  private static final ProbeReader READER = new ProbeReader("probe", KeySet.of(SENSOR, EVERY));

  @TempDir Path root;
  private final Problems problems = new Problems();

  @Test
  void absentKeysHaveTheirDefaultsAndABareValueIsTheMainKey() {
    Probe probe = (Probe) read(READER, "sensor: mock:roof").find("p").orElseThrow();

    assertThat(problems.toString()).isEmpty();
    assertThat(probe).isEqualTo(new Probe(probe.basics(), "mock:roof", 3, Duration.ofMinutes(5)));
  }

  @Test
  void allMistakesAreReportedWithTheirPlaces() {
    read(READER, "sensor: {retries: 10}\nevry: 1m\nzzzzzz: 1");

    assertThat(problems.toString().replace("config/processes/", ""))
        .isEqualTo(
            """
            p.yaml:2:9: sensor needs "url"
            p.yaml:2:19: retries: "10" is not a whole number from 0 to 9
            p.yaml:3:1: unknown key "evry". Did you mean "every"?
            p.yaml:4:1: unknown key "zzzzzz". Use one of: after, enabled, every, formerly, kind, parameters, schedule, sensor, timezone.""");
  }

  @Test
  void aRequiredKeyThatIsMisspeltIsNotAlsoReportedAsMissing() {
    read(READER, "sensr: mock:roof");

    assertThat(problems.toString())
        .isEqualTo("config/processes/p.yaml:2:1: unknown key \"sensr\". Did you mean \"sensor\"?");
  }

  @Test
  void aKeyThatIsNotDeclaredCannotBeRead() {
    assertThatIllegalStateException()
        .isThrownBy(() -> read(new ProbeReader("probe", KeySet.of(SENSOR)), "sensor: mock:roof"))
        .withMessageStartingWith("\"every\" is not declared");
  }

  @Test
  void aKeyCannotBeReadAsAnotherTypeThanItIsDeclaredWith() {
    KeySet keys = KeySet.of(SENSOR, Key.flag("every", "Not a duration."));

    assertThatIllegalStateException()
        .isThrownBy(() -> read(new ProbeReader("probe", keys), "sensor: mock:roof"))
        .withMessageStartingWith("\"every\" is not declared");
  }

  @Test
  void aDefaultMustBeOfTheType() {
    assertThatThrownBy(() -> Key.withDefault("every", DURATION, "soon", "How often."))
        .hasMessageContaining("every: \"soon\" is not a duration");
  }

  @Test
  void theKeysReachTheSchema() throws IOException {
    JsonNode schema = new ObjectMapper().readTree(ProcessSchema.of(List.of(READER)));

    assertThat(schema.at("/properties/kind/anyOf/0/enum/0").asText()).isEqualTo("probe");
    assertThat(schema.at("/allOf/0/then/$ref").asText()).isEqualTo("#/definitions/probe");
    assertThat(schema.at("/definitions/probe/required/0").asText()).isEqualTo("sensor");
    assertThat(schema.at("/definitions/probe/properties/every/default").asText()).isEqualTo("5m");
    JsonNode retries = schema.at("/definitions/sensor/properties/retries");
    assertThat(retries.path("description").asText()).isEqualTo("How often to ask again.");
    assertThat(retries.path("default").intValue()).isEqualTo(3);
    assertThat(retries.at("/anyOf/0/maximum").intValue()).isEqualTo(9);
  }

  @Test
  void aKindNamedLikeASectionDoesNotReplaceItsDefinition() throws IOException {
    JsonNode schema =
        new ObjectMapper()
            .readTree(ProcessSchema.of(List.of(new ProbeReader("sensor", READER.keys()))));

    assertThat(schema.at("/allOf/0/then/$ref").asText()).isEqualTo("#/definitions/sensor2");
    assertThat(schema.at("/definitions/sensor/required/0").asText()).isEqualTo("url");
  }

  private Processes read(DefinitionReader reader, String keys) {
    ConfiguredHome home = new ConfiguredHome(root).file("p.yaml", "kind: probe\n" + keys);
    return HomeReader.read(home.readSettings(), List.of(reader), problems);
  }
}
