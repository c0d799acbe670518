package io.sluice.internal.guard.snapshot;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.ObjenesisHelper;

/**
 * A user's class whose objects are nothing but their fields: a record, a bean, or one with an
 * accessor for each field.
 */
final class DataClass {
  private static final List<String> FRAMEWORK_PACKAGES =
      List.of(
          "java.",
          "javax.",
          "jakarta.",
          "jdk.",
          "sun.",
          "org.apache.camel.",
          "org.apache.kafka.",
          "org.quartz.");

  private static final ClassValue<Optional<DataClass>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Optional<DataClass> computeValue(Class<?> type) {
          return examine(type);
        }
      };

  private final Class<?> type;
  private final Map<String, Field> fields;

  private DataClass(Class<?> type, Map<String, Field> fields) {
    this.type = type;
    this.fields = fields;
  }

  static DataClass of(Class<?> type) {
    return KNOWN
        .get(type)
        .orElseThrow(() -> new UnstorableException("a " + type.getName() + " is not plain data"));
  }

  private static Optional<DataClass> examine(Class<?> type) {
    if (type.isSynthetic()
        || type.isAnonymousClass()
        || AutoCloseable.class.isAssignableFrom(type)
        || FRAMEWORK_PACKAGES.stream().anyMatch(type.getName()::startsWith)) {
      return Optional.empty();
    }
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && (field.isSynthetic()
                || !field.trySetAccessible()
                || fields.put(field.getName(), field) != null)) {
          return Optional.empty();
        }
      }
    }
    boolean open = hasConstructor(type) || fields.values().stream().allMatch(DataClass::isExposed);
    return type.isRecord() || (open && !fields.isEmpty())
        ? Optional.of(new DataClass(type, fields))
        : Optional.empty();
  }

  private static boolean hasConstructor(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors()).anyMatch(it -> it.getParameterCount() == 0);
  }

  static boolean hasPublicConstructor(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && Stream.of(type.getConstructors()).anyMatch(it -> it.getParameterCount() == 0);
  }

  private static boolean isExposed(Field field) {
    String accessor = "(?i)(get|is)?" + Pattern.quote(field.getName());
    return Modifier.isPublic(field.getModifiers())
        || Stream.of(field.getDeclaringClass().getDeclaredMethods())
            .anyMatch(it -> it.getParameterCount() == 0 && it.getName().matches(accessor));
  }

  void read(Object object, BiConsumer<String, @Nullable Object> visitor) {
    try {
      for (Field field : fields.values()) {
        visitor.accept(field.getName(), field.get(object));
      }
    } catch (IllegalAccessException e) {
      throw new UnstorableException(e.toString());
    }
  }

  Object make(Map<String, @Nullable Object> values) {
    for (String name : values.keySet()) {
      if (!fields.containsKey(name)) {
        throw new UnstorableException(type.getName() + " has no field " + name);
      }
    }
    try {
      return type.isRecord() ? makeRecord(values) : makeBean(values);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw cannotCreate(type, e);
    }
  }

  private Object makeRecord(Map<String, @Nullable Object> values)
      throws ReflectiveOperationException {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    return constructor.newInstance(
        components.stream().map(component -> values.get(component.getName())).toArray());
  }

  private Object makeBean(Map<String, @Nullable Object> values) throws IllegalAccessException {
    Object bean = hasConstructor(type) ? construct(type) : ObjenesisHelper.newInstance(type);
    for (Field field : fields.values()) {
      if (values.containsKey(field.getName())) {
        field.set(bean, values.get(field.getName()));
      }
    }
    return bean;
  }

  static Object construct(Class<?> type) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.trySetAccessible();
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw cannotCreate(type, e);
    }
  }

  private static UnstorableException cannotCreate(Class<?> type, Exception failure) {
    Throwable reason = failure instanceof InvocationTargetException ? failure.getCause() : failure;
    return new UnstorableException("a " + type.getName() + " cannot be made of it: " + reason);
  }
}
