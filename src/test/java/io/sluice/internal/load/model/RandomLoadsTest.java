package io.sluice.internal.load.model;

import static io.sluice.internal.load.definition.LoadMode.APPEND;
import static io.sluice.internal.load.definition.LoadMode.REPLACE;
import static io.sluice.internal.load.definition.LoadMode.SNAPSHOT;
import static io.sluice.internal.load.definition.LoadMode.UPSERT;
import static io.sluice.internal.load.model.Shape.Option.HOLD_DUPLICATES;
import static io.sluice.internal.load.model.Shape.Option.KEY;
import static io.sluice.internal.load.model.Shape.Option.TOGETHER;
import static io.sluice.internal.load.model.Shape.Option.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded properties. {@code -Dseeds=N} tries more stories than the build does. */
class RandomLoadsTest extends OnBothDatabases {
  private static final int STEPS = 26;

  private static final List<Shape> MODELLED =
      List.of(
          Shape.of(UPSERT, KEY),
          Shape.of(UPSERT, KEY, VERSION),
          Shape.of(UPSERT, KEY, TOGETHER),
          Shape.of(APPEND),
          Shape.of(APPEND, KEY),
          Shape.of(APPEND, TOGETHER),
          Shape.of(REPLACE, TOGETHER),
          Shape.of(REPLACE, KEY, TOGETHER),
          Shape.of(SNAPSHOT, KEY),
          Shape.of(SNAPSHOT, KEY, TOGETHER));

  @ParameterizedTest
  @MethodSource("io.sluice.internal.load.model.Story#seeds")
  void tablesAndQuarantineAreThoseOfRecordsAppliedOneByOne(long seed) {
    home.set("sluice.chunk.rows", seed % 2 == 0 ? "100" : "2");
    List<LoadModel> models = MODELLED.stream().map(LoadModel::new).toList();
    Story story = new Story(home, MODELLED, seed, false);

    for (int step = 0; step < STEPS; step++) {
      assertThat(story.step(audienceOf(models)))
          .as("%s", story)
          .noneMatch(run -> run.contains("failed"));
      for (int i = 0; i < models.size(); i++) {
        String where = "seed " + seed + ", " + MODELLED.get(i) + "\n" + story;
        assertThat(story.records(i, "payload, status"))
            .as(where)
            .isEqualTo(models.get(i).quarantine());
        assertThat(story.table(i)).as(where).isEqualTo(models.get(i).table());
      }
    }
    assertCountsAddUp(home, story, MODELLED.size());
  }

  @ParameterizedTest
  @MethodSource("io.sluice.internal.load.model.Story#seeds")
  void chunksMakeNoDifferenceWhateverKeysAreCombined(long seed, @TempDir Path folder) {
    Random random = new Random(seed * 7919);
    List<Shape> shapes = Stream.of(LoadMode.values()).map(mode -> anyShape(mode, random)).toList();
    try (TestHome other = new TestHome(folder, store.newDatabase(folder))) {
      Story rowByRow = new Story(home.set("sluice.chunk.rows", "1"), shapes, seed, true);
      Story atOnce = new Story(other, shapes, seed, true);

      for (int step = 0; step < STEPS; step++) {
        List<String> runs = rowByRow.step(new Story.Audience() {});
        List<String> otherRuns = atOnce.step(new Story.Audience() {});
        for (int i = 0; i < shapes.size(); i++) {
          assertThat(outcome(atOnce, i, otherRuns))
              .as("seed %d, %s%n%s", seed, shapes.get(i), atOnce)
              .isEqualTo(outcome(rowByRow, i, runs));
        }
        assertThat(runs).as("%s%n%s", shapes, atOnce).noneMatch(run -> run.contains("failed"));
      }
      assertCountsAddUp(other, atOnce, shapes.size());
    }
  }

  private static List<List<String>> outcome(Story story, int process, List<String> runs) {
    return List.of(
        story.table(process),
        story.records(process, "payload, row_key, status"),
        runs.stream().filter(run -> run.startsWith(Story.nameOf(process) + " file")).toList());
  }

  private static Shape anyShape(LoadMode mode, Random random) {
    Set<Shape.Option> options = new HashSet<>();
    Stream.of(Shape.Option.values()).filter(any -> random.nextInt(5) < 2).forEach(options::add);
    if (mode == UPSERT || options.contains(VERSION) || options.contains(HOLD_DUPLICATES)) {
      options.add(KEY);
    }
    if (mode == REPLACE) {
      options.add(TOGETHER);
    }
    return new Shape(mode, options);
  }

  private static void assertCountsAddUp(TestHome home, Story story, int processes) {
    assertThat(
            home.rows(
                "select id from sluice_runs where selected <> inserted + updated + skipped + held or skipped < 0"))
        .isEmpty();
    for (int i = 0; i < processes; i++) {
      assertThat(
              home.value(
                  "select sum(inserted - removed) from sluice_runs where process = '"
                      + Story.nameOf(i)
                      + "'"))
          .isEqualTo(String.valueOf(story.table(i).size() - story.addedFromOutside(i)));
    }
  }

  private static Story.Audience audienceOf(List<LoadModel> models) {
    return new Story.Audience() {
      @Override
      public void delivered(int process, List<Line> lines) {
        models.get(process).deliver(lines);
      }

      @Override
      public void referenceIs(Set<String> names) {
        models.forEach(model -> model.referenceIs(names));
      }

      @Override
      public void fixed(int process, int record, String name, boolean overwrite) {
        models.get(process).fix(record, name, overwrite);
      }

      @Override
      public void retried(int process, int record, boolean overwrite, boolean accepted) {
        assertThat(accepted).isEqualTo(models.get(process).remembers(record));
        if (accepted) {
          models.get(process).retry(record, overwrite);
        }
      }

      @Override
      public void written(int process, Line line, boolean deletes) {
        models.get(process).write(line, deletes);
      }

      @Override
      public void rechecked(int process) {
        models.get(process).recheck();
      }

      @Override
      public void discarded(int process, int record) {
        models.get(process).discard(record);
      }
    };
  }
}
