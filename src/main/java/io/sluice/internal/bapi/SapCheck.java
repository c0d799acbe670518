package io.sluice.internal.bapi;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.discovery.WsdlSource;
import io.sluice.internal.bapi.metadata.MappingCheck;
import io.sluice.internal.bapi.metadata.Mismatch;
import io.sluice.internal.bapi.metadata.ServiceMetadata;
import io.sluice.internal.bapi.sap.NotSentException;
import io.sluice.internal.bapi.sap.SapClients;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.support.CheckResult;
import io.sluice.internal.support.CheckResult.Status;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Logs on to SAP and holds a process against the metadata there. It calls no function. */
public final class SapCheck {
  private static final String LOGON = "logon";
  private static final String METADATA = "metadata";

  private final BapiDefinition definition;
  private final Settings settings;
  private final Consumer<CheckResult> report;

  /** Refuses a process that does not reach SAP through soap or jco. */
  public SapCheck(ProcessDefinition process, Settings settings, Consumer<CheckResult> report) {
    if (!(process instanceof BapiDefinition bapi)
        || bapi.destination() instanceof CallDestination.Flat
        || bapi.destination() instanceof CallDestination.Endpoint) {
      throw new RefusedException(
          process.name() + " is no bapi process that delivers through soap or jco.");
    }
    definition = bapi;
    this.settings = settings;
    this.report = report;
  }

  /** Without the prepared process, the types of its columns are not compared. */
  public void run(Optional<PreparedProcess> prepared) {
    Optional<ServiceMetadata> metadata;
    try {
      metadata =
          definition.destination() instanceof CallDestination.Soap soap ? ofSoap(soap) : ofJco();
    } catch (NotSentException e) {
      add(LOGON, Status.FAILED, e.getMessage());
      return;
    }
    Map<FieldMapping, StoredColumn> columns =
        prepared.map(process -> ((BapiProcess) process).sourceColumns()).orElse(Map.of());
    metadata.ifPresent(it -> compare(new MappingCheck(definition, it, columns).mismatches()));
  }

  private Optional<ServiceMetadata> ofSoap(CallDestination.Soap soap) {
    WsdlSource source = new WsdlSource(definition, soap, settings.limits());
    boolean isLoggedOn = logOn(source, soap);
    if (!isLoggedOn && !soap.wsdl().isFile()) {
      return Optional.empty();
    }
    WsdlSource.Wsdl wsdl = null;
    String failure = "the process says \"wsdl: none\"";
    try {
      wsdl = soap.wsdl().isRead() ? source.read() : null;
    } catch (IOException e) {
      failure =
          "the WSDL cannot be read, so no field is checked\n%s\nOpen it in SICF, or save it in the home and name the file under \"wsdl\"."
              .formatted(e.getMessage());
    }
    if (wsdl == null && source.hasDictionary()) {
      try {
        wsdl = source.askDictionary();
      } catch (IOException | NotSentException e) {
        failure += "\nThe handler does not describe the function either: " + e.getMessage();
      }
    }
    add(
        METADATA,
        wsdl == null ? Status.FAILED : Status.OK,
        wsdl == null ? failure : wsdl.location().toString());
    return Optional.ofNullable(wsdl).map(WsdlSource.Wsdl::metadata);
  }

  private boolean logOn(WsdlSource source, CallDestination.Soap soap) {
    String doubt;
    try {
      doubt = doubtAbout(source.logOn());
    } catch (NotSentException e) {
      String gateway = " Behind a gateway that denies every GET, only a run can try the logon.";
      add(LOGON, Status.FAILED, e.getMessage() + (e.logonFailed() ? gateway : ""));
      return false;
    }
    if (doubt == null) {
      add(LOGON, Status.OK, soap.toString());
    } else {
      add(LOGON, Status.WARNING, "%s answers a GET with %s".formatted(soap, doubt));
    }
    return true;
  }

  /** An address that takes calls answers a GET with an error too, but with none of these. */
  private static @Nullable String doubtAbout(int status) {
    if (status == HttpURLConnection.HTTP_FORBIDDEN) {
      return "HTTP 403. The service may be inactive in SICF, or need https.";
    }
    return status / 100 == 3 || Set.of(404, 407, 502, 503, 504).contains(status)
        ? "HTTP " + status + ". Check the url."
        : null;
  }

  private Optional<ServiceMetadata> ofJco() throws NotSentException {
    List<String> functions = new ArrayList<>(List.of(definition.function()));
    Optional.ofNullable(definition.confirmation()).ifPresent(it -> functions.add(it.function()));
    ServiceMetadata metadata = SapClients.describeByJco(definition, settings, functions);
    add(LOGON, Status.OK, definition.destination().toString());
    add(METADATA, Status.OK, "from JCo's repository");
    return Optional.of(metadata);
  }

  private void compare(List<Mismatch> mismatches) {
    for (Mismatch each : mismatches) {
      boolean warns = each.severity() == Mismatch.Severity.WARNING;
      add(each.subject(), warns ? Status.WARNING : Status.FAILED, each.message());
    }
    if (mismatches.stream().allMatch(it -> it.severity() == Mismatch.Severity.WARNING)) {
      add("function", Status.OK, definition.function() + " has all that the process names");
    }
  }

  private void add(String check, Status status, @Nullable String message) {
    report.accept(new CheckResult(check, status, message == null ? null : Secrets.mask(message)));
  }
}
