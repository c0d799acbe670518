package io.sluice.internal.sync.merge;

import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fails each document of a chunk that would take a key which another document keeps, or takes
 * first.
 */
record DuplicateKeyCheck(SyncMapping mapping, SyncTables tables) {

  List<MergedDocument> check(List<MergedDocument> chunk) {
    if (mapping.key().length == 0) {
      return chunk;
    }
    Map<@Nullable String, MergedDocument> byUnid = new HashMap<>();
    Map<String, List<MainRow>> holdersOfSentKeys = new HashMap<>();
    for (MergedDocument document : chunk) {
      byUnid.put(document.unid(), document);
      if (document.isWritable() && sendsKey(document)) {
        holdersOfSentKeys.put(
            document.unid(),
            tables.rowsWithKeyOf(Collections.singletonList(document.merge().row().values())));
      }
    }
    List<MergedDocument> checked = new ArrayList<>(chunk);
    // A document that fails keeps its old key, which another may have counted on, so this repeats.
    for (boolean anyFailed = true; anyFailed; ) {
      anyFailed = false;
      Map<String, String> claims = new HashMap<>();
      for (int i = 0; i < checked.size(); i++) {
        MergedDocument document = checked.get(i);
        List<MainRow> holders =
            holdersOfSentKeys.getOrDefault(
                document.unid(), document.matched().match().keyHolders());
        String rival = rivalOf(document, holders, byUnid, claims);
        if (rival != null) {
          checked.set(
              i,
              document.failing(
                  List.of(
                      mapping.duplicateKey(
                          document.matched().values().row(), "is that of " + rival))));
          byUnid.put(document.unid(), checked.get(i));
          anyFailed = true;
        }
      }
    }
    return checked;
  }

  /**
   * Describes who else has the key that a document is about to take. If nobody has, the document
   * claims it.
   */
  private @Nullable String rivalOf(
      MergedDocument document,
      List<MainRow> holders,
      Map<@Nullable String, MergedDocument> byUnid,
      Map<String, String> claims) {
    String key = document.isWritable() && document.matched().selected() ? keyOf(document) : null;
    if (key == null || keepsKey(document, key)) {
      return null;
    }
    MainRow own = document.matched().row();
    for (MainRow row : holders) {
      MergedDocument other = byUnid.get(row.unid());
      boolean givesKeyUp = other != null && other.isWritable() && !key.equals(keyOf(other));
      boolean isOwn = own != null && Objects.equals(row.unid(), own.unid());
      if (row.isActiveWithKey(mapping, key) && !givesKeyUp && !isOwn) {
        return row.unid() == null ? "another row" : "the document " + row.unid();
      }
    }
    String first = claims.putIfAbsent(key, document.unid());
    return first == null ? null : "the document " + first;
  }

  private boolean keepsKey(MergedDocument document, String key) {
    MainRow row = document.matched().row();
    return row != null
        && row.isActiveWithKey(mapping, key)
        && !document.matched().takesRowOver()
        && !sendsKey(document);
  }

  private @Nullable String keyOf(MergedDocument document) {
    return mapping.keyOf(document.merge().row().values());
  }

  private boolean sendsKey(MergedDocument document) {
    List<Integer> outgoing = document.merge().outgoing();
    return !outgoing.isEmpty() && Arrays.stream(mapping.key()).anyMatch(outgoing::contains);
  }
}
