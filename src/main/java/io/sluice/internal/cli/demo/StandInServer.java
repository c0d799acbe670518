package io.sluice.internal.cli.demo;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.quarantine.record.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.apache.commons.io.function.IOSupplier;

/** Keeps a simulator listening until the command is stopped. */
final class StandInServer {
  private StandInServer() {}

  /**
   * Runs a stand-in until the command is stopped.
   *
   * @param ready sets the simulator up, and returns what to tell the user
   */
  static <T extends Closeable> int serve(
      Invocation invocation, int port, IOSupplier<T> open, Function<T, String> ready)
      throws IOException, InterruptedException {
    if (port < 0 || port > 65_535) {
      throw new RefusedException("--port takes a number from 0 to 65535.");
    }
    try (T standIn = open.get()) {
      invocation.out().message(ready.apply(standIn));
      new CountDownLatch(1).await();
    } catch (BindException e) {
      throw new RefusedException("Port " + port + " cannot be used: " + e.getMessage());
    }
    return ExitStatus.DONE;
  }
}
