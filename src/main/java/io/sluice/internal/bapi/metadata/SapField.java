package io.sluice.internal.bapi.metadata;

import io.sluice.internal.bapi.definition.SapNames;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parameter of a function, or a field in one at any depth. A structure may contain itself. */
public final class SapField {
  /** The type of an undescribed field in a WSDL that Sluice writes itself. */
  public static final String UNDESCRIBED_TYPE = "undescribed";

  private final String name;
  private final String namespace;
  private final Occurs occurs;
  private final Content content;

  public enum Occurs {
    ONCE,
    OPTIONAL,
    REPEATED
  }

  /**
   * What a field contains.
   *
   * @param type that of its value, or null if it has only fields
   * @param fields in the order that SAP wants. The name of an attribute begins with {@code @}
   * @param mayBeEmpty whether an empty text is a valid value
   */
  public record Content(@Nullable SapType type, List<SapField> fields, boolean mayBeEmpty) {}

  /** The name is as in XML, and the namespace is empty for most fields. */
  public SapField(String name, String namespace, Occurs occurs, Content content) {
    this.name = name;
    this.namespace = namespace;
    this.occurs = occurs;
    this.content = content;
  }

  static SapField undescribed(String name) {
    return new SapField(
        name, "", Occurs.OPTIONAL, new Content(SapType.UNDESCRIBED, List.of(), true));
  }

  boolean isUndescribed() {
    return SapType.UNDESCRIBED.equals(type());
  }

  /** Its name as a process file writes it. */
  public String name() {
    return name.replace("_-", "/");
  }

  String xmlName() {
    return isAttribute() ? name.substring(1) : name;
  }

  String namespace() {
    return namespace;
  }

  Occurs occurs() {
    return occurs;
  }

  boolean isAttribute() {
    return name.startsWith("@");
  }

  @Nullable SapType type() {
    return content.type();
  }

  boolean mayBeEmpty() {
    return content.mayBeEmpty();
  }

  List<SapField> fields() {
    return content.fields();
  }

  /** What one row is, if this is a table: a field that repeats, or the only one inside it. */
  Optional<SapField> row() {
    if (occurs == Occurs.REPEATED) {
      return Optional.of(this);
    }
    return fields().stream()
        .filter(it -> fields().size() == 1 && it.occurs == Occurs.REPEATED)
        .findAny();
  }

  /** The field that a name in a process file means. An undescribed one may have any. */
  Optional<SapField> field(String written, boolean inAnyStyle) {
    if (isUndescribed()) {
      return Optional.of(undescribed(written));
    }
    return fields().stream()
        .filter(field -> field.name().equalsIgnoreCase(written))
        .findFirst()
        .or(() -> fields().stream().filter(it -> inAnyStyle && it.isCalled(written)).findFirst());
  }

  /** Whether it has this name in either style, such as {@code COMP_CODE} or {@code CompCode}. */
  boolean isCalled(String written) {
    return isSameName(name(), written);
  }

  static boolean isSameName(String a, String b) {
    boolean areAbap = a.equals(SapNames.onTheWire(a)) && b.equals(SapNames.onTheWire(b));
    return areAbap ? a.equals(b) : a.replace("_", "").equalsIgnoreCase(b.replace("_", ""));
  }
}
