package io.sluice.internal.cli.demo;

import io.sluice.standin.DominoDatabase;
import io.sluice.standin.DominoStandIn;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Demonstrates the kind {@code sync} with the example and the Domino stand-in. */
final class SyncDemo {
  private static final String PROCESS = "config/processes/catalog.yaml";
  private static final String ITEMS =
      "select article_no, title, stock, active from catalog_item order by 1";

  private SyncDemo() {}

  static void run(DemoHome demo) {
    try (DominoStandIn domino = new DominoStandIn(0)) {
      String shipped =
          demo.rewrite(
              PROCESS,
              text ->
                  text.replace("enabled: false", "enabled: true")
                      .replace("{{domino.url}}", domino.url())
                      .replace("{{domino.user}}", "demo")
                      .replace("{{env:DOMINO_PASSWORD}}", "demo"));
      run(demo, domino.database("catalog"));
      demo.rewrite(PROCESS, text -> shipped);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void run(DemoHome demo, DominoDatabase catalog) throws IOException {
    demo.explain(
        "A catalogue lives in Domino, here a simulated one, and a shop reads it from SQL.");
    String anvil = catalog.create("Product", product("A-1", "Anvil"));
    String bucket = catalog.create("Product", product("B-2", "Bucket"));
    String chisel = catalog.create("Product", product("C-3", "Chisel"));
    ByteArrayOutputStream photo = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(200, 150, BufferedImage.TYPE_INT_RGB), "png", photo);
    catalog.attach(anvil, "anvil.png", photo.toByteArray());
    sync(demo);
    demo.sluice(
        "sql",
        "select article_no, name, variant from catalog_item join catalog_image using (unid) order by 3");

    demo.explain(
        "In Domino the bucket is withdrawn, the chisel deleted and the anvil renamed. The shop sells an anvil.");
    catalog.edit(bucket, Map.of("Status", "internal"));
    catalog.delete(chisel);
    catalog.edit(anvil, Map.of("Title", "Anvil, 50 kg"));
    demo.sluice("sql", "update catalog_item set stock = 4 where article_no = 'A-1'");
    sync(demo, "--full");
    demo.sluice("sql", ITEMS);

    demo.explain(
        "Domino's stock is now %s too. When both sides change the same field, a person decides."
            .formatted(catalog.document(anvil).items().path("Stock").asInt()));
    catalog.edit(anvil, Map.of("Title", "Steel anvil"));
    demo.sluice("sql", "update catalog_item set title = 'Forged anvil' where article_no = 'A-1'");
    sync(demo);
    demo.sluice("conflicts", "list");
    demo.sluice(
        "conflicts",
        "settle",
        demo.value("select id from sluice_held where process = 'catalog'"),
        "--sql");
    demo.sluice("run", "--once");
    demo.explain(
        "The title in Domino is now \"%s\"."
            .formatted(catalog.document(anvil).items().path("Title").asText()));
  }

  private static void sync(DemoHome demo, String... options) {
    demo.sluice(
        Stream.concat(Stream.of("trigger", "catalog"), Stream.of(options)).toArray(String[]::new));
    demo.sluice("run", "--once");
  }

  private static Map<String, ?> product(String number, String title) {
    return Map.of(
        "ArticleNo",
        number,
        "Title",
        title,
        "Status",
        "published",
        "Stock",
        5,
        "PriceRegion",
        List.of("EU", "US"),
        "Price",
        List.of(19.9, 22.5),
        "TextEN",
        title);
  }
}
