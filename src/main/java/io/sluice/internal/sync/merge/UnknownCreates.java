package io.sluice.internal.sync.merge;

import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.ValuePair;
import io.sluice.internal.sync.tables.MainRow;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a new row has the values of a document that carries an origin, although no create
 * is on record. Domino thus shows a restore that has taken the home back too. The origin alone
 * proves nothing, since a copy of a document has it, and so has a document of another sync.
 */
final class UnknownCreates implements Predicate<MainRow> {
  private final SyncMapping mapping;
  private final Collection<MatchedDocument> documents;

  /** The documents' values, for each set of columns that some row has filled. */
  private final Map<List<Integer>, Set<List<@Nullable String>>> values = new HashMap<>();

  UnknownCreates(SyncMapping mapping, Collection<MatchedDocument> documents) {
    this.mapping = mapping;
    this.documents = documents;
  }

  /** Only what a create would send counts, since Domino may fill the other items. */
  @Override
  public boolean test(MainRow row) {
    List<Integer> given =
        Arrays.stream(mapping.delivered())
            .filter(i -> mapping.field(i).source().item() != null && row.value(i) != null)
            .boxed()
            .toList();
    return values.computeIfAbsent(given, this::ofDocuments).contains(identities(given, row::value));
  }

  private Set<List<@Nullable String>> ofDocuments(List<Integer> given) {
    return documents.stream()
        .map(document -> identities(given, document.values()::valueAt))
        .collect(Collectors.toSet());
  }

  private static List<@Nullable String> identities(
      List<Integer> given, IntFunction<@Nullable Object> valueAt) {
    return given.stream()
        .<@Nullable String>map(i -> ValuePair.looseIdentity(valueAt.apply(i)))
        .toList();
  }
}
