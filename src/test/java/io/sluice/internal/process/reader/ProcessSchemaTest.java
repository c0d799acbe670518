package io.sluice.internal.process.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.sluice.Sluice;
import io.sluice.internal.run.kind.Kind;
import io.sluice.testing.ConfiguredHome;
import io.sluice.testing.Shared;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class ProcessSchemaTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path root;

  @Test
  void checkedInSchemaIsTheGeneratedOne() throws IOException {
    String generated = ProcessSchema.of(Sluice.kinds().stream().map(Kind::reader).toList());
    Path fresh = Files.createDirectories(Path.of("target")).resolve("process.schema.json");
    Files.writeString(fresh, generated);

    assertThat(Path.of("config/process.schema.json"))
        .as("The schema is out of date. Run: cp target/process.schema.json config/")
        .hasSameTextualContentAs(fresh);
  }

  @Test
  void schemaAndReaderAcceptTheSharedProcesses() throws IOException {
    assertBothAccept(Shared.path("data/openflights/processes"));
  }

  @Test
  void schemaAndReaderAcceptTheYardstick() throws IOException {
    assertBothAccept(Path.of("bench/yardstick/processes"));
  }

  @Test
  void schemaAcceptsTheBenchmarks() throws IOException {
    assertThat(yamlFiles(Path.of("bench")))
        .isNotEmpty()
        .allSatisfy(
            file -> assertThat(faults(Files.readString(file))).as(file.toString()).isEmpty());
  }

  private void assertBothAccept(Path folder) throws IOException {
    ConfiguredHome home = new ConfiguredHome(root);
    for (Path file : yamlFiles(folder)) {
      assertThat(faults(Files.readString(file))).as(file.toString()).isEmpty();
      home.file(file.getFileName().toString(), Files.readString(file));
    }
    assertThat(home.read().all()).hasSameSizeAs(yamlFiles(folder)).isNotEmpty();
  }

  @Test
  void schemaAndReaderAcceptTheExamples() throws IOException {
    for (Path file : yamlFiles(Path.of("config"))) {
      assertThat(faults(Files.readString(file))).as(file.toString()).isEmpty();
    }

    assertThat(new ConfiguredHome(Path.of("")).problems()).isEmpty();
  }

  @Test
  void placeholdersStandForAnyValueButMisspellingsDoNot() throws IOException {
    String start = "kind: load\nfile: a.csv\ncolumns: {id: {type: '{{t}}', length: '{{n}}'}}\n";

    assertThat(faults(start + "lineage: '{{x}}'\nmode: '{{m}}'\nmaxHeld: '{{h}}'")).isEmpty();
    assertThat(faults(start + "linage: true")).singleElement().asString().contains("linage");
    assertThat(faults(start + "mode: merge")).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{file: a.csv, columns: {id: text}}",
        "{kind: load, columns: {id: text}}",
        "{kind: load, file: a, query: b, columns: {id: text}}",
        "{kind: load, file: a, columns: {}}",
        "{kind: load, file: a, columns: {id: varchar}}",
        "{kind: load, file: a, columns: {id: {type: text, length: 0}}}",
        "{kind: load, file: a, columns: {id: text}, maxHeld: many}",
        "{kind: load, file: a, columns: {id: text}, rules: {A: {check: x, lookup: t}}}",
        "{kind: load, file: a, columns: {id: text}, rules: {A: {lookup: t}}}",
        "{kind: package, interfaces: {a: {}}, to: 'mock:a', id: id}",
        "{kind: package, interfaces: {a: {}}, to: 'mock:a', collect: {}}",
        "{kind: package, interfaces: {a: {}}, to: 'mock:a', packaging: {messages: 50001}}",
        "{kind: bapi, function: F, events: {from: t, key: id}, fields: {A: a}, deliver: {}}",
        "{kind: bapi, function: F, events: {from: t, key: id}, fields: {A: {}}, deliver: {flat: {}}}",
        "{kind: sync, domino: {url: 'http://localhost', scope: s, user: u, password: p}, form: F, columns: {a: {type: text, header: A}}}"
      })
  void schemaAndReaderBothRefuse(String process) throws IOException {
    assertThat(faults(process)).isNotEmpty();
    assertThat(new ConfiguredHome(root).file("p.yaml", process).problems()).isNotEmpty();
  }

  /** The reader lists its keys where it meets one that is like none of them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
        load    | zzzzzz: 1
        file    | file: {zzzzzz: 1}
        trailer | file: {trailer: {zzzzzz: 1}}
        query   | query: {zzzzzz: 1}
        since   | query: {since: {zzzzzz: 1}}
        column  | columns: {a: {zzzzzz: 1}}
        lookup  | rules: {A: {lookup: t, zzzzzz: 1}}
        valid   | rules: {A: {lookup: t, valid: {zzzzzz: 1}}}
        parent  | rules: {A: {parent: p, zzzzzz: 1}}
        check   | rules: {A: {check: x, zzzzzz: 1}}
        """)
  void schemaAndReaderKnowTheSameKeys(String definition, String probe) throws IOException {
    assertSameKeys(definition, "kind: load\n" + probe);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          events    | events: {zzzzzz: 1}
          eventFile | events: {file: {zzzzzz: 1}}
          sequence  | sequence: {zzzzzz: 1}
          field     | fields: {A: {zzzzzz: 1}}
          bapiTable | tables: {T: {zzzzzz: 1}}
          deliver   | deliver: {zzzzzz: 1}
          soap      | deliver: {soap: {zzzzzz: 1}}
          jco       | deliver: {jco: {zzzzzz: 1}}
          confirm   | confirm: {zzzzzz: 1}
          bapi      | file: a, events: {}, zzzzzz: 1
          """)
  void schemaAndReaderKnowTheSameKeysOfABapi(String definition, String probe) throws IOException {
    assertSameKeys(definition, "{kind: bapi, " + probe + "}");
  }

  @Test
  void schemaAndReaderKnowTheSameKeysOfARoute() throws IOException {
    assertSameKeys("route", "{kind: route, zzzzzz: 1}");
  }

  private void assertSameKeys(String definition, String process) throws IOException {
    List<String> keys = new ArrayList<>();
    schema()
        .at("/definitions/" + definition + "/properties")
        .fieldNames()
        .forEachRemaining(keys::add);
    String listed = String.join(", ", keys.stream().sorted().toList());

    assertThat(new ConfiguredHome(root).file("p.yaml", process).problems())
        .filteredOn(problem -> problem.contains("zzzzzz"))
        .singleElement()
        .asString()
        .endsWith("Use one of: " + listed + ".");
  }

  private static List<String> faults(String yaml) throws IOException {
    JsonNode process =
        JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(schema());
    return schema.validate(process).stream().map(Object::toString).toList();
  }

  private static JsonNode schema() throws IOException {
    try (InputStream packaged =
        ProcessSchemaTest.class.getResourceAsStream("/io/sluice/process.schema.json")) {
      return JSON.readTree(packaged);
    }
  }

  private static List<Path> yamlFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().matches(".*processes.*\\.ya?ml")).toList();
    }
  }
}
