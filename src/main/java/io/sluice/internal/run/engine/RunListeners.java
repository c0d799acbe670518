package io.sluice.internal.run.engine;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells several listeners. Thread-safe. */
final class RunListeners implements RunListener {
  private final List<RunListener> all = new CopyOnWriteArrayList<>();

  RunListeners(RunListener first) {
    all.add(first);
  }

  void add(RunListener listener) {
    all.add(listener);
  }

  void remove(RunListener listener) {
    all.remove(listener);
  }

  @Override
  public void progressed(String process, long done, long total) {
    all.forEach(listener -> listener.progressed(process, done, total));
  }

  @Override
  public void finished(RunReport run) {
    all.forEach(listener -> listener.finished(run));
  }

  @Override
  public void failed(String process, String reason) {
    all.forEach(listener -> listener.failed(process, Secrets.mask(reason)));
  }
}
