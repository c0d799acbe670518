package io.sluice.internal.process.file;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import java.io.IOException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Reads a properties file entry by entry, since {@link Properties} forgets the lines. */
public final class PropertiesFile {
  private PropertiesFile() {}

  /** The values by key. Of a repeated key the last one counts, as everywhere in Java. */
  public static Map<String, Located> parse(ConfigFile file, Problems problems) {
    Map<String, Located> values = new LinkedHashMap<>();
    List<String> lines = file.text().lines().toList();
    int first = 0;
    while (first < lines.size()) {
      int end = endOfEntry(lines, first);
      Place place = new Place(file.name(), first + 1, 1);
      Properties entry = load(String.join("\n", lines.subList(first, end)), place, problems);
      for (String key : entry.stringPropertyNames()) {
        values.put(key, new Located(entry.getProperty(key), place));
      }
      first = end;
    }
    return values;
  }

  private static int endOfEntry(List<String> lines, int first) {
    String start = lines.get(first).stripLeading();
    boolean comment = start.startsWith("#") || start.startsWith("!");
    int end = first + 1;
    while (!comment && end < lines.size() && isContinued(lines.get(end - 1))) {
      end++;
    }
    return end;
  }

  private static boolean isContinued(String line) {
    return line.replace("\\\\", "").endsWith("\\");
  }

  private static Properties load(String entry, Place place, Problems problems) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(entry));
    } catch (IOException | IllegalArgumentException e) {
      problems.add(place, "a backslash starts an escape here. Write \\\\ for a backslash.");
    }
    return properties;
  }
}
