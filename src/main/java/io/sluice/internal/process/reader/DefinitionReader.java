package io.sluice.internal.process.reader;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Section;
import java.util.Optional;

/** Reads the process files of one kind. */
public interface DefinitionReader {

  /** The value of the key {@code kind}. */
  String kind();

  /**
   * Reads the keys that the kind adds to those of every kind. Mistakes are reported through the
   * section, never thrown.
   *
   * @return the definition less its faulty parts, or nothing if too little of it is sound
   */
  Optional<ProcessDefinition> read(ProcessBasics basics, Section section);

  /** Whether a process of that name may turn up later, with no file. Others may then name it. */
  default boolean expects(String process) {
    return false;
  }
}
