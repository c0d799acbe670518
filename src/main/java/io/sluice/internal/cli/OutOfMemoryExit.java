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
 * Ends the JVM when the heap has run out. Any thread may have died in the middle of its work by
 * then, so it halts as {@code kill -9} would, and the next start recovers.
 */
public final class OutOfMemoryExit {
  private static final String MESSAGE =
      "Java has run out of memory. Give it more, as with JAVA_OPTS=-Xmx1g.";

  private static final long CHECK_MILLIS = 1000;

  // These are allocated in advance, while there is memory.
  private final byte[] line = (MESSAGE + "\n").getBytes(StandardCharsets.UTF_8);
  private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);

  private OutOfMemoryExit() {}

  public static void install() {
    OutOfMemoryExit exit = new OutOfMemoryExit();
    OutOfMemory.handleBy(exit::halt);
    Thread.setDefaultUncaughtExceptionHandler(OutOfMemoryExit::uncaught);
    // Adding a hook makes Java load now the classes that it needs to halt.
    Thread idle = new Thread();
    Runtime.getRuntime().addShutdownHook(idle);
    Runtime.getRuntime().removeShutdownHook(idle);
    DaemonThreads.start("sluice-heap-guard", exit::watch);
  }

  private static void uncaught(Thread thread, Throwable failure) {
    OutOfMemory.notice(failure);
    LoggerFactory.getLogger(OutOfMemoryExit.class)
        .error("{} has failed", thread.getName(), failure);
  }

  private void watch() {
    try {
      // Most commands have ended by then, and need not load Java's management classes.
      Thread.sleep(CHECK_MILLIS);
      GcOverhead overhead = new GcOverhead();
      while (!overhead.isExcessive()) {
        Thread.sleep(CHECK_MILLIS);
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
      // The exit status still tells the cause.
    } finally {
      Runtime.getRuntime().halt(ExitStatus.OUT_OF_MEMORY);
    }
  }
}
