package io.sluice.internal.packaging.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.ConfiguredHome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackageDefinitionReaderTest {
  @Test
  void namesEveryMistake(@TempDir Path folder) {
    ConfiguredHome home =
        new ConfiguredHome(folder)
            .file(
                "a.yaml",
                """
                kind: package
                interfaces: {order: {form: x}, a/b: {from: "kafak:x"}}
                id: order.id
                packaging: {messages: 0, partitions: 33}
                collect: {require: [ordre]}
                to: "sluice:message:a/order"
                """)
            .file(
                "b.yaml",
                "kind: package\ninterfaces: {}\ncollect: {}\npackaging: {partitions: topic}\nto: booked");

    assertThat(String.join("\n", home.problems()))
        .contains(
            "\"form\"",
            "\"a/b\" is not a name",
            "no Camel component called \"kafak\"",
            "such as /order/id",
            "from 1 to 50000",
            "from 1 to 32, or \"topic\"",
            "no interface reads a Kafka topic",
            "\"ordre\"",
            "cannot deliver to itself",
            "interfaces needs at least one",
            "collect needs",
            "not a Camel URI");
    assertThat(home.problems()).hasSize(12);
  }
}
