package io.sluice.internal.store.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.dialect.SqlError;
import io.sluice.store.StoreException;
import java.net.SocketException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Failures that are hard to cause in a real database. Others are in the dialects' contract. */
class FailureClassifierTest {
  @ParameterizedTest
  @CsvSource({
    "08006, TRANSACTION_LOST, OUTAGE, false",
    "40P01, TRANSACTION_LOST, OUTAGE, false",
    "57P01, TRANSACTION_LOST, OUTAGE, false",
    "90098, TRANSACTION_LOST, OUTAGE, false",
    "53100, UNAVAILABLE, OUTAGE, false",
    "25006, READ_ONLY, OUTAGE, false",
    "28P01, BAD_SETUP, SETUP, false",
    "2200H, BAD_SETUP, SETUP, false",
    "90096, UNUSABLE_OBJECT, SETUP, true",
    "42804, WRONG_TYPE, UNCLEAR, true",
    "0A000, UNSUPPORTED, UNCLEAR, true",
    "25001, NEEDS_AUTOCOMMIT, UNCLEAR, false",
    "54000, BAD_VALUE, RECORD, true",
    ", UNKNOWN, UNCLEAR, false"
  })
  void aStateHasOneMeaningAndOneScope(
      String state, SqlError meaning, FailureScope scope, boolean mistake) {
    StoreException failure = StoreExceptions.of(new SQLException("failed", state));

    assertThat(FailureClassifier.meaningOf(failure.sqlCause())).isEqualTo(meaning);
    assertThat(FailureClassifier.scopeOf(failure)).isEqualTo(scope);
    assertThat(FailureClassifier.isMistake(failure)).isEqualTo(mistake);
  }

  @ParameterizedTest
  @ValueSource(strings = {"42501", "42P01", "90001", "90096", "U0001"})
  void aPostgresTriggerRefusesOneRowWhateverStateItChooses(String state) {
    String fields = String.join("\0", "SERROR", "C" + state, "Mnot today", "Rexec_stmt_raise", "");

    assertThat(FailureClassifier.scopeOf(new PSQLException(new ServerErrorMessage(fields))))
        .isEqualTo(FailureScope.RECORD);
  }

  @Test
  void theCauseThatReachesFurthestCounts() {
    SQLException refusal = new SQLException("bad value", "22000", new SocketException("reset"));

    assertThat(FailureClassifier.scopeOf(refusal)).isEqualTo(FailureScope.OUTAGE);
  }

  @Test
  void aBatchIsKnownByTheFailureOfItsStatement() {
    BatchUpdateException batch = new BatchUpdateException("Batch entry 0 was aborted", new int[0]);
    batch.setNextException(
        new SQLException("ERROR: twice\n  Detail: key 1\n  Where: here", "23505"));

    assertThat(FailureClassifier.meaningOf(batch)).isEqualTo(SqlError.DUPLICATE_KEY);
    assertThat(StoreExceptions.of(batch)).hasMessage("twice Detail: key 1");
  }
}
