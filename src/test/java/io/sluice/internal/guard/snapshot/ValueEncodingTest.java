package io.sluice.internal.guard.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.format.Limits;
import io.sluice.internal.run.camel.JsonMapBody;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.camel.impl.engine.DefaultClassResolver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** What is held comes back as it was, or is refused. */
class ValueEncodingTest {
  enum Unit {
    PIECE
  }

  record Line(String item, long amount, Unit unit) {}

  static class Order {
    private int id;
    private final List<Line> lines = new ArrayList<>();
    private Object note;
  }

  static final class Immutable {
    private final BigDecimal total;

    Immutable(BigDecimal total) {
      this.total = total;
    }

    BigDecimal getTotal() {
      return total;
    }
  }

  static final class Closed {
    private final String secret;

    Closed(String secret) {
      this.secret = secret;
    }

    @Override
    public String toString() {
      return secret;
    }
  }

  static Stream<Object[]> values() {
    Order order = new Order();
    order.id = 7;
    order.lines.add(new Line("nail", 3, Unit.PIECE));
    order.note = 0.1f;
    return Stream.of(
            "nul \0, half \ud83d, whole 😀",
            1,
            1L << 60,
            true,
            0.1,
            'c',
            new BigDecimal("12.300"),
            new BigInteger("9".repeat(40)),
            new UUID(1, 2),
            LocalDate.of(2024, 2, 29),
            LocalDateTime.of(2024, 2, 29, 0, 0, 0, 1),
            ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Berlin]"),
            new java.util.Date(1),
            java.sql.Date.valueOf("2024-02-29"),
            java.sql.Timestamp.valueOf("2024-02-29 01:02:03.000000004"),
            "ä".getBytes(StandardCharsets.UTF_8),
            new byte[] {-1, 0},
            new int[] {1},
            new String[] {"a", null},
            new ArrayList<>(Arrays.asList(1, null, new LinkedList<>(List.of(2L)))),
            new TreeMap<>(Map.of(1, "a")),
            new LinkedHashMap<>(Map.of("$type", "long", "$value", "1")),
            new HashSet<>(Set.of("a")),
            new java.util.AbstractMap.SimpleEntry<>("a", 1),
            TypedJson.parse("{\"a\": [1.50, 3000000000, null]}").orElseThrow(),
            order,
            new Immutable(BigDecimal.TEN))
        .map(value -> new Object[] {value});
  }

  private static ExchangeSnapshot snapshotOf(Object body) {
    return new ExchangeSnapshot(
        "message",
        ValueEncoder.encode(body, Limits.DEFAULT),
        TypedJson.NODES.objectNode(),
        TypedJson.NODES.objectNode(),
        TypedJson.NODES.objectNode(),
        List.of(),
        List.of());
  }

  @Test
  void bodyOfAPackageKeepsTheTypeNameThatHeldRecordsHave() {
    JsonMapBody body = new JsonMapBody(Map.of("id", 7));

    assertThat(ValueEncoder.encode(body, Limits.DEFAULT))
        .hasToString("{\"$type\":\"io.sluice.run.JsonBody\",\"$value\":{\"id\":7}}");
    assertThat(storedAndRead(body)).isInstanceOf(JsonMapBody.class).isEqualTo(body);
  }

  @Test
  void fingerprintIgnoresTheLayoutOfJsonButNoValueOrType() {
    String fingerprint =
        snapshotOf("{\"id\": 1, \"lines\": [{\"a\": 1.50, \"b\": 2}]}").fingerprint();

    assertThat(snapshotOf("{\"lines\":[{\"b\":2,\"a\":1.5}],\"id\":1}").fingerprint())
        .isEqualTo(fingerprint);
    assertThat(snapshotOf("{\"lines\":[{\"b\":2,\"a\":1.51}],\"id\":1}").fingerprint())
        .isNotEqualTo(fingerprint);
    assertThat(snapshotOf("{\"id\":1}").fingerprint())
        .isNotEqualTo(snapshotOf(Map.of("id", 1)).fingerprint());
  }

  private static Object storedAndRead(Object body) {
    byte[] stored = snapshotOf(body).content().getBytes(StandardCharsets.UTF_8);
    assertThat(stored).doesNotContain(0);
    return new ValueDecoder(new DefaultClassResolver())
        .decode(ExchangeSnapshot.read(new String(stored, StandardCharsets.UTF_8)).body());
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("values")
  void valueComesBackEqualAndOfItsClass(Object value) {
    Object back = storedAndRead(value);

    assertThat(back).hasSameClassAs(value);
    assertThat(List.of(back))
        .usingRecursiveComparison()
        .withStrictTypeChecking()
        .isEqualTo(List.of(value));
  }

  @Test
  void rowOfAQueryStillIgnoresCase() {
    Map<String, Object> row = new LinkedCaseInsensitiveMap<>();
    row.put("ID", 1);

    assertThat(((Map<?, ?>) storedAndRead(row)).get("id")).isEqualTo(1);
    assertThat(SnapshotMembers.idOf(snapshotOf(row).body())).isEqualTo("1");
  }

  @Test
  void elementOfXmlKeepsItsNamespace() {
    org.w3c.dom.Node part =
        XmlNodes.parse("<a xmlns='urn:x'><b id='1'>ä</b></a>").getDocumentElement().getFirstChild();

    org.w3c.dom.Element back = (org.w3c.dom.Element) storedAndRead(part);

    assertThat(List.of(back.getNamespaceURI(), back.getAttribute("id"), back.getTextContent()))
        .containsExactly("urn:x", "1", "ä");
  }

  @Test
  void payloadIsPlainJson() {
    assertThat(
            snapshotOf(
                    List.of(
                        new Line("nail", 3, Unit.PIECE),
                        new BigDecimal("1.50"),
                        LocalDate.of(2024, 1, 2)))
                .payload())
        .isEqualTo("[{\"item\":\"nail\",\"amount\":3,\"unit\":\"PIECE\"},1.50,\"2024-01-02\"]");
  }

  @Test
  void whatIsNotDataIsRefused() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    Runnable code = () -> {};

    assertThatThrownBy(() -> snapshotOf(cycle)).hasMessageStartingWith("it contains itself");
    assertThatThrownBy(() -> snapshotOf("x".repeat(9 << 20)))
        .hasMessageContaining("sluice.limits.record");
    for (Object body :
        List.of(
            new Object(), code, Thread.currentThread(), new Closed("x"), List.of(1).iterator())) {
      assertThatThrownBy(() -> snapshotOf(body)).hasMessageEndingWith("is not plain data");
    }
  }
}
