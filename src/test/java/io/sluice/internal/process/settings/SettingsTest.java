package io.sluice.internal.process.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.sluice.internal.format.Limits;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.process.ConfigurationException;
import io.sluice.testing.ConfiguredHome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir Path root;
  private ConfiguredHome home;

  @BeforeEach
  void makeHome() {
    home = new ConfiguredHome(root);
  }

  @Test
  void aHomeWithoutAFileHasTheDefaultsAndStaysEmpty() {
    Settings settings = home.readSettings();

    assertThat(settings.database()).isEmpty();
    assertThat(settings.databases()).isEmpty();
    assertThat(settings.inbox()).isEqualTo(root.resolve("data/inbox"));
    assertThat(settings.quiet()).hasSeconds(2);
    assertThat(settings.patience()).hasSeconds(10);
    assertThat(settings.resolverEvery()).hasMinutes(5);
    assertThat(settings.workers()).isEmpty();
    assertThat(settings.chunkRows()).isEqualTo(10_000);
    assertThat(settings.limits()).isEqualTo(Limits.DEFAULT);
    assertThat(placeholder(settings, "sluice.home")).contains(root.toString());
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void anEmptySettingHasItsDefault() {
    Settings settings =
        new ConfiguredHome(root)
            .settings("sluice.packaging.enabled=\nsluice.limits.body= \nsluice.console.token=\\ ")
            .readSettings();

    assertThat(settings.get(SettingKeys.PACKAGING_ENABLED)).isTrue();
    assertThat(settings.get(SettingKeys.BODY_LIMIT)).isEqualTo(32 << 20);
    assertThat(settings.get(SettingKeys.CONSOLE_TOKEN)).isEmpty();
  }

  @Test
  void readsAFileAsWindowsSavesIt() {
    home.settings(
        "\uFEFFsluice.inbox.path = Eingänge \r\n# a comment \\\r\nsluice.inbox.quiet=\\\r\n  500ms\r\n"
            + "sluice.limits.record=1MB\r\nsluice.workers: 3\r\n");

    Settings settings = home.readSettings();

    assertThat(settings.inbox()).isEqualTo(root.resolve("Eingänge"));
    assertThat(settings.quiet()).hasMillis(500);
    assertThat(settings.limits().recordBytes()).isEqualTo(1024 * 1024);
    assertThat(settings.workers()).hasValue(3);
  }

  @Test
  void theEnvironmentBeatsTheFileAndSystemPropertiesBeatBoth() {
    home.settings("sluice.inbox.quiet=1s\nsluice.inbox.patience=1s\nsluice.resolver.every=1s");
    Properties system = new Properties();
    system.setProperty("sluice.inbox.quiet", "3s");

    Settings settings =
        Settings.read(
            new Home(root),
            Map.of("SLUICE_INBOX_QUIET", "2s", "SLUICE_INBOX_PATIENCE", "2s"),
            system);

    assertThat(settings.quiet()).hasSeconds(3);
    assertThat(settings.patience()).hasSeconds(2);
    assertThat(settings.resolverEvery()).hasSeconds(1);
    assertThat(settings.camel())
        .containsEntry("sluice.inbox.quiet", "3s")
        .containsEntry("sluice.home", root.toString());
  }

  @Test
  void theShellsOwnVariablesOverrideNothing() {
    home.settings("lang=de").variable("LANG", "C.UTF-8");

    assertThat(placeholder(home.readSettings(), "lang")).contains("de");
  }

  @Test
  void databasesComeFromTheFileAndTheEnvironment() {
    home.settings(
        """
        host=db
        sluice.database.url=jdbc:postgresql://{{host}}/{{name:shop}}
        sluice.databases.old-erp.url=jdbc:h2:mem:old
        """);
    home.variable("SLUICE_DATABASE_PASSWORD", "a{{b ")
        .variable("SLUICE_DATABASES_OLD_ERP_USER", "me")
        .variable("SLUICE_DATABASES_CRM_URL", "jdbc:h2:mem:crm");

    Settings settings = home.readSettings();

    assertThat(settings.database())
        .contains(new DatabaseAddress("jdbc:postgresql://db/shop", null, "a{{b "));
    assertThat(settings.databases())
        .containsExactly(
            entry("crm", new DatabaseAddress("jdbc:h2:mem:crm", null, null)),
            entry("old-erp", new DatabaseAddress("jdbc:h2:mem:old", "me", null)));
  }

  @Test
  void reportsEveryMistakeWithItsPlace() {
    home.settings(
            """
        sluice.inbox.quite=1s
        sluice.resolver.every=5
        sluice.chunk.rows=50001
        sluice.database.url=postgres://me:secret@db
        sluice.databases.erp.pasword=x
        sluice.limits.record=9999999999GB
        sluice.home=/elsewhere
        anything.else=is a placeholder
        """)
        .variable("SLUICE_WORKERS", "many");

    assertThatThrownBy(home::readSettings)
        .isInstanceOf(ConfigurationException.class)
        .hasMessage(
            """
        config/application.properties:1:1: unknown setting "sluice.inbox.quite". Did you mean "sluice.inbox.quiet"?
        config/application.properties:2:1: sluice.resolver.every: "5" is not a duration such as 500ms, 2s, 5m, 1h or 90d
        config/application.properties:3:1: sluice.chunk.rows: "50001" is not a whole number from 1 to 50000
        config/application.properties:4:1: sluice.database.url: this is not a JDBC URL such as jdbc:postgresql://localhost:5432/sluice
        config/application.properties:5:1: unknown setting "sluice.databases.erp.pasword". Did you mean "sluice.databases.erp.password"?
        config/application.properties:6:1: sluice.limits.record: "9999999999GB" is not a size from 1B to 1GB
        config/application.properties:7:1: sluice.home cannot be set here. Use --home or SLUICE_HOME.
        environment variable SLUICE_WORKERS: sluice.workers: "many" is not a whole number from 1 to 20
        """
                .strip());
  }

  @Test
  void aUsersPropertyIsResolvedOnlyWhenItIsUsed() {
    Settings settings = home.settings("domino.password={{env:NOTES}}").readSettings();

    assertThatThrownBy(() -> placeholder(settings, "domino.password"))
        .hasMessage(
            "p.yaml:1:1: the placeholder {{env:NOTES}} has no value."
                + " The environment variable NOTES is not set.");
  }

  private static Optional<String> placeholder(Settings settings, String name) {
    Problems problems = new Problems();
    Located written = new Located("{{" + name + "}}", new Place("p.yaml", 1, 1));
    Optional<String> value = settings.placeholders(null).resolve(written, problems);
    problems.throwIfAny();
    return value;
  }

  @Test
  void refusesAFileThatIsNotUtf8() throws IOException {
    home.settings("");
    Files.writeString(new Home(root).settingsFile(), "a=b\ncity=Köln", StandardCharsets.ISO_8859_1);

    assertThatThrownBy(home::readSettings)
        .hasMessage(
            "config/application.properties:2:7: this is not UTF-8. Save the file as UTF-8.");
  }
}
