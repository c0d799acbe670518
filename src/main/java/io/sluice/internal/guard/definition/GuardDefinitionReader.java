package io.sluice.internal.guard.definition;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.RouteFolder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads the process files of the kind {@code route}. */
public record GuardDefinitionReader(Predicate<String> guards) implements DefinitionReader {
  @Override
  public String kind() {
    return RouteFolder.KIND;
  }

  @Override
  public boolean expects(String process) {
    return guards.test(process);
  }

  @Override
  public Optional<ProcessDefinition> read(ProcessBasics basics, Section section) {
    Map<String, GuardDefinition.StepTuning> steps = new HashMap<>();
    for (Section.Entry step : section.get("steps").entries()) {
      Optional<String> id = step.key().text();
      Optional<Disposition> disposition = step.value().oneOf(Disposition.class);
      if (id.isPresent() && disposition.isPresent()) {
        steps.put(id.get(), new GuardDefinition.StepTuning(step.key().place(), disposition.get()));
      }
    }
    return Optional.of(
        new GuardDefinition(
            basics,
            section.get("key").located(GuardDefinitionReader::checkedKey).orElse(null),
            section.get("onFailure").oneOf(Disposition.class).orElse(Disposition.REDIRECT),
            steps,
            section.get("resolvedBy").processes(),
            section.get("repeats").oneOf("skip", "load").filter("load"::equals).isPresent()));
  }

  /** A constant would give all records one key, so that each would supersede the one before. */
  private static String checkedKey(String text) {
    if (!text.equals("none") && !text.contains("${") && !text.contains("$simple{")) {
      throw new IllegalArgumentException(
          "\"%s\" is the same for every record. Write an expression such as \"${body[id]}\", or none"
              .formatted(text));
    }
    return text;
  }
}
