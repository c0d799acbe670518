package io.sluice.internal.run.camel;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The connection of a {@link Transaction} as a step sees it: one that commits each statement. A
 * transaction that the step opens on it, as a batch of camel-sql does, is a layer of its own.
 */
public final class BorrowedConnection implements InvocationHandler {
  private static final ClassLoader LOADER = BorrowedConnection.class.getClassLoader();

  private static final Set<String> NUMBER_SETTERS =
      Set.of("setObject", "setBigDecimal", "setDouble", "setFloat", "setString");

  private final Transaction transaction;
  private final NestedTransaction base;
  private final Connection proxy;

  /** The step's own transaction. */
  private @Nullable NestedTransaction own;

  private NestedTransaction current;

  private record LayerSavepoint(NestedTransaction layer) implements Savepoint {
    @Override
    public int getSavepointId() {
      return layer.depth;
    }

    @Override
    public String getSavepointName() {
      return "sluice_" + layer.depth;
    }
  }

  public BorrowedConnection(Transaction transaction, NestedTransaction base) {
    this.transaction = transaction;
    this.base = base;
    current = base;
    proxy = (Connection) Proxy.newProxyInstance(LOADER, new Class<?>[] {Connection.class}, this);
  }

  public Connection connection() {
    return proxy;
  }

  /** The layer in which a statement would write now. */
  public NestedTransaction layer() {
    return current;
  }

  /** As when a connection is closed, what the step has not committed is undone. */
  public void giveBack() {
    endOwn(false);
  }

  @Override
  public @Nullable Object invoke(Object self, Method method, Object @Nullable [] given)
      throws SQLException {
    Object[] arguments = given == null ? new Object[0] : given;
    switch (method.getName()) {
      case "prepareStatement", "prepareCall", "createStatement" -> {
        return statement(method, arguments);
      }
      case "getAutoCommit" -> {
        return own == null;
      }
      case "setSavepoint" -> {
        current = current.inner();
        return new LayerSavepoint(current);
      }
      case "unwrap" -> {
        // What is done with the driver's own connection cannot be seen, so it counts as a write.
        return transaction.execute(
            current,
            Transaction.Sort.STATEMENT,
            "copy",
            () -> forward(transaction.connection(), method, arguments));
      }
      case "equals" -> {
        return self == arguments[0];
      }
      case "setAutoCommit" -> setAutoCommit((Boolean) arguments[0]);
      case "commit" -> restart(true);
      case "rollback" -> rollback(arguments);
      case "releaseSavepoint" -> release(((LayerSavepoint) arguments[0]).layer());
      case "close", "setReadOnly", "setTransactionIsolation" -> {}
      default -> {
        return forward(transaction.connection(), method, arguments);
      }
    }
    return null;
  }

  private void setAutoCommit(boolean automatic) {
    if (automatic) {
      endOwn(true);
    } else if (own == null) {
      own = base.inner();
      current = own;
    }
  }

  private void restart(boolean kept) {
    if (own != null) {
      endOwn(kept);
      setAutoCommit(false);
    }
  }

  private void endOwn(boolean kept) {
    if (own != null) {
      transaction.end(own, kept);
    }
    own = null;
    current = base;
  }

  private void rollback(Object[] arguments) {
    if (arguments.length == 0) {
      restart(false);
    } else {
      current = ((LayerSavepoint) arguments[0]).layer();
      transaction.undo(current);
    }
  }

  private void release(NestedTransaction savepoint) {
    if (current.isWithin(savepoint)) {
      transaction.keep(savepoint);
      current = Objects.requireNonNull(savepoint.parent);
    }
  }

  private Object statement(Method method, Object[] arguments) throws SQLException {
    Object statement = Objects.requireNonNull(forward(transaction.connection(), method, arguments));
    String prepared = arguments.length > 0 && arguments[0] instanceof String sql ? sql : "call";
    return Proxy.newProxyInstance(
        LOADER,
        new Class<?>[] {method.getReturnType()},
        (self, called, given) -> onStatement(statement, prepared, called, given));
  }

  private @Nullable Object onStatement(
      Object statement, String prepared, Method method, Object @Nullable [] arguments)
      throws SQLException {
    String name = method.getName();
    Transaction.Sort sort;
    if (name.startsWith("execute")) {
      sort = name.endsWith("Batch") ? Transaction.Sort.BATCH : Transaction.Sort.STATEMENT;
    } else if (name.equals("getParameterMetaData")) {
      return parametersOf((PreparedStatement) statement, prepared);
    } else if (name.endsWith("MetaData")) {
      sort = Transaction.Sort.QUESTION;
    } else {
      if (arguments != null
          && NUMBER_SETTERS.contains(name)
          && arguments[0] instanceof Integer index) {
        transaction.parameters().require(proxy, prepared, index, arguments[1]);
      }
      return name.equals("getConnection") ? proxy : forward(statement, method, arguments);
    }
    String sql = arguments != null && arguments[0] instanceof String text ? text : prepared;
    return transaction.execute(current, sort, sql, () -> forward(statement, method, arguments));
  }

  /**
   * Asks the database only for what is not remembered. camel-sql wants the count for each message.
   */
  private Object parametersOf(PreparedStatement statement, String sql) {
    StatementParameters.Describer describer =
        () ->
            (ParameterMetaData)
                Objects.requireNonNull(
                    transaction.execute(
                        current, Transaction.Sort.QUESTION, sql, () -> describe(statement)));
    AtomicReference<@Nullable Object> described = new AtomicReference<>();
    return Proxy.newProxyInstance(
        LOADER,
        new Class<?>[] {ParameterMetaData.class},
        (self, called, given) -> {
          if (called.getName().equals("getParameterCount")) {
            return transaction.parameters().countOf(sql, describer);
          } else if (described.get() == null) {
            described.set(describer.describe());
          }
          return forward(Objects.requireNonNull(described.get()), called, given);
        });
  }

  private ParameterMetaData describe(PreparedStatement statement) throws SQLException {
    try {
      return statement.getParameterMetaData();
    } catch (SQLException e) {
      transaction.notice(e);
      throw e;
    }
  }

  private @Nullable Object forward(Object target, Method method, Object @Nullable [] arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SQLException failure) {
        transaction.notice(failure);
        throw failure;
      }
      org.springframework.util.ReflectionUtils.handleInvocationTargetException(e);
      throw new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
