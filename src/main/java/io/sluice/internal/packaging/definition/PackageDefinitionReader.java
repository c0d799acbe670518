package io.sluice.internal.packaging.definition;

import com.fasterxml.jackson.core.JsonPointer;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Format;
import io.sluice.internal.packaging.definition.PackageDefinition.Collect;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.definition.PackageDefinition.Packaging;
import io.sluice.internal.process.FileIntake;
import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.IntakeReader;
import io.sluice.internal.process.value.Scalars;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the process files of the kind {@code package}.
 *
 * @param standalone whether Sluice has the Camel context to itself, so that it knows every scheme
 */
public record PackageDefinitionReader(boolean standalone) implements DefinitionReader {
  private static final int USUAL_MESSAGES = 100;
  private static final int MOST_MESSAGES = 50_000;
  private static final int USUAL_BYTES = 1000 * 1024;
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]*");
  private static final Pattern URI = Pattern.compile("(?s)([a-zA-Z][\\w+-]*):.+");

  @Override
  public String kind() {
    return "package";
  }

  @Override
  public Optional<ProcessDefinition> read(ProcessBasics basics, Section section) {
    JsonPointer id = section.get("id").as(PackageDefinitionReader::pointer).orElse(null);
    JsonPointer key = section.get("correlate").as(PackageDefinitionReader::pointer).orElse(null);
    Value declared = section.require("interfaces");
    List<Interface> interfaces = new ArrayList<>();
    declared.entries().forEach(entry -> readInterface(entry, id, key).ifPresent(interfaces::add));
    if (declared.section().filter(keys -> keys.entries().isEmpty()).isPresent()) {
      declared.report("interfaces needs at least one, such as \"order: {}\"");
    }
    Packaging packaging = packaging(section);
    Collect collect =
        section.get("collect").section().map(keys -> collect(keys, interfaces)).orElse(null);
    List<Located> resolvedBy = section.get("resolvedBy").processes();
    boolean loadsRepeats =
        section.get("repeats").oneOf("skip", "load").filter("load"::equals).isPresent();
    return section
        .require("to")
        .located(uri -> destination(uri, basics.name()))
        .map(
            to ->
                new PackageDefinition(
                    basics,
                    interfaces,
                    packaging,
                    collect,
                    to,
                    resolvedBy,
                    loadsRepeats,
                    section.settings().retention()));
  }

  private Optional<Interface> readInterface(
      Section.Entry entry, @Nullable JsonPointer id, @Nullable JsonPointer key) {
    Optional<String> name = entry.key().as(PackageDefinitionReader::name);
    Section keys = entry.value().section().orElse(null);
    if (keys == null) {
      return Optional.empty();
    }
    Optional<Section> file = keys.get("file").section("match");
    FileIntake files = file.flatMap(IntakeReader::read).orElse(null);
    FileLayout layout = file.map(PackageDefinitionReader::layout).orElse(FileLayout.DEFAULT);
    Located from = keys.get("from").located(this::endpoint).orElse(null);
    JsonPointer ownId = keys.get("id").as(PackageDefinitionReader::pointer).orElse(id);
    JsonPointer ownKey = keys.get("correlate").as(PackageDefinitionReader::pointer).orElse(key);
    return name.map(it -> new Interface(it, files, layout, from, ownId, ownKey));
  }

  private static FileLayout layout(Section file) {
    Optional<Format> format =
        file.get("format")
            .oneOf("json", "jsonl")
            .map(it -> Format.valueOf(it.toUpperCase(Locale.ROOT)));
    Charset charset = file.get("charset").as(Scalars::charset).orElse(StandardCharsets.UTF_8);
    return new FileLayout(format.orElse(null), charset, true, null, true, null, null);
  }

  private static Packaging packaging(Section process) {
    Optional<Section> keys = process.get("packaging").section("enabled");
    boolean enabled = keys.flatMap(it -> it.get("enabled").flag()).orElse(true);
    int messages =
        keys.flatMap(it -> it.get("messages").as(text -> Scalars.number(text, 1, MOST_MESSAGES)))
            .orElse(USUAL_MESSAGES);
    int bytes = keys.flatMap(it -> it.get("size").as(Scalars::size)).orElse(USUAL_BYTES);
    Duration wait = keys.flatMap(it -> it.get("wait").as(Scalars::duration)).orElse(Duration.ZERO);
    if (!process
        .settings()
        .get("sluice.packaging.enabled")
        .map(String::strip)
        .map(Scalars::flag)
        .orElse(true)) {
      return new Packaging(Mode.UNRECORDED, 1, bytes, Duration.ZERO);
    }
    return enabled
        ? new Packaging(Mode.PACKAGED, messages, bytes, wait)
        : new Packaging(Mode.SINGLY, 1, bytes, Duration.ZERO);
  }

  private static Collect collect(Section keys, List<Interface> interfaces) {
    List<String> names = interfaces.stream().map(Interface::name).toList();
    List<String> required =
        keys.get("require")
            .each(it -> it.text().filter(name -> it.isAmong("interface", name, names)));
    if (!keys.has("count") && !keys.has("timeout") && keys.get("require").items().isEmpty()) {
      keys.lacks(
          keys.place(),
          "collect needs \"count\", \"timeout\" or \"require\"",
          "count",
          "timeout",
          "require");
    }
    return new Collect(
        keys.get("count").as(Scalars::positive).orElse(0),
        keys.get("timeout").as(PackageDefinitionReader::timeout).orElse(null),
        Set.copyOf(required),
        keys.settings().limits().recordBytes());
  }

  private static Duration timeout(String text) {
    Duration timeout = Scalars.duration(text);
    if (timeout.isZero()) {
      throw Scalars.refusal(text, "a duration above zero");
    }
    return timeout;
  }

  private static String name(String text) {
    if (!NAME.matcher(text).matches()) {
      throw Scalars.refusal(text, "a name of letters, digits, \"_\", \"-\" and \".\"");
    }
    return text;
  }

  private static JsonPointer pointer(String text) {
    if (!text.startsWith("/")) {
      throw Scalars.refusal(
          text, "a JSON pointer, such as /" + text.replaceFirst("^\\$\\.", "").replace('.', '/'));
    }
    return JsonPointer.compile(text);
  }

  private String destination(String uri, String process) {
    if (uri.matches("(?s)sluice:(//)?message:" + Pattern.quote(process) + "/.*")) {
      throw new IllegalArgumentException("a process cannot deliver to itself");
    }
    return endpoint(uri);
  }

  /** The URI is not repeated, since it may hold a password. */
  private String endpoint(String uri) {
    Matcher parts = URI.matcher(uri);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "this is not a Camel URI, such as \"sql:insert …\" or \"kafka:orders\"");
    }
    String scheme = parts.group(1);
    if (standalone
        && getClass().getResource("/META-INF/services/org/apache/camel/component/" + scheme)
            == null) {
      throw new IllegalArgumentException("Sluice has no Camel component called \"" + scheme + "\"");
    }
    return uri;
  }
}
