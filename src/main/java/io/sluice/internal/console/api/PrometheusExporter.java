package io.sluice.internal.console.api;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.NamingConvention;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.core.instrument.util.DoubleFormat;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.SluiceMeters;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Prints Sluice's meters in Prometheus's text format. Micrometer's Prometheus registry is not used
 * for this: Spring Boot would find it on a host's class path, and switch on an export of its own.
 */
final class PrometheusExporter {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final SluiceMeters meters;

  PrometheusExporter(Operations operations) {
    meters = new SluiceMeters(operations, registry);
  }

  synchronized String scrape() throws IOException {
    meters.refresh();
    // For each metric, the lines that describe it and its samples.
    Map<String, SortedSet<String>> metrics = new TreeMap<>();
    meters.gaugeIds().forEach(id -> metrics.put(headerOf(id), new TreeSet<>()));
    for (Meter meter : registry.getMeters()) {
      metrics
          .computeIfAbsent(headerOf(meter.getId()), any -> new TreeSet<>())
          .add(nameOf(meter.getId()) + sampleOf(meter));
    }
    StringBuilder text = new StringBuilder();
    metrics.forEach((header, samples) -> text.append(header).append(String.join("", samples)));
    return text.toString();
  }

  private static String headerOf(Meter.Id id) {
    return "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
        .formatted(nameOf(id), id.getDescription(), SqlValues.word(id.getType()));
  }

  private static String nameOf(Meter.Id id) {
    return id.getConventionName(NamingConvention.snakeCase)
        + (id.getBaseUnit() == null ? "" : "_" + id.getBaseUnit())
        + (id.getType() == Meter.Type.COUNTER ? "_total" : "");
  }

  /** The labels, with {@code process} first, and the value. */
  private static String sampleOf(Meter meter) {
    StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
    meter.getId().getTags().stream()
        .sorted(Comparator.comparing(tag -> !tag.getKey().equals("process")))
        .forEach(tag -> labels.add(tag.getKey() + "=\"" + escaped(tag.getValue()) + '"'));
    return labels
        + " "
        + DoubleFormat.wholeOrDecimal(meter.measure().iterator().next().getValue())
        + "\n";
  }

  private static String escaped(String label) {
    return label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
