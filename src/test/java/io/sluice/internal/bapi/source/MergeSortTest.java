package io.sluice.internal.bapi.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergeSortTest {
  @Test
  void severalBatchesAreMergedIntoOneOrder() {
    Random random = new Random(7);
    String filler = "x".repeat(2000);
    List<String> texts = Stream.generate(() -> random.nextInt(3000) + filler).limit(5000).toList();
    List<String> sorted = new ArrayList<>();

    try (MergeSort sort = new MergeSort()) {
      texts.forEach(sort::add);
      for (String text = sort.next(); text != null; text = sort.next()) {
        sorted.add(text);
      }
    }

    assertThat(sorted.equals(texts.stream().sorted().toList())).isTrue();
  }
}
