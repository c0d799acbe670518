package io.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.sluice";
  private static final List<String> KINDS = List.of("load", "guard", "bapi", "packaging", "sync");
  private static final List<String> ORDER =
      Stream.of(
              List.of("store", "format", "process", "quarantine", "rule", "run"),
              KINDS,
              List.of("component", "operate", "watch", "console", "standin", "cli"))
          .flatMap(List::stream)
          .toList();
  private static final JavaClasses SOURCES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(ROOT);

  @Test
  void everyPackageHasItsPlaceInTheOrder() {
    classes()
        .that()
        .resideOutsideOfPackage(ROOT)
        .should()
        .resideInAnyPackage(packages(ORDER))
        .check(SOURCES);
  }

  @Test
  void packagesUseOnlyEarlierOnes() {
    for (int i = 0; i < ORDER.size() - 1; i++) {
      forbid(packages(ORDER.subList(i, i + 1)), packages(ORDER.subList(i + 1, ORDER.size())));
    }
  }

  @Test
  void noKindUsesAnother() {
    for (String kind : KINDS) {
      List<String> others = KINDS.stream().filter(other -> !other.equals(kind)).toList();
      forbid(packages(List.of(kind)), packages(others));
    }
  }

  @Test
  void onlyTheCommandLineUsesTheWiring() {
    forbid(allBut("cli"), ROOT);
  }

  @Test
  void theWiringNeedsNeitherTheCommandLineNorTheStandIns() {
    forbid(new String[] {ROOT}, packages(List.of("cli", "standin")));
  }

  @Test
  void readingADefinitionNeedsNoCamel() {
    forbid(packages(List.of("store", "format", "process")), "org.apache.camel..");
  }

  @Test
  void optionalLibrariesStayInTheCommandLine() {
    String[] optional = {"picocli..", "me.tongfei.progressbar..", "ch.qos.logback.."};
    forbid(allBut("cli"), optional);
    forbid(new String[] {ROOT}, optional);
  }

  @Test
  void componentsForAHomesRoutesAreNotNeededByAHost() {
    String[] optional =
        Stream.of("file.remote", "http", "jdbc", "log", "scheduler", "seda", "timer")
            .map(name -> "org.apache.camel.component." + name + "..")
            .toArray(String[]::new);
    forbid(new String[] {ROOT + ".."}, optional);
  }

  private static void forbid(String[] users, String... used) {
    noClasses()
        .that()
        .resideInAnyPackage(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .allowEmptyShould(true)
        .check(SOURCES);
  }

  private static String[] allBut(String name) {
    return packages(ORDER.stream().filter(other -> !other.equals(name)).toList());
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> ROOT + ".." + name + "..").toArray(String[]::new);
  }
}
