package io.sluice.testing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;

/** Counts the statements that go through a data source, and the rows that come back. */
public final class DatabaseWork {
  private final AtomicLong statements = new AtomicLong();
  private final AtomicLong rows = new AtomicLong();

  public record Count(long statements, long rows) {}

  public DataSource counting(DataSource source) {
    return DataSource.class.cast(wrap(DataSource.class, source));
  }

  public Count of(Runnable work) {
    statements.set(0);
    rows.set(0);
    work.run();
    return new Count(statements.get(), rows.get());
  }

  private Object wrap(Class<?> type, Object target) {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          Object result;
          try {
            result = method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          if (method.getName().startsWith("execute")) {
            statements.incrementAndGet();
          } else if (method.getName().equals("next") && result.equals(true)) {
            rows.incrementAndGet();
          }
          Class<?> returned = method.getReturnType();
          boolean counts =
              returned == Connection.class
                  || returned == ResultSet.class
                  || Statement.class.isAssignableFrom(returned);
          return counts && result != null ? wrap(returned, result) : result;
        });
  }
}
