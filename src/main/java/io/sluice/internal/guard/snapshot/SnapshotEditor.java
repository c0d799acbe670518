package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.Limits;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Credentials;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies the values of an operator's fix to the snapshot of a held record. */
public final class SnapshotEditor {
  /** Ends a name whose value is given as JSON, as in {@code amount:=12.5}. */
  private static final String AS_JSON = ":";

  /** The name under which a fix moves a record to another top of its route. */
  public static final String TOP = "route.top";

  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
  private static final Pattern DIGITS = Pattern.compile("[-+\\d.,]+");
  private static final int MOST_NAMES_LISTED = 30;

  private final GuardDefinition definition;
  private final HeldRecord record;
  private final ExchangeSnapshot snapshot;
  private final Fix fix;
  private final AmendmentBuilder amendment;

  /** Whether the body is JSON text, whose members are fixed in place of the text. */
  private boolean document;

  private JsonNode body;
  private String top;
  private @Nullable String key;

  public SnapshotEditor(GuardDefinition definition, Session session, HeldRecord record, Fix fix) {
    this.fix = fix;
    amendment = new AmendmentBuilder(session, record, fix);
    this.definition = definition;
    this.record = record;
    snapshot = ExchangeSnapshot.read(record.data().currentContent());
    Optional<JsonNode> parsed = SnapshotMembers.documentIn(snapshot.body());
    top = snapshot.top();
    document = parsed.isPresent();
    body = parsed.orElse(snapshot.body());
    key = record.data().rowKey();
  }

  /**
   * What the record is after the fix. Throws a {@link RefusedException} for a value that does not
   * fit.
   */
  public Amendment amend() {
    fix.values().forEach(this::set);
    if (!Objects.equals(key, record.data().rowKey()) || !top.equals(snapshot.top())) {
      amendment.key(RouteRecord.slotOf(top, key), key, "record");
    }
    return amendment.build(
        snapshot.with(top, document ? withDocument() : body).content(), List.of());
  }

  /**
   * The body as text again. If the fix has not changed its members, it keeps its original spelling.
   */
  private JsonNode withDocument() {
    return SnapshotMembers.documentIn(snapshot.body()).filter(body::equals).isPresent()
        ? snapshot.body()
        : withText(snapshot.body(), body.toString());
  }

  private void set(String given, String text) {
    boolean json = given.endsWith(AS_JSON);
    String name = given.replaceFirst(AS_JSON + "$", "").replaceAll("\\[([^]]*)]", ".$1");
    boolean secret = isCredential(name);
    SnapshotMembers.Member member =
        find(name)
            .or(() -> wholeBody(name))
            .or(() -> top(name))
            .orElseGet(() -> added(name, json || secret));
    String old = member.text();
    JsonNode value = json ? literal(name, text) : inTypeOf(member, text);
    member.setter().accept(value);
    if (secret && !snapshot.credentials().contains(member.name())) {
      snapshot.credentials().add(member.name());
    }
    if (secret) {
      amendment.changeSecret(member.name());
    } else {
      amendment.change(member.name(), old, text);
    }
    if (isKey(member.name()) && old.equals(Objects.toString(key, ""))) {
      key = value.isNull() || text.isBlank() ? null : TypedJson.unwrapped(value).asText();
    }
  }

  private boolean isCredential(String name) {
    return snapshot.credentials().stream().anyMatch(name::equalsIgnoreCase)
        || (name.matches("(header|property|variable)\\.[^.]*")
            && Credentials.isName(name.substring(name.indexOf('.') + 1)));
  }

  private Optional<SnapshotMembers.Member> top(String name) {
    return Optional.of(
            new SnapshotMembers.Member(TOP, TypedJson.NODES.textNode(top), to -> top = to.asText()))
        .filter(any -> name.equals(TOP));
  }

  private List<SnapshotMembers.Member> members() {
    return snapshot.members(body, whole -> body = whole);
  }

  private Optional<SnapshotMembers.Member> find(String name) {
    String member = name.replaceFirst("^(body)?\\.", "");
    List<SnapshotMembers.Member> found =
        members().stream()
            .filter(it -> it.name().equalsIgnoreCase(name) || it.name().equalsIgnoreCase(member))
            .toList();
    if (found.size() > 1) {
      throw new RefusedException(
          "Record %d has several members called \"%s\". Give the whole body, as body:=JSON."
              .formatted(record.id(), name));
    }
    return found.stream().findFirst();
  }

  private Optional<SnapshotMembers.Member> wholeBody(String name) {
    Consumer<JsonNode> setter =
        whole -> {
          document &= whole.isContainerNode() && !TypedJson.isTyped(whole);
          body = whole;
        };
    return name.equalsIgnoreCase(SnapshotMembers.BODY)
        ? Optional.of(
            new SnapshotMembers.Member(
                SnapshotMembers.BODY, document ? snapshot.body() : body, setter))
        : Optional.empty();
  }

  /** Adds a member. That needs a value given as JSON, so that a misspelt name is refused. */
  private SnapshotMembers.Member added(String name, boolean json) {
    int dot = name.lastIndexOf('.');
    if (!json || !(containerAt(name.substring(0, Math.max(0, dot))) instanceof ObjectNode parent)) {
      throw unknown(name);
    }
    return new SnapshotMembers.Member(
        name, TypedJson.NODES.nullNode(), value -> parent.set(name.substring(dot + 1), value));
  }

  private JsonNode containerAt(String path) {
    JsonNode node = TypedJson.unwrapped(body);
    for (String part : path.isEmpty() ? List.<String>of() : List.of(path.split("\\.", -1))) {
      node =
          TypedJson.unwrapped(
              part.matches("\\d{1,9}") && node.isArray()
                  ? node.path(Integer.parseInt(part))
                  : node.path(part));
    }
    return switch (node.isMissingNode() ? path : "") {
      case ExchangeSnapshot.HEADER -> snapshot.headers();
      case ExchangeSnapshot.PROPERTY -> snapshot.properties();
      case ExchangeSnapshot.VARIABLE -> snapshot.variables();
      default -> node;
    };
  }

  private RefusedException unknown(String name) {
    String names =
        members().stream()
            .filter(member -> !ExchangeSnapshot.isCamels(member))
            .limit(MOST_NAMES_LISTED)
            .map(SnapshotMembers.Member::name)
            .collect(Collectors.joining(", "));
    return new RefusedException(
        "Record %d has no member \"%s\". A fix can set: %s. NAME:=JSON adds a member."
            .formatted(record.id(), name, names));
  }

  private JsonNode literal(String name, String text) {
    JsonNode value =
        TypedJson.parse(text)
            .orElseThrow(() -> new RefusedException("%s: %s is not JSON.".formatted(name, text)));
    return document && !name.matches("(header|property|variable)\\..*")
        ? value
        : ValueEncoder.encode(TypedJson.json().convertValue(value, Object.class), Limits.DEFAULT);
  }

  /** The text as a value of the type that the member has. */
  private JsonNode inTypeOf(SnapshotMembers.Member member, String text) {
    JsonNode old = member.value();
    Optional<ScalarType> scalar = ScalarType.named(TypedJson.typeOf(old));
    if (text.isEmpty()) {
      return TypedJson.NODES.nullNode();
    } else if (TypedJson.unwrapped(old).isContainerNode()) {
      return literal(member.name(), text);
    } else if (scalar.isPresent()) {
      return asScalar(member, scalar.get(), text);
    } else if (TypedJson.isTyped(old)) {
      return withText(old, text);
    } else if (old.isNumber() || old.isBoolean()) {
      boolean fits = old.isNumber() ? NUMBER.matcher(text).matches() : text.matches("true|false");
      return literal(
          member.name(), fits ? text : refuse(member, text, old.isNumber() ? "number" : "boolean"));
    }
    return wasMeantAsNumber(member, text)
        ? literal(member.name(), text)
        : TypedJson.NODES.textNode(text);
  }

  private static JsonNode asScalar(SnapshotMembers.Member member, ScalarType type, String text) {
    try {
      return TypedJson.typed(type.name(), type.printer().apply(type.parser().apply(text)));
    } catch (IllegalArgumentException | java.time.DateTimeException e) {
      return TypedJson.NODES.textNode(refuse(member, text, type.name()));
    }
  }

  private static String refuse(SnapshotMembers.Member member, String text, String type) {
    throw new RefusedException(
        "%1$s is of the type %2$s, as in %3$s, and \"%4$s\" is not. %1$s:=JSON sets any type."
            .formatted(member.name(), type, member.text(), text));
  }

  /**
   * Whether a number that replaces null or a word is to be stored as a number. It is if the body
   * has other numbers, as one from JSON does. A row of CSV has only texts, so the new value is a
   * text too.
   */
  private boolean wasMeantAsNumber(SnapshotMembers.Member member, String text) {
    return NUMBER.matcher(text).matches()
        && !DIGITS.matcher(member.text()).matches()
        && !member.name().matches("(header|property|variable)\\..*")
        && (document || hasNumber(TypedJson.plain(body)));
  }

  private static boolean hasNumber(JsonNode node) {
    return node.isNumber() || node.valueStream().anyMatch(SnapshotEditor::hasNumber);
  }

  /** Replaces the text of a value and keeps its type, so that a stream stays a stream. */
  private static JsonNode withText(JsonNode old, String text) {
    if (!TypedJson.isTyped(old)) {
      return TypedJson.NODES.textNode(text);
    }
    String type = TypedJson.typeOf(old);
    return TypedJson.typed(
        type.equals(TypedJson.BASE64) ? TypedJson.UTF8 : type,
        withText(old.get(TypedJson.VALUE), text));
  }

  private boolean isKey(String member) {
    Located expression = definition.key();
    String last = member.substring(member.lastIndexOf('.') + 1);
    return expression == null
        ? member.matches("(?i)(0\\.)?id")
        : expression.text().matches("(?i)\\$\\{[^}]*\\b" + Pattern.quote(last) + "\\b[^}]*}");
  }
}
