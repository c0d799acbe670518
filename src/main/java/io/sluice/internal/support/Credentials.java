package io.sluice.internal.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The credentials that have been taken out of a message so that it can be stored. A credential is
 * recognised by its name, by its form, or as a copy of another one.
 */
public final class Credentials {
  public static final String MASK = "***";

  /** Matches a name in lower case, from which all but the letters have been removed. */
  private static final Pattern NAME =
      Pattern.compile(
          ".*(authori[sz]ation|authentication|cookies?|tokens?|secret|passw(or)?d|passphrase|pwd"
              + "|credentials?|jwt|sessionid|signature|assertion|oidc(data)?"
              + "|(api|app|auth|access|secret|private|client|subscription|functions)key)"
              + "|(x|basic)?(auth|bearer|pass|sig)");

  private static final Pattern FORM =
      Pattern.compile(
          "(?i:bearer) (?=\\S*[\\d._-])[\\w.~+/=-]{8,}|(?i:basic) (?=\\S+[A-Z\\d=])[A-Za-z\\d+/]{10,}={0,2}"
              + "|eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*");
  private static final Pattern PARAMETER =
      Pattern.compile("(?<![^?&;#\\s])([\\w.%-]++)=([^&;#\\s]++)");
  private static final Pattern USER_INFO = Pattern.compile("(?<=://)([^\\s/:@]*+):([^\\s/@]++)@");
  private static final Pattern NO_LETTER = Pattern.compile("[^a-z]");

  /** A shorter value may be part of another by chance. */
  private static final int SHORTEST_TRACED = 8;

  /** The members of a JSON object that holds a value together with its type. */
  private static final String TYPE = "$type";

  private static final String VALUE = "$value";

  private final Set<String> names = new TreeSet<>();

  /** The longest first, since one may be part of another. */
  private final Set<String> values =
      new TreeSet<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(Function.identity()));

  private Credentials() {}

  /**
   * Removes whole credentials, and masks those within a text.
   *
   * @param sections the headers, properties and variables, by the word that their names start with
   */
  public static Credentials takeFrom(Map<String, ObjectNode> sections) {
    Credentials found = new Credentials();
    sections.forEach((sort, section) -> found.clean(sort, section, found::withoutParameters));
    if (!found.values.isEmpty()) {
      sections.forEach((sort, section) -> found.clean(sort, section, found::withoutCopies));
    }
    return found;
  }

  public static boolean isName(String name) {
    return NAME.matcher(NO_LETTER.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("")).matches();
  }

  /** The names of what was removed, such as {@code header.Cookie}. */
  public List<String> names() {
    return List.copyOf(names);
  }

  /** Masks the credentials in a text about the message, such as its error. */
  public String mask(String text) {
    String masked = withoutCopies(text);
    return PARAMETER
        .matcher(masked)
        .replaceAll(
            it ->
                Matcher.quoteReplacement(
                    isName(it.group(1)) ? it.group(1) + "=" + MASK : it.group()));
  }

  private JsonNode clean(String path, JsonNode node, UnaryOperator<String> masker) {
    if (node instanceof ObjectNode typed && typed.has(TYPE)) {
      typed.set(VALUE, clean(path, typed.get(VALUE), masker));
    } else if (node instanceof ObjectNode members) {
      for (Map.Entry<String, JsonNode> member : new ArrayList<>(members.properties())) {
        String name = path + "." + member.getKey();
        if (isCredential(member.getKey(), member.getValue())) {
          note(name, members.remove(member.getKey()));
        } else {
          member.setValue(clean(name, member.getValue(), masker));
        }
      }
    } else if (node instanceof ArrayNode items) {
      for (int i = 0; i < items.size(); i++) {
        if (isCredential("", items.get(i))) {
          note(path, items.set(i, NullNode.instance));
        } else {
          items.set(i, clean(path, items.get(i), masker));
        }
      }
    } else if (node.isTextual()) {
      String masked = masker.apply(node.asText());
      if (!masked.equals(node.asText())) {
        names.add(path);
        return TextNode.valueOf(masked);
      }
    }
    return node;
  }

  /** A flag such as {@code hasToken} is no credential, despite its name. */
  private static boolean isCredential(String name, JsonNode value) {
    JsonNode bare = value.has(TYPE) ? value.get(VALUE) : value;
    return (isName(name) && !bare.isNull() && !bare.isBoolean())
        || (bare.isTextual() && FORM.matcher(bare.asText()).matches());
  }

  private void note(String name, JsonNode value) {
    names.add(name);
    trace(value);
  }

  private void trace(JsonNode value) {
    if (value.has(TYPE)) {
      trace(value.get(VALUE));
    } else if (value.isContainerNode()) {
      value.forEach(this::trace);
    } else {
      trace(value.asText());
      // What follows a scheme such as "Bearer" may have been copied alone.
      trace(value.asText().replaceFirst("^\\w+ ", ""));
    }
  }

  private void trace(String value) {
    if (value.length() >= SHORTEST_TRACED) {
      values.add(value);
    }
  }

  private String withoutParameters(String text) {
    if (text.indexOf('=') < 0 && text.indexOf('@') < 0) {
      return text;
    }
    String masked =
        PARAMETER
            .matcher(text)
            .replaceAll(
                it ->
                    Matcher.quoteReplacement(
                        isName(decoded(it.group(1)))
                            ? it.group(1) + "=" + traced(it.group(2))
                            : it.group()));
    return USER_INFO
        .matcher(masked)
        .replaceAll(it -> Matcher.quoteReplacement(it.group(1) + ":" + traced(it.group(2)) + "@"));
  }

  private String traced(String value) {
    trace(value);
    trace(decoded(value));
    return MASK;
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }

  private String withoutCopies(String text) {
    String masked = text;
    for (String value : values) {
      masked = masked.replace(value, MASK);
    }
    return masked;
  }
}
