package io.sluice.internal.bapi.metadata;

import io.sluice.internal.bapi.definition.SapNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The functions that a destination offers.
 *
 * @param isWebService whether requests are written after this metadata, so that a name may be in
 *     either style
 * @param sessions what a WSDL says of them
 */
public record ServiceMetadata(
    List<FunctionMetadata> functions, boolean isWebService, Sessions sessions) {
  private static final Pattern END_OF_TRANSACTION =
      Pattern.compile("BAPI_(TRANSACTION_(?:COMMIT|ROLLBACK))");

  public enum Sessions {
    KEPT,
    NOT_KEPT,
    UNSTATED
  }

  /** Stands for the metadata that SAP withholds. */
  public static ServiceMetadata undescribed(String function) {
    SapField any = SapField.undescribed(function);
    return new ServiceMetadata(
        List.of(new FunctionMetadata(function, "", any, any)), false, Sessions.UNSTATED);
  }

  /** A function by its own name or by that of its request. */
  public Optional<FunctionMetadata> function(String name) {
    return functions.stream()
        .filter(it -> SapField.isSameName(it.name(), name) || it.input().isCalled(name))
        .findFirst()
        .or(() -> endOfTransaction(name));
  }

  /** A web service may call the commit {@code BapiServiceTransactionCommit}, for example. */
  private Optional<FunctionMetadata> endOfTransaction(String name) {
    Matcher bapi = END_OF_TRANSACTION.matcher(name);
    if (!bapi.matches()) {
      return Optional.empty();
    }
    String end = bapi.group(1).replace("_", "");
    return functions.stream()
        .filter(it -> SapNames.onTheWire(it.name()).replace("_", "").endsWith(end))
        .findFirst();
  }
}
