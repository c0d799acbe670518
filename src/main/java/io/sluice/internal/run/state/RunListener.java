package io.sluice.internal.run.state;

/** Is told of runs, on the threads that do them. */
public interface RunListener {

  /** A run has got through so many of the records of its delivery. */
  default void progressed(String process, long done, long total) {}

  /** A run has ended, in whatever way. */
  default void finished(RunReport run) {}

  /** Work for a process has failed outside any run, and will be retried. */
  default void failed(String process, String reason) {}
}
