package io.sluice.internal.sync.pull;

import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the documents whose rows would lose a value if some items were taken for absent. */
record ValueLossCheck(SyncMapping mapping, SyncTables tables) {

  /** The main rows of some documents, by UNID. */
  Map<String, MainRow> rowsOf(List<MappedDocument> chunk) {
    return tables.rowsOf(chunk.stream().map(MappedDocument::unid).toList());
  }

  Set<MappedDocument> losing(
      List<MappedDocument> chunk, Map<String, MainRow> rows, Set<String> items) {
    Set<MappedDocument> losing = new LinkedHashSet<>(losingInMain(chunk, rows, items));
    for (int child = 0; child < tables.childTables().size(); child++) {
      losing.addAll(losingInChild(chunk, child, items));
    }
    return losing;
  }

  private List<MappedDocument> losingInMain(
      List<MappedDocument> chunk, Map<String, MainRow> rows, Set<String> items) {
    int[] positions =
        Arrays.stream(mapping.delivered())
            .filter(i -> items.contains(mapping.field(i).source().item()))
            .toArray();
    if (positions.length == 0) {
      return List.of();
    }
    // What an absent item reads as, which is null unless its column has a default.
    @Nullable Object[] absent = mapping.read(Map.of()).values();
    return chunk.stream()
        .filter(
            document -> {
              MainRow row = rows.get(document.unid());
              return row != null
                  && Arrays.stream(positions)
                      .anyMatch(i -> !RowIdentity.same(row.value(i), absent[i]));
            })
        .toList();
  }

  private List<MappedDocument> losingInChild(
      List<MappedDocument> chunk, int child, Set<String> items) {
    if (mapping.definition().children().get(child).rows().stream()
        .flatMap(List::stream)
        .noneMatch(source -> items.contains(source.item()))) {
      return List.of();
    }
    Map<String, List<@Nullable Object[]>> stored =
        tables.childTables().get(child).rowsOf(chunk.stream().map(MappedDocument::unid).toList());
    return chunk.stream()
        .filter(
            document ->
                !RowEdit.betweenChildRows(
                        stored.getOrDefault(document.unid(), List.of()),
                        document.children().get(child))
                    .isEmpty())
        .toList();
  }
}
