package io.sluice.internal.bapi.discovery;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.bapi.definition.SapNames;
import io.sluice.internal.bapi.metadata.ServiceMetadata;
import io.sluice.internal.bapi.metadata.WsdlDocuments;
import io.sluice.internal.bapi.metadata.WsdlReader;
import io.sluice.internal.bapi.sap.NotSentException;
import io.sluice.internal.bapi.sap.SoapConnection;
import io.sluice.internal.format.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for the WSDL of a process where SAP serves it. It posts nothing. */
public final class WsdlSource {
  private static final Duration MOST_TIME = Duration.ofSeconds(20);
  private static final String SERVICES = "/sap/bc/srt/";

  /** What SAP puts before a service's path to give its WSDL as one document. */
  private static final String BINDING = "wsdl/flv_10002A111AD1/bndg_url";

  private final BapiDefinition definition;
  private final CallDestination.Soap target;
  private final SoapConnection connection;
  private boolean wasDenied;
  private boolean wasForbidden;
  private boolean mayPass;

  /** A WSDL, and what it says. */
  public record Wsdl(URI location, WsdlDocuments documents, ServiceMetadata metadata) {}

  public WsdlSource(BapiDefinition definition, CallDestination.Soap target, Limits limits) {
    this.definition = definition;
    this.target = target;
    connection = new SoapConnection(target.within(MOST_TIME), limits);
  }

  /**
   * Logs on at the address of the calls. Only after that does an HTTP 401 for the WSDL mean that it
   * is closed, so a wrong password costs one logon, and a closed WSDL stops no posting.
   *
   * @return the HTTP status, which is seldom 200 since the address takes only POST
   */
  public int logOn() throws NotSentException {
    return connection.get(target.address()).status();
  }

  /** Logs on where a GET has been denied before, and returns whether it still is. */
  boolean logOnByPost() throws NotSentException {
    connection.logOnByPost();
    try {
      logOn();
      return false;
    } catch (NotSentException e) {
      return e.logonFailed();
    }
  }

  /**
   * Reads the WSDL. Unless it is a file, {@link #logOn} comes first.
   *
   * @throws IOException with the reason for each address, one on a line
   */
  public Wsdl read() throws IOException {
    Wsdl wsdl = read(definition.function());
    BapiDefinition.Confirmation confirmation = definition.confirmation();
    if (confirmation == null || target.isWebService() || target.wsdl().location() != null) {
      return wsdl;
    }
    try {
      wsdl.documents().addAll(read(confirmation.function()).documents());
    } catch (IOException noSuchFunction) {
      return wsdl;
    }
    return new Wsdl(wsdl.location(), wsdl.documents(), WsdlReader.read(wsdl.documents(), false));
  }

  /** Whether {@link #askDictionary} may stand in for a WSDL that cannot be read. */
  public boolean hasDictionary() {
    return !target.isWebService() && target.wsdl().isRead() && target.wsdl().location() == null;
  }

  /**
   * Describes the function that posts by what the generic handler itself tells.
   *
   * @throws NotSentException if the logon fails, or the handler is out of reach for now
   */
  public Wsdl askDictionary() throws IOException, NotSentException {
    CallLayout layout = definition.mapping().layout();
    List<String> sent = new ArrayList<>(layout.scalars());
    layout.tables().forEach(table -> sent.add(table.name()));
    Stream.ofNullable(layout.sequenceField()).forEach(sent::add);
    Set<String> read =
        Stream.of(definition.reply().messages(), definition.reply().document())
            .filter(Objects::nonNull)
            .map(SapNames::onTheWire)
            .collect(Collectors.toSet());
    Set<String> parameters =
        sent.stream()
            .map(path -> SapNames.onTheWire(path.split("\\.", -1)[0]))
            .collect(Collectors.toSet());
    byte[] text =
        new DictionaryWsdl(connection)
            .of(SapNames.onTheWire(definition.function()), parameters, read);
    WsdlDocuments documents = WsdlDocuments.load(target.address(), any -> text);
    return new Wsdl(target.address(), documents, WsdlReader.read(documents, false));
  }

  /** Whether the last failure was an outage, and no answer that says the WSDL is closed. */
  boolean mayPass() {
    return mayPass;
  }

  /** Whether the only description exists though it could not be read. A mock has none. */
  boolean isWithheld() {
    return !hasDictionary()
        && (wasDenied || wasForbidden || mayPass || target.wsdl().location() != null);
  }

  private Wsdl read(String function) throws IOException {
    List<String> reasons = new ArrayList<>();
    for (URI location : locationsOf(function)) {
      try {
        WsdlDocuments documents = WsdlDocuments.load(location, this::load);
        return new Wsdl(location, documents, WsdlReader.read(documents, target.isWebService()));
      } catch (IOException e) {
        reasons.add(location + ": " + e.getMessage());
        if (wasDenied) {
          break;
        }
      }
    }
    throw new IOException(String.join("\n", reasons));
  }

  private List<URI> locationsOf(String function) {
    URI given = target.wsdl().location();
    if (given != null) {
      return List.of(given);
    }
    URI address = target.address();
    String server = address.getScheme() + "://" + address.getRawAuthority();
    String path = address.getRawPath();
    String query = Objects.toString(address.getRawQuery(), "");
    String further = query.isEmpty() ? "" : "&" + query;
    if (target.isWebService()) {
      int at = path.toLowerCase(Locale.ROOT).indexOf(SERVICES);
      String binding = path.substring(0, at) + SERVICES + BINDING + path.substring(at);
      return List.of(
          URI.create(server + path + "?wsdl" + further),
          URI.create(server + binding + (query.isEmpty() ? "" : "?" + query)));
    }
    // A gateway may put a path of its own before SAP's.
    String prefix = path.substring(0, Math.max(0, path.indexOf("/sap/bc/")));
    String services = "?services=" + URLEncoder.encode(function, StandardCharsets.UTF_8) + further;
    return Stream.of("wsdl11", "wsdl")
        .map(name -> URI.create(server + prefix + "/sap/bc/soap/" + name + services))
        .toList();
  }

  private byte[] load(URI location) throws IOException {
    if (location.getScheme().equals("file")) {
      try (InputStream in = Files.newInputStream(Path.of(location))) {
        return in.readNBytes(WsdlDocuments.MOST_BYTES + 1);
      } catch (NoSuchFileException e) {
        throw new IOException(e.getFile() + " does not exist", e);
      }
    }
    SoapConnection.Download download;
    try {
      download = connection.get(location);
    } catch (NotSentException e) {
      wasDenied = e.logonFailed();
      mayPass |= !wasDenied;
      throw new IOException(wasDenied ? "HTTP 401" : e.getMessage(), e);
    }
    if (download.status() != HttpURLConnection.HTTP_OK) {
      wasForbidden |= download.status() == HttpURLConnection.HTTP_FORBIDDEN;
      mayPass |= SoapConnection.OUTAGES.contains(download.status());
      throw new IOException("HTTP " + download.status());
    }
    return download.body();
  }
}
