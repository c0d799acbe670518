package io.sluice.internal.support;

/** Threads that never keep the JVM alive: whatever one has in hand, the next start takes over. */
public final class DaemonThreads {
  private DaemonThreads() {}

  private static final class Daemon extends Thread {
    private final long maker = Thread.currentThread().getId();

    Daemon(String name, Runnable task) {
      super(task, name);
      setDaemon(true);
    }
  }

  public static Thread start(String name, Runnable task) {
    Thread thread = of(name, task);
    thread.start();
    return thread;
  }

  public static Thread of(String name, Runnable task) {
    return new Daemon(name, task);
  }

  /** Whether a thread is one of these, and the other has made it. */
  public static boolean isMadeBy(Thread thread, Thread maker) {
    return thread instanceof Daemon daemon && daemon.maker == maker.getId();
  }
}
