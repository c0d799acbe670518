package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.run.auth.AccessTokens;
import io.sluice.internal.sync.definition.DominoServer;
import io.sluice.internal.sync.definition.SyncDefinition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the Domino REST API that a sync makes. A call that fails throws a {@link
 * DominoException}.
 */
public final class DominoClient {
  /** The server's default limit would stop a query on a large database. */
  private static final int MAX_SCANNED = 100_000_000;

  /** The server's default time limit for a query. */
  private static final long MIN_QUERY_SECONDS = 300;

  private static final String RICH_TEXT = "richTextAs";

  private final DominoServer server;
  private final DominoHttp http;
  private final FormSchema form;
  private final ItemNames queryNames;
  private final ItemNames readNames;
  private final ItemNames createNames;
  private final Limits limits;
  private volatile boolean listsMetadata = true;

  private DominoClient(DominoServer server, DominoHttp http, FormSchema form, Limits limits) {
    this.form = form;
    this.server = server;
    this.http = http;
    queryNames = form.namesIn(server.queryMode());
    readNames = form.namesIn(server.readMode());
    createNames = form.namesIn("default");
    this.limits = limits;
  }

  /**
   * Logs in and reads the schema of the process's form.
   *
   * @param onBadLogin makes the exception to throw from the reason why Domino has refused the login
   */
  public static DominoClient connect(
      SharedHttpClient client,
      SyncDefinition definition,
      @Nullable AccessTokens tokens,
      Limits limits,
      Function<String, RuntimeException> onBadLogin) {
    DominoHttp http =
        new DominoHttp(
            client.get(definition.server().tls()), definition.server(), tokens, onBadLogin);
    JsonNode schema =
        optionalJson(
            http,
            DominoHttp.Call.of("GET", "/scope/form/" + DominoHttp.encoded(definition.form()), null),
            Set.of(400, 403, 404, 405, 501));
    return new DominoClient(definition.server(), http, new FormSchema(definition, schema), limits);
  }

  public FormSchema form() {
    return form;
  }

  /** The server's time before this client's first call. Only a login is documented to return it. */
  public Optional<Instant> startTime() {
    return http.timeOfFirstLogin();
  }

  /** The reply to a call, or a missing node if it has a status that means "not available". */
  private static JsonNode optionalJson(
      DominoHttp http, DominoHttp.Call call, Set<Integer> unavailable) {
    try {
      return http.json(call);
    } catch (DominoException e) {
      if (unavailable.contains(e.status())) {
        return MissingNode.getInstance();
      }
      throw e;
    }
  }

  /** Runs a query without paging, since a deletion between two pages would hide a document. */
  public DocumentReader query(Dql dql) {
    return documents(queryCall(dql, server.queryMode(), null), queryNames);
  }

  /** Like {@link #query}, but the documents come without their items. */
  public DocumentReader unids(Dql dql) {
    return documents(queryCall(dql, server.queryMode(), null), ItemNames.NONE);
  }

  /**
   * Lists the UNIDs, revisions and form names of documents. A query cannot choose its items, so the
   * server leaves them out only if it has a mode for that.
   */
  public DocumentReader revisions(Dql dql) {
    return documents(queryCall(dql, server.modeOfListings(), null), ItemNames.FORM_ALONE);
  }

  List<String> firstUnids(Dql dql, int count) {
    try (DocumentReader reply =
        documents(queryCall(dql, server.queryMode(), Integer.toString(count)), ItemNames.NONE)) {
      List<String> unids = new ArrayList<>();
      for (Document document; unids.size() < count && (document = reply.nextDocument()) != null; ) {
        unids.add(document.unid());
      }
      return unids;
    }
  }

  /** One of the documents that a query finds, without its items. */
  public Optional<Document> any(Dql dql) {
    try (DocumentReader reply =
        documents(queryCall(dql, server.queryMode(), "1"), ItemNames.NONE)) {
      return Optional.ofNullable(reply.nextDocument());
    }
  }

  private DominoHttp.Call queryCall(Dql dql, String mode, @Nullable String count) {
    ObjectNode body = StrictJson.object().put("query", dql.text());
    body.putPOJO("variables", dql.variables());
    body.put("mode", mode);
    body.put("maxScanDocs", MAX_SCANNED).put("maxScanEntries", MAX_SCANNED);
    long seconds = Math.max(MIN_QUERY_SECONDS, server.timeout().toSeconds());
    body.put("timeoutSecs", Math.min(seconds, Integer.MAX_VALUE));
    // A stale view would hide a document, such as one whose create has had no reply.
    body.put("viewRefresh", true);
    return DominoHttp.Call.of(
        "POST", "/query", body, "action", "execute", "count", count, RICH_TEXT, server.richText());
  }

  DocumentReader bulk(List<String> unids) {
    ObjectNode body = StrictJson.object();
    unids.forEach(body.putArray("unids")::add);
    body.put("mode", server.readMode());
    return documents(
        DominoHttp.Call.of("POST", "/bulk/unid", body, RICH_TEXT, server.richText()), readNames);
  }

  /** Reads one document. The result is empty if it is deleted, or hidden from the user. */
  public Optional<Document> find(String unid) {
    try {
      return Optional.of(read(unid));
    } catch (DominoException e) {
      if (e.isMissingDocument() || (e.mayBeMissingDocument() && confirmsMissing(unid))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Document read(String unid) {
    return oneDocument(
        readNames,
        DominoHttp.Call.of(
            "GET", "/document/" + unid, null, "mode", server.mode(), RICH_TEXT, server.richText()));
  }

  /** Whether no query finds a document, while another can be read at the same address. */
  private boolean confirmsMissing(String unid) {
    if (!foundAmong(List.of(unid)).isEmpty()) {
      return false;
    }
    anyAsRead(Dql.ALL).ifPresent(this::read);
    return true;
  }

  /** Those of some documents that a query finds in the mode of reads. */
  Set<String> foundAmong(List<String> unids) {
    return documents(queryCall(Dql.ofUnids(unids), server.readMode(), null), ItemNames.NONE)
        .drainUnids();
  }

  /** The UNID of one document that a query finds in the mode of reads. */
  public Optional<String> anyAsRead(Dql dql) {
    try (DocumentReader reply = documents(queryCall(dql, server.readMode(), "1"), ItemNames.NONE)) {
      return Optional.ofNullable(reply.nextDocument()).map(Document::unid);
    }
  }

  /** Selects by formula, as servers can from version 1.1.6. Documents come without their items. */
  DocumentReader queryByFormula(String formula, String mode, @Nullable Instant since) {
    ObjectNode body = StrictJson.object().put("query", formula).put("mode", mode);
    if (since != null) {
      body.put("since", since.truncatedTo(ChronoUnit.SECONDS).toString());
    }
    return documents(
        DominoHttp.Call.of("POST", "/queryformula", body, RICH_TEXT, server.richText()),
        ItemNames.NONE);
  }

  /** Whether a document still exists in the same version. */
  public boolean isCurrent(Document document) {
    return find(document.unid())
        .filter(now -> now.version().equals(document.version()))
        .isPresent();
  }

  public Document patch(Document document, ObjectNode changes) {
    return write(
        form.inPatches(),
        changes,
        body ->
            oneDocument(
                readNames,
                DominoHttp.Call.of(
                    "PATCH",
                    "/document/" + document.unid(),
                    body,
                    "mode",
                    server.mode(),
                    "revision",
                    document.revision(),
                    RICH_TEXT,
                    server.richText())));
  }

  public Document create(ObjectNode content) {
    return write(
        form.inCreates(),
        content,
        body ->
            oneDocument(
                createNames,
                DominoHttp.Call.of("POST", "/document", body, RICH_TEXT, server.richText())));
  }

  /**
   * HCL does not say how a field group is written, so its lists are tried if its rows are refused.
   */
  private static Document write(
      WriteShapes shapes, ObjectNode items, Function<ObjectNode, Document> call) {
    ObjectNode grouped = shapes.grouped(items);
    try {
      return call.apply(grouped);
    } catch (DominoException e) {
      if (e.status() != 400 || grouped.equals(shapes.flat(items))) {
        throw e;
      }
      return call.apply(shapes.flat(items));
    }
  }

  public void delete(String unid) {
    DominoHttp.Call call =
        DominoHttp.Call.of("DELETE", "/document/" + unid, null, "mode", server.mode());
    DominoException outcome = DominoException.ofElement(call.toString(), http.json(call));
    // The reply is a status object, which has a code of its own.
    if (outcome.status() >= 400) {
      throw outcome;
    }
  }

  /** The schema behind the scope, or a missing node if the server does not tell it. */
  public JsonNode scope() {
    return optionalJson(
        http, DominoHttp.Call.of("GET", "/scope", null), Set.of(400, 403, 404, 405, 501));
  }

  /** The user's entry in the access control list, or a missing node likewise. */
  public JsonNode access() {
    return optionalJson(
        http, DominoHttp.Call.of("GET", "/scope/access", null), Set.of(403, 404, 405, 501));
  }

  /** The values of a formula for a document, or a missing node if the server does not run it. */
  public JsonNode evaluate(String formula, String unid) {
    ObjectNode body = StrictJson.object().put("type", "domino").put("formula", formula);
    body.put("unid", unid).put("save", false).put("user", "");
    return optionalJson(
            http,
            DominoHttp.Call.of("POST", "/run/formula", body),
            Set.of(400, 403, 404, 405, 500, 501))
        .at("/result/0/result");
  }

  /** The user's name, access level and roles as one text, as far as the server reports them. */
  public String rights() {
    JsonNode access = access();
    SortedSet<String> roles = new TreeSet<>();
    access.path("Roles").forEach(role -> roles.add(role.asText()));
    return access.isMissingNode()
        ? "not told"
        : "%s as %s with the roles %s"
            .formatted(access.path("User").asText(), access.path("Level").asText(), roles);
  }

  /** Whether the server says that the user has no right to write at all. */
  public boolean mayOnlyRead() {
    return rights().matches("(?is).* as (NO_?ACCESS|READER) with .*");
  }

  /** Lists the files of a document. Thread-safe. */
  public List<AttachedFile> attachments(String unid) {
    boolean withMetadata = listsMetadata;
    DominoHttp.Call call =
        DominoHttp.Call.of(
            "GET",
            "/attachmentnames/" + unid,
            null,
            "includeAttachmentMetadata",
            withMetadata ? "true" : null);
    JsonNode files;
    try {
      files = http.json(call).path("Files");
    } catch (DominoException e) {
      if (e.status() != 400 || !withMetadata) {
        throw e;
      }
      listsMetadata = false;
      return attachments(unid);
    }
    if (!files.isArray()) {
      throw new DominoException("Domino's reply to " + call + " has no list of files");
    }
    return files.valueStream().map(file -> AttachedFile.read(file, call.toString())).toList();
  }

  /** Downloads a file. The download stops soon after it has exceeded {@code maxBytes}. */
  public SpooledResponse download(String unid, String name, long maxBytes) {
    return http.open(
        DominoHttp.Call.of("GET", "/attachments/" + unid + "/" + DominoHttp.encoded(name), null),
        maxBytes);
  }

  /** Adds a file, and returns the name that it has got. That is another if its own is taken. */
  public String upload(String unid, String name, SpoolFile.Slice content) {
    DominoHttp.Call call =
        new DominoHttp.Call(
            "POST",
            "/attachments/" + unid,
            List.of(),
            null,
            new DominoHttp.FileUpload(name, content));
    JsonNode reply = http.json(call);
    JsonNode names = reply.has("filename") ? reply.path("filename") : reply.path("filenames");
    String stored = (names.isArray() ? names.path(0) : names).textValue();
    if (stored == null) {
      throw new DominoException("Domino's reply to " + call + " has no file name");
    }
    return stored;
  }

  public void detach(String unid, String name) {
    http.json(
        DominoHttp.Call.of(
            "DELETE", "/attachments/" + unid + "/" + DominoHttp.encoded(name), null));
  }

  private Document oneDocument(ItemNames items, DominoHttp.Call call) {
    try (DocumentReader reply = documents(call, items)) {
      return reply.only();
    }
  }

  private DocumentReader documents(DominoHttp.Call call, ItemNames items) {
    return new DocumentReader(http.open(call, Long.MAX_VALUE), items, limits);
  }
}
