package io.sluice.internal.store.commit;

import io.sluice.internal.store.commit.LoggedStatement.Call;
import io.sluice.internal.store.jdbc.Proxies;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection that notes each statement which changes something, so that its transaction can be
 * done again. What a rollback to a savepoint undoes is forgotten. Not thread-safe.
 */
public final class StatementRecorder implements AutoCloseable {
  private final Connection connection;
  private final Connection recording;
  private final Set<String> writingQueries = new HashSet<>();
  private final StatementLog log = new StatementLog();
  private final IdentityHashMap<Object, Long> savepoints = new IdentityHashMap<>();

  public StatementRecorder(Connection connection) {
    this.connection = connection;
    recording = Proxies.of(Connection.class, this::onConnection);
  }

  /** The connection on which to work. It hides its driver's own interfaces. */
  public Connection connection() {
    return recording;
  }

  /** Has a query recorded from now on, since it may write although its text does not show it. */
  public void noteWrite(String query) {
    writingQueries.add(query);
  }

  /**
   * Records an insert as a whole, which the given action does on the connection itself.
   *
   * @return false, having done nothing, if the rows have to go through {@link #connection}
   */
  public boolean tryInsert(
      String table, List<String> columns, List<@Nullable Object[]> rows, Runnable insert) {
    Optional<byte[]> stored = LoggedInsert.encode(table, columns, rows);
    if (stored.isPresent()) {
      insert.run();
      log.add(stored.get());
    }
    return stored.isPresent();
  }

  private boolean isRecorded(String sql) {
    return writingQueries.contains(sql) || StatementEffect.of(sql) != StatementEffect.NONE;
  }

  /** To be called when the transaction has ended. */
  public void reset() {
    log.truncate(0);
    savepoints.clear();
  }

  void forEachBlock(Consumer<byte[]> visitor) {
    log.forEachBlock(visitor);
  }

  private @Nullable Object onConnection(Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    if (name.equals("isWrapperFor")) {
      return false;
    } else if (name.equals("unwrap") || name.equals("commit")) {
      throw new SQLFeatureNotSupportedException(
          name + " is not possible in a transaction that writes to two databases", "0A000");
    }
    Object result = Proxies.call(connection, method, arguments);
    if (result instanceof PreparedStatement statement) {
      String sql = (String) Objects.requireNonNull(arguments[0]);
      return !isRecorded(sql)
          ? statement
          : Proxies.of(method.getReturnType(), new Prepared(statement, sql));
    } else if (result instanceof Statement statement) {
      return Proxies.of(Statement.class, new Plain(statement));
    }
    followSavepoints(name, result, arguments);
    return result;
  }

  private void followSavepoints(
      String name, @Nullable Object result, @Nullable Object[] arguments) {
    if (result instanceof Savepoint) {
      savepoints.put(result, log.size());
    } else if (name.equals("releaseSavepoint")) {
      savepoints.remove(arguments[0]);
    } else if (name.equals("rollback")) {
      log.truncate(
          arguments.length == 0 ? 0 : Objects.requireNonNull(savepoints.get(arguments[0])));
    }
  }

  @Override
  public void close() {
    log.close();
  }

  /** Records a statement that is given as text. */
  private final class Plain implements Proxies.Handler {
    private final Statement statement;
    private final List<String> batch = new ArrayList<>();

    Plain(Statement statement) {
      this.statement = statement;
    }

    @Override
    public @Nullable Object handle(Method method, @Nullable Object[] arguments)
        throws SQLException {
      String name = method.getName();
      List<String> texts = List.of();
      if (name.equals("addBatch")) {
        batch.add((String) arguments[0]);
      } else if (name.endsWith("Batch")) {
        texts = name.startsWith("execute") ? List.copyOf(batch) : texts;
        batch.clear();
      } else if (name.startsWith("execute")) {
        texts = List.of((String) Objects.requireNonNull(arguments[0]));
      }
      Object result = Proxies.call(statement, method, arguments);
      for (String sql : texts) {
        if (isRecorded(sql)) {
          log.add(LoggedStatement.encode(sql, null));
        }
      }
      return result;
    }
  }

  /** Records a prepared statement, whose parameters keep their values from one use to the next. */
  private final class Prepared implements Proxies.Handler {
    private final PreparedStatement statement;
    private final String sql;
    private final List<@Nullable Call> parameters = new ArrayList<>();
    private final List<Call> batch = new ArrayList<>();

    Prepared(PreparedStatement statement, String sql) {
      this.statement = statement;
      this.sql = sql;
    }

    @Override
    public @Nullable Object handle(Method method, @Nullable Object[] arguments)
        throws SQLException {
      String name = method.getName();
      if (method.getDeclaringClass() == CallableStatement.class && !name.startsWith("get")) {
        throw new SQLFeatureNotSupportedException(
            name + " is not possible in a transaction that writes to two databases", "0A000");
      } else if (method.getDeclaringClass() == PreparedStatement.class && name.startsWith("set")) {
        set(method, arguments);
        return null;
      } else if (name.startsWith("execute")) {
        return execute(method, arguments);
      } else if (name.equals("addBatch")) {
        addParametersTo(batch);
        batch.add(new Call(method, arguments));
      } else if (name.equals("clearBatch")) {
        batch.clear();
      }
      return Proxies.call(statement, method, arguments);
    }

    private void set(Method method, @Nullable Object[] arguments) throws SQLException {
      Call call = new Call(method, LoggedStatement.detach(arguments));
      call.applyTo(statement);
      int position = (Integer) Objects.requireNonNull(arguments[0]);
      while (parameters.size() < position) {
        parameters.add(null);
      }
      parameters.set(position - 1, call);
    }

    private void addParametersTo(List<Call> calls) {
      for (Call parameter : parameters) {
        if (parameter != null) {
          calls.add(parameter);
        }
      }
    }

    private @Nullable Object execute(Method method, @Nullable Object[] arguments)
        throws SQLException {
      List<Call> calls = new ArrayList<>();
      if (method.getName().endsWith("Batch")) {
        calls.addAll(batch);
        batch.clear();
      } else {
        addParametersTo(calls);
      }
      calls.add(new Call(method, arguments));
      // A value that cannot be stored must fail before it is written.
      byte[] stored = LoggedStatement.encode(sql, calls);
      Object result = Proxies.call(statement, method, arguments);
      log.add(stored);
      return result;
    }
  }
}
