package io.sluice.internal.bapi.sap;

import java.beans.Expression;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object or a class of JCo, whose methods are called by reflection. */
record JcoObject(Object target) {
  @Nullable Object call(String method, Object... arguments) throws JcoException {
    Object[] bare =
        Stream.of(arguments).map(it -> it instanceof JcoObject own ? own.target : it).toArray();
    try {
      // JCo's implementation classes are not public. Expression finds the method on the
      // interface.
      return new Expression(target, method, bare).getValue();
    } catch (Exception | LinkageError e) {
      throw new JcoException(e);
    }
  }

  Optional<JcoObject> find(String method, Object... arguments) throws JcoException {
    return Optional.ofNullable(call(method, arguments)).map(JcoObject::new);
  }

  JcoObject get(String method, Object... arguments) throws JcoException {
    return find(method, arguments)
        .orElseThrow(
            () -> new JcoException(method + Arrays.toString(arguments) + " gives nothing"));
  }

  int number(String method, Object... arguments) throws JcoException {
    return ((Number) get(method, arguments).target).intValue();
  }

  String text(String method, Object... arguments) throws JcoException {
    return Objects.toString(call(method, arguments), "").strip();
  }

  boolean is(String method, Object... arguments) throws JcoException {
    return Boolean.TRUE.equals(call(method, arguments));
  }
}
