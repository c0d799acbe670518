package io.sluice.internal.run.engine;

import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a given file or of a trigger.
 *
 * @param run null if it got no run
 * @param stillHeld how many records of the file are held at the end of the request
 */
public record RequestResult(
    String process,
    @Nullable Path file,
    RunStatus status,
    @Nullable String message,
    @Nullable RunReport run,
    long stillHeld) {

  public static RequestResult of(RunReport run, @Nullable Path file) {
    // A failed run keeps what it has committed, and its delivery is not counted again.
    long held = run.status() == RunStatus.FAILED ? run.counts().held() : 0;
    return new RequestResult(run.process(), file, run.status(), run.message(), run, held);
  }

  static RequestResult failed(String process, @Nullable Path file, String reason) {
    return new RequestResult(process, file, RunStatus.FAILED, reason, null, 0);
  }

  /** The one result that stands for an archive: the first bad one, or else the process's last. */
  public static RequestResult decisive(List<RequestResult> members, String process) {
    return members.stream()
        .filter(it -> it.status == RunStatus.FAILED || it.status == RunStatus.REJECTED)
        .findFirst()
        .or(() -> members.stream().filter(it -> it.process.equals(process)).reduce((a, b) -> b))
        .orElse(members.get(0));
  }

  RequestResult with(RunStatus other, String reason) {
    return new RequestResult(process, file, other, reason, run, stillHeld);
  }

  RequestResult holding(long records) {
    return new RequestResult(process, file, status, message, run, records);
  }
}
