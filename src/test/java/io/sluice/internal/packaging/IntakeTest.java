package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.TestHome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.support.processor.idempotent.FileIdempotentRepository;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Test;

class IntakeTest extends OnAPackage {
  @Test
  void filesOfEveryShapeAreTakenApart() {
    orders();
    home.deliver("orders-1.json", "\uFEFF [" + order("A1") + ",\r", order("A2") + "]");
    home.deliver("orders-2.json", order("A3").replace(", ", ",\n"));
    home.deliver("orders-3.txt", order("A4"), "", order("A5"));
    home.deliver("orders-4.json", "{\"id\": ");
    home.deliver("orders-5.json", "[" + order("A6") + ",");
    home.runOnce();

    assertThat(booked()).containsExactly("A1", "A2", "A3", "A4", "A5");
    assertThat(home.rows("select source, payload from sluice_held"))
        .containsExactly("orders-4.json,{\"id\":");
    assertThat(home.files("rejected")).containsExactly("orders-5.json", "orders-5.json.error.txt");
  }

  @Test
  void bodiesOfEveryShapeAreTakenApartAndLimitsRefuseThemWhole() {
    home.set("sluice.limits.record", "4KB")
        .set("sluice.limits.body", "8KB")
        .set("sluice.limits.depth", "3");
    orders();
    home.start();
    send(Map.of("id", "A1", "customer", "A", "amount", new BigDecimal("0.10")));
    send(
        new ByteArrayInputStream(
            (order("A2") + "\r\n" + order("A3")).getBytes(StandardCharsets.UTF_8)));
    send("[" + order("A4") + " , \"text\", 7]");
    send("[" + order("A5"));
    send("{\"id\": \"A6\", \"id\": \"A7\"}\0");
    String longKey = "é".repeat(1500) + "\\u0000";
    send("{\"id\": \"A8\", \"customer\": \"A\", \"amount\": 1, \"x\": \"\\ud800\"}");
    send("{\"id\": \"" + longKey + "\"}");
    send("{\"id\": \"" + longKey + "\"}");

    Map.of(
            "record",
            "{\"x\": \"" + "x".repeat(5000) + "\"}",
            "depth",
            "{\"x\": [[[[1]]]]}",
            "body",
            "{},".repeat(3000) + "{}")
        .forEach(
            (limit, message) ->
                assertThatThrownBy(() -> send("[" + order("B1") + "," + message + "]"))
                    .rootCause()
                    .hasMessageContaining("sluice.limits." + limit));
    assertThatThrownBy(() -> sendTo("orders/ordre", "{}"))
        .rootCause()
        .hasMessageContaining("Unknown interface \"ordre\"")
        .hasMessageContaining("\"order\"");
    home.settle();

    assertThat(booked()).containsExactly("A1", "A2", "A3", "A4", "A8");
    assertThat(
            home.rows(
                "select left(payload, 9), code from sluice_held join sluice_errors e on held_id = id where e.status = 'open' order by id"))
        .containsExactly(
            "\"text\",MALFORMED_ROW",
            "7,MALFORMED_ROW",
            "[{\"id\": \",MALFORMED_ROW",
            "{\"id\": \"A,MALFORMED_ROW",
            "{\"id\": \"é,DELIVERY_FAILED");
  }

  @Test
  void runOnceTakesWhatAConsumerHasAndDeliversToFiles() throws IOException {
    orders(
        "interfaces: {order: {from: 'file:{{sluice.home}}/in?maxMessagesPerPoll=1'}}",
        "to: 'file:{{sluice.home}}/data/out'");
    Path in = Files.createDirectories(home.root().resolve("in"));
    Files.writeString(in.resolve("one.json"), "{\"id\": 1, \"amount\": 1.50}");
    Files.writeString(in.resolve("two.json"), "{\"id\": 1, \"amount\": 1.50}");

    assertThat(home.runOnce())
        .containsExactly(
            "orders message: 1 selected, 1 skipped", "orders message: 1 selected, 1 inserted");

    assertThat(home.read("data/out/orders-1.json")).isEqualTo("{\"id\":1,\"amount\":1.50}");
    assertThat(in.resolve(".camel").toFile().list()).hasSize(2);
  }

  @Test
  void aSenderIsToldWhenItsMessageCouldNotBeRecorded() {
    orders();
    home.start();
    home.execute("alter table sluice_message add constraint full_disk check (sender_id <> 'A1')");

    assertThatThrownBy(() -> send(order("A1")))
        .hasCauseInstanceOf(RejectedExecutionException.class);
    send(order("A2"));
    home.settle();

    assertThat(booked()).containsExactly("A2");
  }

  @Test
  void aConsumersCharsetIsHeededAndAByteWithoutACharacterIsHeld() throws IOException {
    orders("interfaces: {order: {from: 'file:{{sluice.home}}/in?charset=windows-1252'}}");
    Files.writeString(
        Files.createDirectories(home.root().resolve("in")).resolve("one.jsonl"),
        order("Ä\u0080") + "\n" + order("B\u0081"),
        StandardCharsets.ISO_8859_1);

    home.runOnce();

    assertThat(booked()).containsExactly("Ä€");
    assertThat(home.openErrors()).containsExactly(",MALFORMED_ROW");
  }

  @Test
  void aConsumerThatWouldRepeatOrStrandItsFilesIsRefused() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Map.of(
              "ftp://127.0.0.1:" + server.getLocalPort() + "/in",
              "Set move or delete=true",
              "file:{{sluice.home}}/in?noop=true",
              "be recorded again",
              "file:{{sluice.home}}/in?noop=true&idempotentRepository=#class:"
                  + MemoryIdempotentRepository.class.getName(),
              "outlasts a restart",
              "file:{{sluice.home}}/in?preMove=taken",
              "preMove would strand a file",
              "file:{{sluice.home}}/in?pre-move=taken",
              "preMove would strand a file",
              "file:{{sluice.home}}/in?readLock=idempotent-rename",
              "readLock=idempotent would strand a file")
          .forEach(
              (uri, advice) -> {
                orders("interfaces: {order: {from: '" + uri + "'}}");
                assertThatThrownBy(home::runOnce).hasMessageContaining(advice);
              });
    }
  }

  /** Notes how many messages are recorded whenever it learns of a file. */
  public static final class Remembered extends FileIdempotentRepository {
    static final List<String> RECORDED = new CopyOnWriteArrayList<>();
    static TestHome home;

    public Remembered() {
      setFileStore(home.root().resolve("seen").toFile());
    }

    @Override
    public boolean add(String key) {
      RECORDED.add(home.value("select count(*) from sluice_message"));
      return super.add(key);
    }
  }

  @Test
  void aFileThatStaysIsRememberedOnlyOnceItIsRecorded() throws IOException {
    Remembered.home = home;
    Remembered.RECORDED.clear();
    Files.writeString(Files.createDirectories(home.root().resolve("in")).resolve("a"), order("A1"));
    orders(
        "id:",
        "interfaces: {order: {from: 'file:{{sluice.home}}/in?noop=true&idempotentRepository=#class:%s'}}"
            .formatted(Remembered.class.getName()));

    home.runOnce();
    home.runOnce();

    assertThat(Remembered.RECORDED).containsExactly("1");
    assertThat(booked()).containsExactly("A1");
  }
}
