package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsAndDuplicatesTest extends OnALoad {
  private static final String HEADER = "id,v,name";
  private static final String KEYED = "key: [id]\ncolumns: {id: integer, v: integer, name: text}\n";
  private static final String VERSIONED = KEYED + "version: v\n";

  @Test
  void resentOldFileUndoesNothing() {
    declareWithReference(VERSIONED);
    deliver(HEADER, "1,10,ok", "2,10,no", "3,10,ok", "4,10,ok");

    assertThat(deliver(HEADER, "1,9,", "2,9,ok", "3,9,no", "4,10,"))
        .containsExactly("t file: 4 selected, 1 inserted, 1 updated, 2 skipped");
    know("no");
    assertThat(table()).containsExactly("1,10,ok", "2,10,no", "3,10,ok", "4,10,");
  }

  @Test
  void refusedRowEndsOnceSomeoneHasStoredANewerVersion() {
    home.execute("create table t (id bigint primary key, v bigint, name varchar(9) check (v > 0))");
    declareWithReference(VERSIONED);
    deliver(HEADER, "1,0,ok", "2,1,no");
    assertThat(home.openErrors()).containsExactly("1,REFUSED_BY_DATABASE", "2,UNKNOWN");

    home.execute("insert into t values (1, 2, 'ok')");
    restart();
    work();
    assertThat(home.quarantine()).containsExactly("1,superseded", "2,held");
  }

  @Test
  void discardedVersionSilencesNoLaterRow() {
    declareWithReference(VERSIONED);
    deliver(HEADER, "1,9999,no");
    discard("1,9999,no");

    assertThat(deliver(HEADER, "1,2,no")).containsExactly("t file: 1 selected, 1 held");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "100"})
  void snapshotIsOldOnlyIfTheTableIsNewer(String chunk) {
    home.set("sluice.chunk.rows", chunk);
    declare(VERSIONED + "mode: snapshot");
    deliver(HEADER, "1,1,a", "2,1,a");

    deliver(HEADER, "1,3,c", "1,2,b", "3,1,a");
    assertThat(table()).containsExactly("1,3,c", "3,1,a");
    assertThat(deliver(HEADER, "1,1,a")).singleElement().asString().contains("removed nothing");
    assertThat(table()).containsExactly("1,3,c", "3,1,a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "100"})
  void differingRowsOfOneKeyAreHeldWhateverTheirVersions(String chunk) {
    home.set("sluice.chunk.rows", chunk);
    declareWithReference(VERSIONED + "duplicates: hold");

    assertThat(deliver(HEADER, "1,5,ok", "2,1,ok", "2,01,ok", "1,3,no", "1,5,ok"))
        .containsExactly("t file: 5 selected, 1 inserted, 2 skipped, 2 held");
    assertThat(home.openErrors())
        .containsExactly("1,DUPLICATE_KEY", "1,DUPLICATE_KEY", "1,UNKNOWN");
  }

  @Test
  void discardingOneDuplicateChoosesTheOtherForGood() {
    declare(KEYED + "duplicates: hold");
    deliver(HEADER, "1,1,a", "1,1,b");

    assertThat(discard("1,1,b")).containsExactly("t manual: 1 selected, 1 inserted, 1 released");
    for (int again = 0; again < 2; again++) {
      assertThat(deliver(HEADER, "1,1,a", "1,1,b"))
          .containsExactly("t file: 2 selected, 2 skipped");
    }
    assertThat(table()).containsExactly("1,1,a");
  }

  @Test
  void discardingBothDuplicatesLoadsNeitherWhenTheyComeAgain() {
    declare(KEYED + "duplicates: hold");
    deliver(HEADER, "1,1,a", "1,1,b");
    operator().discard(new RecordSelection(List.of(), new RecordFilter("t", null, null), null));
    work();

    assertThat(deliver(HEADER, "1,1,a", "1,1,b")).containsExactly("t file: 2 selected, 2 skipped");
    assertThat(table()).isEmpty();
  }

  @Test
  void newerDeliverySupersedesBothDuplicates() {
    declare(KEYED + "duplicates: hold");
    deliver(HEADER, "1,1,a", "1,1,b");

    assertThat(deliver(HEADER, "1,1,a")).containsExactly("t file: 1 selected, 1 inserted");
    assertThat(home.quarantine()).containsExactly("1,superseded", "1,superseded");
  }
}
