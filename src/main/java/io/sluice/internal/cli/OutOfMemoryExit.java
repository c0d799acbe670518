package io.sluice.internal.cli;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.run.scheduler.GcOverhead;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.support.OutOfMemory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.slf4j.LoggerFactory;

/**
 * Ends the command when the heap has run out. Any thread may then have died half-way through
 * anything, so it ends as by {@code kill -9}, from which the next start recovers.
 */
public final class OutOfMemoryExit {
  private static final String MESSAGE =
      "Java has run out of memory. Give it more, as with JAVA_OPTS=-Xmx1g.";

  private static final long LOOK_MILLIS = 1000;

  // Made while there is memory.
  private final byte[] line = (MESSAGE + "\n").getBytes(StandardCharsets.UTF_8);
  private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);

  private OutOfMemoryExit() {}

  public static void install() {
    OutOfMemoryExit guard = new OutOfMemoryExit();
    OutOfMemory.handleBy(guard::halt);
    Thread.setDefaultUncaughtExceptionHandler(OutOfMemoryExit::uncaught);
    // This has Java load now what it needs to halt.
    Thread idle = new Thread();
    Runtime.getRuntime().addShutdownHook(idle);
    Runtime.getRuntime().removeShutdownHook(idle);
    DaemonThreads.start("sluice-heap-guard", guard::watch);
  }

  private static void uncaught(Thread thread, Throwable failure) {
    OutOfMemory.notice(failure);
    LoggerFactory.getLogger(OutOfMemoryExit.class)
        .error("{} has failed", thread.getName(), failure);
  }

  private void watch() {
    try {
      // Most commands have ended by then, and need not load Java's management classes.
      Thread.sleep(LOOK_MILLIS);
      GcOverhead overhead = new GcOverhead();
      while (!overhead.isExcessive()) {
        Thread.sleep(LOOK_MILLIS);
      }
      halt();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void halt() {
    try {
      err.write(line);
    } catch (IOException closed) {
      // The status says it too.
    } finally {
      Runtime.getRuntime().halt(ExitStatus.OUT_OF_MEMORY);
    }
  }
}
