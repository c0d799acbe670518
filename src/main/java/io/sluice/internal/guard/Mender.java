package io.sluice.internal.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.Limits;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.HeldRecord;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.RefusedException;
import io.sluice.internal.run.Fix;
import io.sluice.internal.store.Credentials;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out what an operator's fix makes of a held record. */
final class Mender {
  /** Ends a name whose value is given as JSON, as in {@code amount:=12.5}. */
  private static final String AS_JSON = ":";

  /** Moves a record to another top of its route. */
  static final String TOP = "route.top";

  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
  private static final Pattern DIGITS = Pattern.compile("[-+\\d.,]+");
  private static final int MOST_NAMES_LISTED = 30;

  private final Tuning tuning;
  private final HeldRecord record;
  private final Parcel parcel;
  private final StringJoiner change = new StringJoiner(", ");

  /** Whether the body is JSON text, whose members are fixed in place of the text. */
  private boolean document;

  private JsonNode body;
  private String top;
  private @Nullable String key;

  Mender(Tuning tuning, HeldRecord record) {
    this.tuning = tuning;
    this.record = record;
    parcel = Parcel.read(record.holding().currentContent());
    Optional<JsonNode> parsed = Members.documentIn(parcel.body());
    top = parcel.top();
    document = parsed.isPresent();
    body = parsed.orElse(parcel.body());
    key = record.holding().rowKey();
  }

  Amendment amend(Session session, Fix fix) {
    fix.values().forEach(this::set);
    JsonNode fixed = document ? withDocument() : body;
    boolean rekeyed = !Objects.equals(key, record.holding().rowKey()) || !top.equals(parcel.top());
    String slot = rekeyed ? Slots.of(top, key) : record.holding().slot();
    return new Amendment(
        parcel.with(top, fixed).content(),
        slot,
        key,
        change.toString(),
        rekeyed && slot != null ? rivals(session, slot, fix) : List.of(),
        List.of());
  }

  /** A text that no fix has touched stays as it was written. */
  private JsonNode withDocument() {
    return Members.documentIn(parcel.body()).filter(body::equals).isPresent()
        ? parcel.body()
        : withText(parcel.body(), body.toString());
  }

  private void set(String given, String text) {
    boolean json = given.endsWith(AS_JSON);
    String name = given.replaceFirst(AS_JSON + "$", "").replaceAll("\\[([^]]*)]", ".$1");
    boolean secret = isCredential(name);
    Members.Member member =
        find(name)
            .or(() -> wholeBody(name))
            .or(() -> top(name))
            .orElseGet(() -> added(name, json || secret));
    String old = member.text();
    JsonNode value = json ? literal(name, text) : like(member, text);
    member.place().accept(value);
    if (secret && !parcel.credentials().contains(member.name())) {
      parcel.credentials().add(member.name());
    }
    change.add(
        secret
            ? member.name() + ": " + Credentials.MASK
            : "%s: \"%s\" -> \"%s\"".formatted(member.name(), old, text));
    if (isKey(member.name()) && old.equals(Objects.toString(key, ""))) {
      key = value.isNull() || text.isBlank() ? null : Packed.bare(value).asText();
    }
  }

  private boolean isCredential(String name) {
    return parcel.credentials().stream().anyMatch(name::equalsIgnoreCase)
        || (name.matches("(header|property|variable)\\.[^.]*")
            && Credentials.isName(name.substring(name.indexOf('.') + 1)));
  }

  private Optional<Members.Member> top(String name) {
    return Optional.of(new Members.Member(TOP, Packed.NODES.textNode(top), to -> top = to.asText()))
        .filter(any -> name.equals(TOP));
  }

  private List<Members.Member> members() {
    return Members.of(parcel, body, whole -> body = whole);
  }

  private Optional<Members.Member> find(String name) {
    String member = name.replaceFirst("^(body)?\\.", "");
    List<Members.Member> found =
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

  private Optional<Members.Member> wholeBody(String name) {
    Consumer<JsonNode> place =
        whole -> {
          document &= whole.isContainerNode() && !Packed.isTyped(whole);
          body = whole;
        };
    return name.equalsIgnoreCase(Parcel.BODY)
        ? Optional.of(new Members.Member(Parcel.BODY, document ? parcel.body() : body, place))
        : Optional.empty();
  }

  /** Only JSON adds a member, so that a misspelt name is refused. */
  private Members.Member added(String name, boolean json) {
    int dot = name.lastIndexOf('.');
    if (!json || !(containerAt(name.substring(0, Math.max(0, dot))) instanceof ObjectNode parent)) {
      throw unknown(name);
    }
    return new Members.Member(
        name, Packed.NODES.nullNode(), value -> parent.set(name.substring(dot + 1), value));
  }

  private JsonNode containerAt(String path) {
    JsonNode node = Packed.bare(body);
    for (String part : path.isEmpty() ? List.<String>of() : List.of(path.split("\\.", -1))) {
      node =
          Packed.bare(
              part.matches("\\d{1,9}") && node.isArray()
                  ? node.path(Integer.parseInt(part))
                  : node.path(part));
    }
    return switch (node.isMissingNode() ? path : "") {
      case Parcel.HEADER -> parcel.headers();
      case Parcel.PROPERTY -> parcel.properties();
      case Parcel.VARIABLE -> parcel.variables();
      default -> node;
    };
  }

  private RefusedException unknown(String name) {
    String names =
        members().stream()
            .filter(member -> !member.isCamels())
            .limit(MOST_NAMES_LISTED)
            .map(Members.Member::name)
            .collect(Collectors.joining(", "));
    return new RefusedException(
        "Record %d has no member \"%s\". A fix can set: %s. NAME:=JSON adds a member."
            .formatted(record.id(), name, names));
  }

  private JsonNode literal(String name, String text) {
    JsonNode value =
        Packed.parse(text)
            .orElseThrow(() -> new RefusedException("%s: %s is not JSON.".formatted(name, text)));
    return document && !name.matches("(header|property|variable)\\..*")
        ? value
        : Packer.pack(Packed.json().convertValue(value, Object.class), Limits.DEFAULT);
  }

  /** The text as a value of the type that the member has. */
  private JsonNode like(Members.Member member, String text) {
    JsonNode old = member.value();
    Optional<ScalarType> scalar = ScalarType.named(Packed.typeOf(old));
    if (text.isEmpty()) {
      return Packed.NODES.nullNode();
    } else if (Packed.bare(old).isContainerNode()) {
      return literal(member.name(), text);
    } else if (scalar.isPresent()) {
      return asScalar(member, scalar.get(), text);
    } else if (Packed.isTyped(old)) {
      return withText(old, text);
    } else if (old.isNumber() || old.isBoolean()) {
      boolean fits = old.isNumber() ? NUMBER.matcher(text).matches() : text.matches("true|false");
      return literal(
          member.name(), fits ? text : refuse(member, text, old.isNumber() ? "number" : "boolean"));
    }
    return wasMeantAsNumber(member, text)
        ? literal(member.name(), text)
        : Packed.NODES.textNode(text);
  }

  private static JsonNode asScalar(Members.Member member, ScalarType type, String text) {
    try {
      return Packed.typed(type.name(), type.printer().apply(type.parser().apply(text)));
    } catch (IllegalArgumentException | java.time.DateTimeException e) {
      return Packed.NODES.textNode(refuse(member, text, type.name()));
    }
  }

  private static String refuse(Members.Member member, String text, String type) {
    throw new RefusedException(
        "%1$s is of the type %2$s, as in %3$s, and \"%4$s\" is not. %1$s:=JSON sets any type."
            .formatted(member.name(), type, member.text(), text));
  }

  /**
   * In a body that has numbers, such as one from JSON, a number that takes the place of null or of
   * a word is a number. A row of CSV has texts alone, and keeps to them.
   */
  private boolean wasMeantAsNumber(Members.Member member, String text) {
    return NUMBER.matcher(text).matches()
        && !DIGITS.matcher(member.text()).matches()
        && !member.name().matches("(header|property|variable)\\..*")
        && (document || hasNumber(Packed.plain(body)));
  }

  private static boolean hasNumber(JsonNode node) {
    return node.isNumber() || node.valueStream().anyMatch(Mender::hasNumber);
  }

  /** Keeps a stream a stream, and bytes bytes. */
  private static JsonNode withText(JsonNode old, String text) {
    if (!Packed.isTyped(old)) {
      return Packed.NODES.textNode(text);
    }
    String type = Packed.typeOf(old);
    return Packed.typed(
        type.equals(Packed.BASE64) ? Packed.UTF8 : type, withText(old.get(Packed.VALUE), text));
  }

  private boolean isKey(String member) {
    Located expression = tuning.key();
    String last = member.substring(member.lastIndexOf('.') + 1);
    return expression == null
        ? member.matches("(?i)(0\\.)?id")
        : expression.text().matches("(?i)\\$\\{[^}]*\\b" + Pattern.quote(last) + "\\b[^}]*}");
  }

  /** The other records with the new key, which give way. */
  private List<Long> rivals(Session session, String slot, Fix fix) {
    List<HeldRecord> rivals =
        new Quarantine(session, record.process())
            .liveIn(Set.of(slot)).getOrDefault(slot, List.of()).stream()
                .filter(other -> other.id() != record.id() && slot.equals(other.holding().slot()))
                .toList();
    if (!fix.overwrite() && rivals.stream().anyMatch(HeldRecord::isHeld)) {
      throw new RefusedException(
          "Record %d would take the key %s, which a held record has. Add --overwrite if it is to replace that record."
              .formatted(record.id(), key));
    }
    return rivals.stream().map(HeldRecord::id).toList();
  }
}
