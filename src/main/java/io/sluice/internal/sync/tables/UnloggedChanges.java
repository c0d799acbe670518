package io.sluice.internal.sync.tables;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.state.AgreementStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Notices what has happened to a table in a further database without firing its triggers. What it
 * writes commits with the run's first chunk.
 */
public final class UnloggedChanges {
  private final Run run;
  private final SyncDefinition definition;
  private final SyncTables tables;
  private final ChangeTriggers triggers;

  public UnloggedChanges(Run run, SyncDefinition definition, SyncTables tables) {
    this.run = run;
    this.definition = definition;
    this.tables = tables;
    triggers = tables.session().dialect().changeTriggers();
  }

  /**
   * A row that a cascade has deleted cannot be told for sure from one that a truncation has. So it
   * neither comes back nor deletes its document, and a person decides.
   */
  public void noticeCascades() {
    if (!definition.back().deletes()
        || !triggers.missesCascades(tables.session(), tables.main().sql())
        || !tables.changes().truncations().isEmpty()) {
      return;
    }
    AgreementStore agreements = tables.agreements();
    long paired = tables.session().number("select count(unid) from " + tables.main().sql());
    if (paired == agreements.count()) {
      return;
    } else if (paired == 0) {
      tables.changes().addTruncation();
      return;
    }
    long found = 0;
    for (List<String> page = agreements.unidsAfter("");
        !page.isEmpty();
        page = agreements.unidsAfter(page.get(page.size() - 1))) {
      run.giveUpIfStopping();
      found += markMissingAmong(page);
    }
    if (found > 0) {
      run.warn(
          "%d rows are gone without a trigger, as after a cascade. Each is a conflict if its document exists"
              .formatted(found));
    }
  }

  private int markMissingAmong(List<String> page) {
    List<String> missing = new ArrayList<>(page);
    missing.removeIf(unid -> !Document.isUnid(unid));
    missing.removeAll(tables.rowsOf(missing).keySet());
    Map<String, Boolean> logged = tables.changes().among(missing);
    missing.removeIf(unid -> logged.getOrDefault(unid, false));
    List<String> marked = new ArrayList<>();
    tables
        .agreements()
        .of(missing)
        .forEach(
            (unid, agreement) -> {
              if (agreement.active() && !agreement.rowDeleted()) {
                tables.agreements().put(unid, agreement.goneUnseen());
                marked.add(unid);
              }
            });
    tables.changes().add(marked, false);
    return marked.size();
  }
}
