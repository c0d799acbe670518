package io.sluice.internal.run.scheduler;

import com.sun.management.ThreadMXBean;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.support.OutOfMemory;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a worker that is stuck from one whose run is merely long. Work of any kind allocates
 * memory, and neither a wait nor a spin does, so that is the sign of life and rows pay nothing for
 * it. The other sign is a statement that a database server is working on. Thread-safe.
 */
public final class Liveness {
  /** Longer than any wait for a lock. */
  public static final Duration LONGEST_SILENCE = Duration.ofMinutes(15);

  private static final Logger LOG = LoggerFactory.getLogger(Liveness.class);

  private final LongSupplier nanos;
  private final Set<Busy> busy = ConcurrentHashMap.newKeySet();
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();

  /** The processes during whose latest work the heap ran out. Only a host's JVM outlives that. */
  private final Set<String> outOfMemory = ConcurrentHashMap.newKeySet();

  private @Nullable GcOverhead overhead;
  private volatile boolean starved;

  /** The work of one thread for a process, until it is closed. */
  public final class Busy implements AutoCloseable {
    private final String process;
    private final Thread thread = Thread.currentThread();
    private long aliveAt = nanos.getAsLong();
    private final long shortagesBefore = OutOfMemory.noticed();
    private long allocated;
    private volatile boolean stuck;

    private Busy(String process) {
      this.process = process;
    }

    private void look(Map<Thread, StackTraceElement[]> stacks) {
      long bytes = 0;
      boolean inStatement = false;
      for (Map.Entry<Thread, StackTraceElement[]> stack : stacks.entrySet()) {
        Thread other = stack.getKey();
        if (other.equals(thread) || DaemonThreads.isMadeBy(other, thread)) {
          bytes += allocatedBy(other);
          inStatement |= isInStatement(other, stack.getValue());
        }
      }
      if (inStatement || bytes != allocated) {
        aliveAt = nanos.getAsLong();
      }
      allocated = bytes;
      boolean silent = nanos.getAsLong() - aliveAt > LONGEST_SILENCE.toNanos();
      if (silent && !stuck) {
        Throwable where = new Throwable(thread.getName());
        where.setStackTrace(thread.getStackTrace());
        LOG.error("The work of {} is stuck. Restart Sluice", process, where);
      }
      stuck = silent;
    }

    @Override
    public void close() {
      busy.remove(this);
      if (OutOfMemory.noticed() == shortagesBefore) {
        outOfMemory.remove(process);
      } else {
        outOfMemory.add(process);
      }
    }
  }

  public Liveness(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Watches the calling thread. */
  public Busy begin(String process) {
    Busy work = new Busy(process);
    busy.add(work);
    return work;
  }

  /** The threads that are to live until Sluice stops. */
  public void expect(Iterable<Thread> threads) {
    workers.clear();
    threads.forEach(workers::add);
  }

  public boolean isSound() {
    return !starved
        && outOfMemory.isEmpty()
        && workers.stream().allMatch(Thread::isAlive)
        && busy.stream().noneMatch(work -> work.stuck);
  }

  /** To be called every few seconds. */
  public synchronized void look() {
    if (overhead == null) {
      overhead = new GcOverhead();
    }
    starved = overhead.isExcessive();
    if (!busy.isEmpty()) {
      Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
      busy.forEach(work -> work.look(stacks));
    }
  }

  /** A JVM that does not count bytes gives the processor's time, which a spin takes too. */
  private static long allocatedBy(Thread thread) {
    var threads = ManagementFactory.getThreadMXBean();
    return threads instanceof ThreadMXBean counting && counting.isThreadAllocatedMemoryEnabled()
        ? counting.getThreadAllocatedBytes(thread.getId())
        : threads.getThreadCpuTime(thread.getId());
  }

  /** Whether a driver, known by its "jdbc" package, is reading from its server. */
  private static boolean isInStatement(Thread thread, StackTraceElement[] stack) {
    return thread.getState() == Thread.State.RUNNABLE
        && stack.length > 0
        && stack[0].isNativeMethod()
        && Arrays.stream(stack).anyMatch(frame -> frame.getClassName().contains(".jdbc."));
  }
}
