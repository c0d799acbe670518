package io.sluice.internal.process.file;

import io.sluice.internal.process.problem.Problems;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Parses a YAML file, and turns the parser's failures into problems. */
public final class YamlFile {
  private static final int MOST_LEVELS = 50;

  private YamlFile() {}

  public static Optional<YamlNode> parse(ConfigFile file, Problems problems) {
    return parse(file, problems, MOST_LEVELS);
  }

  public static Optional<YamlNode> parse(ConfigFile file, Problems problems, int mostLevels) {
    // One buffer for the whole text, so that no surrogate pair is torn in two.
    LoadSettings settings = LoadSettings.builder().setBufferSize(file.text().length() + 2).build();
    try {
      var events = new Parse(settings).parseString(file.text()).iterator();
      // After a syntax error the earlier findings are dropped, since they usually follow from it.
      Problems mistakes = new Problems();
      YamlNode document = new YamlComposer(file.name(), events, mistakes, mostLevels).document();
      problems.addAll(mistakes);
      return Optional.of(document);
    } catch (MarkedYamlEngineException e) {
      problems.add(YamlComposer.placeOf(file.name(), e.getProblemMark()), explain(file, e));
    } catch (ReaderException e) {
      problems.add(
          file.placeOf(Math.max(0, file.text().indexOf(e.getCodePoint()))),
          "YAML does not allow the character U+%04X".formatted(e.getCodePoint()));
    } catch (YamlEngineException e) {
      problems.add(file.placeOf(0), "this is not valid YAML: " + e.getMessage());
    }
    return Optional.empty();
  }

  private static String explain(ConfigFile file, MarkedYamlEngineException failure) {
    int line = YamlComposer.placeOf(file.name(), failure.getProblemMark()).line();
    int start = YamlComposer.placeOf(file.name(), failure.getContextMark()).line();
    String text = file.text().lines().skip(line - 1L).findFirst().orElse("");
    String context =
        failure.getContextMark().isPresent() && start != line
            ? " (" + failure.getContext() + " from line " + start + ")"
            : "";
    return "this is not valid YAML: " + failure.getProblem().strip() + context + "." + hint(text);
  }

  private static String hint(String line) {
    if (line.matches(" *\t.*")) {
      return " Indent with spaces, not tabs.";
    }
    if (line.matches("[^\"']*(\"[^\"]*\"[^\"']*)*\\{\\{.*")) {
      return " " + YamlComposer.QUOTE_PLACEHOLDER;
    }
    if (line.matches(".*\"[^\"]*\\\\.*")) {
      return " Use single quotes around a text with a backslash.";
    }
    return line.matches(".*: +[*%@`|].*") ? " Put the value in quotes." : "";
  }
}
