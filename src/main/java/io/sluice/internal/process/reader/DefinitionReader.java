package io.sluice.internal.process.reader;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import java.util.Optional;

/** Declares and reads the keys of one kind of process. */
public interface DefinitionReader {
  /** The value of the key {@code kind}. */
  String kind();

  /**
   * The keys that the kind adds to those of every process. Only these can be read. They are also
   * what editors offer, and what a misspelt key is compared with.
   */
  KeySet keys();

  /**
   * Reads the kind's keys. Mistakes are reported through the section, never thrown. Read every key
   * before giving up, so that the user sees all mistakes at once.
   *
   * @return the definition without its invalid parts, or nothing if too little of it is valid
   */
  Optional<ProcessDefinition> read(ProcessBasics basics, Section section, ProcessScope scope);

  /** Whether a process of that name may appear later, without a file. Others may then name it. */
  default boolean expects(String process) {
    return false;
  }
}
