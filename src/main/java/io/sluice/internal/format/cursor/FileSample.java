package io.sluice.internal.format.cursor;

import io.sluice.internal.format.FileLayout;
import java.util.List;

/**
 * The layout and the column names that were found in a file for which nothing is declared.
 *
 * @param names one for each column. A name is empty if the column has none, as in a file without a
 *     header
 * @param remarks what a person should check about these findings
 */
public record FileSample(FileLayout layout, List<String> names, List<String> remarks) {
  public FileSample {
    names = List.copyOf(names);
    remarks = List.copyOf(remarks);
  }
}
