package io.sluice.internal.packaging;

import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.intake.MessageFilePass;
import io.sluice.internal.packaging.intake.MessageFiles;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The run of a package process for one file. It only records the messages, and the packaging job
 * delivers them in runs of its own.
 *
 * @param job null in a dry run
 */
record PackageFileRun(MessageFiles files, Run run, @Nullable PackagingJob job) implements RunPlan {

  @Override
  public List<Supplier<Optional<Pass<?, ?>>>> stage() {
    if (run.awaitsFile()) {
      files.stage(run);
    }
    return List.of(() -> run.delivery().map(it -> new MessageFilePass(files, run, it, job)));
  }
}
