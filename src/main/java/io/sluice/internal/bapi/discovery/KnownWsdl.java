package io.sluice.internal.bapi.discovery;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.metadata.CallTypes;
import io.sluice.internal.bapi.metadata.MappingCheck;
import io.sluice.internal.bapi.metadata.Mismatch;
import io.sluice.internal.bapi.metadata.ServiceMetadata;
import io.sluice.internal.bapi.metadata.WsdlDocuments;
import io.sluice.internal.bapi.metadata.WsdlReader;
import io.sluice.internal.bapi.sap.NotSentException;
import io.sluice.internal.bapi.sap.SoapConnection.DeniedException;
import io.sluice.internal.format.Limits;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The latest WSDL that a process has read. It is stored, so that neither a restart nor a WSDL that
 * is out of reach releases an event which SAP would cut. Thread-safe.
 */
public final class KnownWsdl {
  private static final Logger LOG = LoggerFactory.getLogger(KnownWsdl.class);
  private static final String NEEDED_RIGHTS =
      "(the user needs the right to call RFC_GET_FUNCTION_INTERFACE and DDIF_FIELDINFO_GET)";
  private static final Duration LIFETIME = Duration.ofHours(1);

  private final BapiDefinition definition;
  private final Limits limits;
  private final CallDestination.@Nullable Soap target;
  private volatile @Nullable State state;

  /**
   * What is known.
   *
   * @param text the documents as they are stored, or an empty text
   * @param expires when SAP is asked again
   * @param trigger the latest manual trigger at the last time that it was asked
   */
  private record State(
      String text,
      @Nullable ServiceMetadata metadata,
      CallTypes types,
      Instant expires,
      long trigger) {}

  public KnownWsdl(BapiDefinition definition, Limits limits) {
    this.definition = definition;
    this.limits = limits;
    target =
        definition.destination() instanceof CallDestination.Soap soap && soap.wsdl().isRead()
            ? soap
            : null;
  }

  /** SAP's types as they were last read. It does not ask SAP. */
  public CallTypes types(Session session) {
    return state(session).types();
  }

  public Optional<ServiceMetadata> metadata(Session session) {
    return Optional.ofNullable(state(session).metadata());
  }

  /** Whether a run should call {@link #refresh} before its first call. */
  public boolean isDue(Session session, Instant now) {
    State known = state(session);
    return target != null
        && (!now.isBefore(known.expires())
            || Triggers.latestManual(session, definition.name()) > known.trigger());
  }

  /**
   * Reads the WSDL again if it can be had, and stores it in the session's transaction.
   *
   * @param columns those that fields are read from
   * @throws NotSentException if the logon fails, the WSDL's file cannot be read, the WSDL shows
   *     that no call may be made, or nothing would keep a value from being cut
   */
  public void refresh(Session session, Instant now, Map<FieldMapping, StoredColumn> columns)
      throws NotSentException {
    CallDestination.Soap soap = Objects.requireNonNull(target);
    State known = state(session);
    WsdlSource source = new WsdlSource(definition, soap, limits);
    String text = known.text();
    ServiceMetadata metadata = known.metadata();
    Instant expires = now.plus(LIFETIME);
    WsdlSource.Wsdl wsdl = null;
    String withheld = null;
    try {
      if (!soap.wsdl().isFile()) {
        logOn(session, source);
      }
      wsdl = source.read();
    } catch (IOException e) {
      if (soap.wsdl().isFile()) {
        throw new NotSentException("the WSDL cannot be read from " + e.getMessage(), false);
      }
      LOG.debug("{} gets no WSDL: {}", definition.name(), e.getMessage());
      withheld = source.isWithheld() ? e.getMessage() : null;
      expires = source.mayPass() ? now : expires;
    } catch (NotSentException e) {
      if (e.logonFailed()) {
        throw e;
      }
      // A POST will show whether SAP is out of reach, or only takes no GET.
      expires = now;
    }
    if (wsdl == null && source.hasDictionary()) {
      try {
        wsdl = askDictionary(source, metadata != null);
      } catch (DeniedException e) {
        withheld = e.getMessage() + " " + NEEDED_RIGHTS;
      }
      expires = wsdl == null ? expires : now.plus(LIFETIME);
    }
    if (wsdl != null) {
      text = wsdl.documents().toText();
      metadata = wsdl.metadata();
    } else if (metadata == null) {
      requireLimits(withheld, columns);
    }
    CallTypes types = metadata == null ? CallTypes.UNKNOWN : requireUsable(metadata, columns);
    store(session, text);
    state =
        new State(
            text, metadata, types, expires, Triggers.latestManual(session, definition.name()));
  }

  /** An outage stops the run, unless the values can be held against an earlier description. */
  private WsdlSource.@Nullable Wsdl askDictionary(WsdlSource source, boolean knowsTypes)
      throws NotSentException, DeniedException {
    try {
      return source.askDictionary();
    } catch (DeniedException e) {
      throw e;
    } catch (IOException e) {
      LOG.debug("{} gets no interface: {}", definition.name(), e.getMessage());
    } catch (NotSentException e) {
      if (e.logonFailed() || !knowsTypes) {
        throw e;
      }
    }
    return null;
  }

  /**
   * HTTP 401 for a GET means a wrong password, or a gateway that passes only POST. Asking again at
   * once would double the failed logons, so it is left to the next attempt to log on by POST.
   */
  private void logOn(Session session, WsdlSource source) throws NotSentException {
    String name = definition.name();
    if (session
        .first("select 1 from sluice_denied_get where process = ?", row -> row.getInt(1), name)
        .isPresent()) {
      if (!source.logOnByPost()) {
        session.update("delete from sluice_denied_get where process = ?", name);
      }
      return;
    }
    try {
      source.logOn();
    } catch (NotSentException e) {
      if (!e.logonFailed()) {
        throw e;
      }
      session.update("insert into sluice_denied_get values (?)", name);
      session.commit();
      throw new NotSentException(
          e.getMessage() + " If a gateway denies only GET, the next attempt gets through.", true);
    }
  }

  /**
   * Without a description, the process has to limit its values itself. Every SAP system can
   * describe its functions, so a server that withholds nothing is taken for a mock.
   */
  private void requireLimits(@Nullable String withheld, Map<FieldMapping, StoredColumn> columns)
      throws NotSentException {
    Optional<Mismatch> unchecked =
        blockingOf(
            new MappingCheck(
                definition, ServiceMetadata.undescribed(definition.function()), columns));
    if (unchecked.isEmpty()) {
      return;
    } else if (withheld != null) {
      throw new NotSentException(
          "nothing is sent, since %s is not described: %s. %s"
              .formatted(definition.function(), withheld.replace('\n', ' '), unchecked.get()),
          false);
    }
    LOG.warn(
        "{} gets no description of {}, so only a declared length keeps a value from being cut. See \"sluice sap check {}\".",
        definition.name(),
        definition.function(),
        definition.name());
  }

  private static Optional<Mismatch> blockingOf(MappingCheck check) {
    return check.mismatches().stream()
        .filter(it -> it.severity() == Mismatch.Severity.BLOCKING)
        .findFirst();
  }

  private CallTypes requireUsable(ServiceMetadata metadata, Map<FieldMapping, StoredColumn> columns)
      throws NotSentException {
    MappingCheck check = new MappingCheck(definition, metadata, columns);
    Optional<Mismatch> blocking = blockingOf(check);
    if (blocking.isPresent()) {
      throw new NotSentException(
          "nothing is sent, since the process does not fit SAP's WSDL (see \"sluice sap check %s\"). %s"
              .formatted(definition.name(), blocking.get()),
          false);
    }
    return check.types();
  }

  private State state(Session session) {
    State known = state;
    if (known == null) {
      known = restored(target == null ? "" : stored(session));
      synchronized (this) {
        state = Objects.requireNonNullElse(state, known);
      }
    }
    return known;
  }

  private State restored(String text) {
    try {
      if (!text.isEmpty()) {
        ServiceMetadata metadata =
            WsdlReader.read(
                WsdlDocuments.ofText(text), Objects.requireNonNull(target).isWebService());
        CallTypes types = new MappingCheck(definition, metadata, Map.of()).types();
        return new State(text, metadata, types, Instant.MIN, 0);
      }
    } catch (IOException e) {
      LOG.warn("{} cannot use its stored WSDL: {}", definition.name(), e.getMessage());
    }
    return new State("", null, CallTypes.UNKNOWN, Instant.MIN, 0);
  }

  private void store(Session session, String text) {
    if (!text.equals(stored(session))) {
      session.update("delete from sluice_wsdl where process = ?", definition.name());
      session.update("insert into sluice_wsdl values (?, ?, ?)", definition.name(), origin(), text);
    }
  }

  private String stored(Session session) {
    return session
        .first(
            "select documents from sluice_wsdl where process = ? and origin = ?",
            row -> row.getString(1),
            definition.name(),
            origin())
        .orElse("");
  }

  /** A WSDL of another address or function says nothing about this one. */
  private String origin() {
    return Digests.of(target + " " + definition.function());
  }
}
