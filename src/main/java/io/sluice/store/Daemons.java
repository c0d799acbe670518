package io.sluice.store;

/** Threads that never keep the JVM alive: whatever one has in hand, the next start takes over. */
public final class Daemons {
  private Daemons() {}

  public static Thread start(String name, Runnable task) {
    Thread thread = of(name, task);
    thread.start();
    return thread;
  }

  public static Thread of(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
