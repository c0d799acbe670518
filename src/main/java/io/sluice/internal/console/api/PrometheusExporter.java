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
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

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
    StringBuilder text = new StringBuilder();
    registry.getMeters().stream()
        .collect(
            Collectors.groupingBy(
                meter -> nameOf(meter.getId()), TreeMap::new, Collectors.toList()))
        .forEach(
            (name, family) -> {
              Meter.Id id = family.get(0).getId();
              text.append("# HELP %s %s\n".formatted(name, id.getDescription()));
              text.append("# TYPE %s %s\n".formatted(name, SqlValues.word(id.getType())));
              family.stream().map(meter -> name + sampleOf(meter)).sorted().forEach(text::append);
            });
    return text.toString();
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
