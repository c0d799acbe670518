package io.sluice.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseAddressTest {

  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://db:5432/shop?user=me&password=s3cret, jdbc:postgresql://db:5432/shop",
    "jdbc:h2:file:/data/db;PASSWORD=s3cret, jdbc:h2:file:/data/db",
    "jdbc:mysql://me:s3cret@db/shop, jdbc:mysql://db/shop",
    "jdbc:mysql://me:s3;cr?et@db/shop, jdbc:mysql://db/shop",
    "jdbc:oracle:thin:me/s3cret@db:1521/shop, jdbc:oracle:thin:db:1521/shop",
    "jdbc:db2://db:50000/shop:password=s3cret;, jdbc:db2://db:50000/shop",
    "jdbc:postgresql://db/shop?password=s3@cret, jdbc:postgresql://db/shop"
  })
  void showsNoSecret(String url, String shown) {
    assertThat(new DatabaseAddress(url, "me", "s3cret")).hasToString(shown);
  }
}
