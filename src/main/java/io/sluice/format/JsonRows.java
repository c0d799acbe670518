package io.sluice.format;

/** The records of a JSON file, whose members can be had without declaring them. */
sealed interface JsonRows extends Rows permits JsonArrayRows, JsonLinesRows {

  JsonMembers members();

  /** Where the current record starts. */
  long line();
}
