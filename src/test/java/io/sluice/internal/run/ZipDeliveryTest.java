package io.sluice.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.internal.draft.Draft;
import io.sluice.internal.draft.proposal.DraftSamples;
import io.sluice.internal.draft.proposal.SampleFile;
import io.sluice.internal.format.Limits;
import io.sluice.internal.operate.check.FileCheck;
import io.sluice.internal.operate.status.StatusReader;
import io.sluice.internal.process.value.Glob;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.engine.GivenFile;
import io.sluice.internal.run.engine.RequestResult;
import io.sluice.internal.run.inbox.OutsideFiles;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.testing.TestHome;
import io.sluice.testing.TestZip;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Test;

class ZipDeliveryTest extends OnH2 {
  private static final byte[] SHOP =
      new TestZip()
          .with("export/a_orders.csv", "id,customer", "1,7")
          .with("export/z_customers.csv", "id", "7")
          .with("readme.txt", "Hello")
          .bytes();

  private void addShop() {
    home.load("z_customers", "key: [id]\ncolumns: {id: integer}")
        .load(
            "a_orders",
            """
            key: [id]
            columns: {id: integer, customer: integer}
            rules: {NO_CUSTOMER: {lookup: z_customers, match: {customer: id}}}
            """);
  }

  private List<String> sources() {
    return home.rows("select source from sluice_runs where cause = 'file' order by id");
  }

  private List<String> strays() throws IOException {
    return StatusReader.read(home.settings(), home.database(), definitions()).strayFiles().stream()
        .map(it -> it.name() + ": " + it.reason())
        .toList();
  }

  @Test
  void membersLoadInTheOrderOfDependenciesAndNoneIsDroppedSilently() throws IOException {
    addShop();
    home.deliver("shop.zip", SHOP).deliver("photos.zip", new TestZip().with("a.jpg", "x").bytes());

    assertThat(home.runOnce())
        .containsExactly(
            "z_customers file: 1 selected, 1 inserted", "a_orders file: 1 selected, 1 inserted");
    assertThat(home.files("archive"))
        .containsExactly("a_orders.csv", "shop.zip", "z_customers.csv");
    assertThat(home.files("inbox")).containsExactly("photos.zip", "shop.zip_readme.txt.unclaimed");
    assertThat(strays())
        .containsExactly(
            "photos.zip: no process's file.match fits it or any file in it",
            "shop.zip_readme.txt.unclaimed: it came in a ZIP archive, and no single process's file.match fitted it");
  }

  @Test
  void membersKeepThePlaceOfTheirArchiveAndEqualNamesAllLoad() throws IOException {
    home.load("journal", JOURNAL)
        .process("north", "kind: load\nfile: north/*.csv\n" + JOURNAL)
        .process("bank", "kind: load\nfile: {match: bank*.zip, ready: marker}\n" + JOURNAL)
        .deliver("journal0.csv", "id", "0")
        .deliver(
            "journal.zip",
            new TestZip()
                .with("2/journal.csv", "id", "2")
                .with("1/journal.csv", "id", "1")
                .with("x/north/journal.csv", "id", "7")
                .bytes())
        .deliver("journal.csv", "id", "3")
        .deliver("bank1.zip", new TestZip().with("any.csv", "id", "8").bytes())
        .deliver("bank1.zip.ok")
        .deliver("bank2.zip", new TestZip().with("any.csv", "id", "9").bytes());
    Files.createDirectories(inInbox("north"));
    home.deliver("north/day.zip", new TestZip().with("day/journal.csv", "id", "6").bytes());

    home.runOnce();

    assertThat(home.rows("select id from journal")).containsExactly("0", "1", "2", "3");
    assertThat(home.rows("select id from north")).containsExactly("7", "6");
    assertThat(home.rows("select id from bank")).containsExactly("8");
    assertThat(home.files("inbox")).containsExactly("bank2.zip", "north");
  }

  @Test
  void aDamagedArchiveLoadsNothingAndComesBackIfItsSenderHadOnlyStalled() throws IOException {
    byte[] whole =
        new TestZip().with("journal1.csv", "id", "1").with("journal2.csv", "id", "2").bytes();
    home.load("a", JOURNAL)
        .load("z", JOURNAL)
        .load("journal", JOURNAL)
        .deliver("journal-day.zip", Arrays.copyOf(whole, 100));
    // Through this name the sender goes on writing, as it would through its open file.
    Path open =
        Files.createLink(home.root().resolve("open"), home.inbox().resolve("journal-day.zip"));
    home.start();

    assertThat(home.awaitRuns(1))
        .containsExactly(
            "journal file: rejected, the file is no ZIP archive, or is damaged or cut off");
    assertThat(home.read("data/rejected/journal-day.zip.error.txt"))
        .startsWith("journal-day.zip was rejected and loaded nothing.");
    assertThat(sources()).containsExactly("journal-day.zip");

    home.stop();
    Files.write(open, Arrays.copyOfRange(whole, 100, whole.length), StandardOpenOption.APPEND);
    home.runOnce();
    assertThat(home.rows("select id from journal")).containsExactly("1", "2");
  }

  /** The states are those that a kill leaves: unpacking, sealed, archive moved, stamp deleted. */
  @Test
  void aCrashAtAnyStepLoadsEachMemberOnce() throws IOException {
    home.load("journal", JOURNAL);
    for (int step = 0; step < 4; step++) {
      String name = step + ".zip";
      home.deliver(name, new TestZip().with("journal.csv", "id", "" + step).bytes());
      Path folder =
          inInbox(
              ".unpacked-170000000000000000%d-zip.%s"
                  .formatted(step, step == 0 ? "part" : "sealed"));
      Path place = Files.createDirectories(folder.resolve("0000000-journal"));
      Files.writeString(place.resolve("journal.csv"), "id\n" + step + "\n");
      if (step < 3) {
        Files.writeString(
            folder.resolve("stamp"), DataFile.at(inInbox(name)).orElseThrow().looseStamp());
      }
      if (step > 1) {
        Files.delete(inInbox(name));
      }
    }

    home.runOnce();

    assertThat(home.rows("select id from journal order by id")).containsExactly("0", "1", "2", "3");
    assertThat(home.files("inbox")).isEmpty();
  }

  @Test
  void twoNodesLoadEachMemberOnceAndInOrder() {
    home.load("journal", JOURNAL);
    try (TestHome other = new TestHome(home.root(), home.address())) {
      home.start();
      other.start();
      for (int n = 10; n < 30; n += 2) {
        home.deliver(
            n + ".zip",
            new TestZip()
                .with("journal1.csv", "id", "" + n)
                .with("journal2.csv", "id", "" + (n + 1))
                .bytes());
      }
      Waiting.until(() -> home.files("inbox").isEmpty());
    }

    assertThat(home.rows("select id from journal"))
        .isEqualTo(IntStream.range(10, 30).mapToObj(String::valueOf).toList());
  }

  @Test
  void aGivenArchiveIsCheckedAndLoadsOnceIfItsCommandIsRepeated() throws Exception {
    addShop();
    home.load("journal", JOURNAL);
    byte[] more =
        new TestZip()
            .with("shop.zip", SHOP)
            .with("z_customers2.csv", "id", "x")
            .with("1/journal.csv", "id", "1")
            .with("2/journal.csv", "id", "1")
            .bytes();
    Path archive = Files.write(home.root().resolve("all.zip"), more);
    List<String> said = new ArrayList<>();

    new FileCheck(PreparedProcesses.check(home.settings(), home.database(), Sluice.kinds()))
        .runMembers(
            archive,
            null,
            said::add,
            all -> all.forEach(9, it -> said.add(it.run().source() + ": " + it.run().counts())));
    assertThat(said)
        .contains(
            "No process takes readme.txt in all.zip: no process's file.match fits it.",
            "a_orders.csv: 1 selected, 1 inserted")
        .hasSize(6);

    home.start(builder -> builder.pace(Engine.Pace.ON_REQUEST));
    assertThatThrownBy(
            () ->
                load(
                    archive,
                    results -> {
                      throw new IllegalStateException("killed");
                    }))
        .hasMessage("killed");
    assertThat(load(archive, List::size)).isEqualTo(5);

    assertThat(sources()).hasSize(5);
    assertThat(home.rows("select id from journal")).containsExactly("1", "1");
    assertThat(home.rows("select id from a_orders")).containsExactly("1");
  }

  private int load(Path archive, Function<List<RequestResult>, Integer> report) throws Exception {
    try (OutsideFiles outside = new OutsideFiles(definitions(), Limits.DEFAULT)) {
      List<GivenFile> files =
          outside.unpack(archive, null).taken().stream().map(GivenFile::of).toList();
      return home.sluice().serve(requests -> requests.load(files, report));
    }
  }

  @Test
  void aDraftIsForOneKindOfMemberAndNamesTheOthers() throws IOException {
    Path archive = Files.write(home.root().resolve("shop.zip"), SHOP);
    var customers = new SampleFile(archive, UTF_8, Limits.DEFAULT, new Glob("z*"));

    assertThat(Draft.of(archive, Limits.DEFAULT, List.of()))
        .contains("match: \"a_orders*.csv\"", "readme.txt", "z_customers.csv");
    assertThat(DraftSamples.of(List.of(customers), home.root()).files())
        .map(SampleFile::name)
        .containsExactly("z_customers.csv");
  }

  @Test
  void anEndpointKnowsAnArchiveWithoutItsName() throws IOException {
    addShop();
    home.start();
    try (ProducerTemplate template = home.context().createProducerTemplate()) {
      template.sendBody("sluice:load:a_orders", SHOP);
      template.sendBodyAndHeader(
          "sluice:load:z_customers",
          new TestZip().with("any.csv", "id", "8").bytes(),
          Exchange.FILE_NAME,
          "b.zip");
      assertThatThrownBy(() -> template.sendBody("sluice:load:a_orders", Arrays.copyOf(SHOP, 90)))
          .hasStackTraceContaining("a_orders has rejected the delivery: the file is no ZIP");
    }

    assertThat(sources()).containsExactly("z_customers.csv", "a_orders.csv", "any.csv");
    assertThat(strays()).singleElement().asString().contains("readme.txt.unclaimed");
  }
}
