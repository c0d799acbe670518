package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.sync.definition.DominoServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The calls of the Domino REST API that a sync makes. Each throws a {@link DominoException}. */
public final class DominoClient {
  /** The server's own defaults would end a query on a large database. */
  private static final int MOST_SCANNED = 100_000_000;

  /** The server's own default. */
  private static final long LEAST_QUERY_SECONDS = 300;

  private static final String RICH_TEXT = "richTextAs";

  private final DominoServer server;
  private final DominoHttp wire;
  private final ItemNames queried;
  private final ItemNames read;
  private final ItemNames created;
  private final Limits limits;
  private volatile boolean listsMetadata = true;

  /**
   * An attached file.
   *
   * @param stamp changes when the file does; null if the server says too little for that
   */
  public record Attachment(
      String name, @Nullable Long size, @Nullable Instant time, @Nullable String stamp) {
    /** One that was listed in an earlier run. A stamp starts with the size. */
    public static Attachment stamped(String name, @Nullable String stamp) {
      return new Attachment(name, sizeIn(String.valueOf(stamp).split(" ", 2)[0]), null, stamp);
    }

    private static @Nullable Long sizeIn(String json) {
      String digits = json.replace("\"", "").replaceFirst("\\.0$", "");
      return digits.matches("[0-9]{1,18}") ? Long.valueOf(digits) : null;
    }
  }

  public DominoClient(DominoServer server, DominoHttp wire, FormSchema form, Limits limits) {
    this.server = server;
    this.wire = wire;
    queried = form.namesIn(server.queryMode());
    read = form.namesIn(server.readMode());
    created = form.namesIn("default");
    this.limits = limits;
  }

  /** The server's time before any call of this client. Only a login is documented to tell it. */
  public Optional<Instant> startTime() {
    return wire.timeOfFirstLogin();
  }

  /** The schema of a form, or a missing node if the server does not tell it. */
  public static JsonNode form(DominoHttp wire, String name) {
    return ifTold(
        wire,
        DominoHttp.Call.of("GET", "/scope/form/" + DominoHttp.encoded(name), null),
        Set.of(400, 403, 404, 405, 501));
  }

  private static JsonNode ifTold(
      DominoHttp wire, DominoHttp.Call call, Set<Integer> statusesOfSilence) {
    try {
      return wire.json(call);
    } catch (DominoException e) {
      if (statusesOfSilence.contains(e.status())) {
        return MissingNode.getInstance();
      }
      throw e;
    }
  }

  /** One unpaged reply, since a deletion between two pages would hide a document. */
  public DocumentReader query(Dql dql) {
    return elements(queryCall(dql, null), queried);
  }

  /** Like {@link #query}, with documents that have no items. */
  public DocumentReader unids(Dql dql) {
    return elements(queryCall(dql, null), ItemNames.NONE);
  }

  List<String> firstUnids(Dql dql, int count) {
    try (DocumentReader reply = elements(queryCall(dql, Integer.toString(count)), ItemNames.NONE)) {
      List<String> unids = new ArrayList<>();
      for (Document document; unids.size() < count && (document = reply.nextDocument()) != null; ) {
        unids.add(document.unid());
      }
      return unids;
    }
  }

  /** One of the documents that a query finds, without its items. */
  public Optional<Document> any(Dql dql) {
    try (DocumentReader reply = elements(queryCall(dql, "1"), ItemNames.NONE)) {
      return Optional.ofNullable(reply.nextDocument());
    }
  }

  private DominoHttp.Call queryCall(Dql dql, @Nullable String count) {
    ObjectNode body = StrictJson.object().put("query", dql.text());
    body.putPOJO("variables", dql.variables());
    body.put("mode", server.queryMode());
    body.put("maxScanDocs", MOST_SCANNED).put("maxScanEntries", MOST_SCANNED);
    long seconds = Math.max(LEAST_QUERY_SECONDS, server.timeout().toSeconds());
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
    return elements(
        DominoHttp.Call.of("POST", "/bulk/unid", body, RICH_TEXT, server.richText()), read);
  }

  /** Empty if the document is deleted or hidden. */
  public Optional<Document> find(String unid) {
    try {
      return Optional.of(
          one(
              read,
              DominoHttp.Call.of(
                  "GET",
                  "/document/" + unid,
                  null,
                  "mode",
                  server.mode(),
                  RICH_TEXT,
                  server.richText())));
    } catch (DominoException e) {
      if (e.isMissingDocument()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Whether a document is still there, and as it was. */
  public boolean isCurrent(Document document) {
    return find(document.unid())
        .filter(now -> now.version().equals(document.version()))
        .isPresent();
  }

  public Document patch(Document document, ObjectNode changes) {
    return one(
        read,
        DominoHttp.Call.of(
            "PATCH",
            "/document/" + document.unid(),
            read.inRequest(changes),
            "mode",
            server.mode(),
            "revision",
            document.revision(),
            RICH_TEXT,
            server.richText()));
  }

  public Document create(ObjectNode content) {
    return one(
        created,
        DominoHttp.Call.of(
            "POST", "/document", created.inRequest(content), RICH_TEXT, server.richText()));
  }

  public void delete(String unid) {
    wire.json(DominoHttp.Call.of("DELETE", "/document/" + unid, null, "mode", server.mode()));
  }

  /** The user's name, level and roles as one text, as far as the server tells them. */
  public String rights() {
    JsonNode access =
        ifTold(wire, DominoHttp.Call.of("GET", "/scope/access", null), Set.of(403, 404, 405, 501));
    SortedSet<String> roles = new TreeSet<>();
    access.path("Roles").forEach(role -> roles.add(role.asText()));
    return access.isMissingNode()
        ? "not told"
        : "%s as %s with the roles %s"
            .formatted(access.path("User").asText(), access.path("Level").asText(), roles);
  }

  boolean mayOnlyRead() {
    return rights().matches("(?is).* as (NO_?ACCESS|READER) with .*");
  }

  /** Thread-safe. */
  public List<Attachment> attachments(String unid) {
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
      files = wire.json(call).path("Files");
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
    return files.valueStream().map(file -> attachment(file, call)).toList();
  }

  /** No document gives the keys of the metadata, so they are told by their words. */
  private static Attachment attachment(JsonNode file, DominoHttp.Call call) {
    String name = file.isTextual() ? file.textValue() : member(file, "(file_?)?name").textValue();
    if (name == null) {
      throw new DominoException("Domino's reply to " + call + " has a file without a name");
    }
    JsonNode size = member(file, ".*(size|length).*");
    JsonNode created = member(file, ".*creat.*");
    JsonNode modified = member(file, "(?!.*(creat|access)).*(modif|chang|time|date).*");
    boolean tells = !size.isMissingNode() && !(modified.isMissingNode() && created.isMissingNode());
    return new Attachment(
        name,
        Attachment.sizeIn(size.toString()),
        DominoHttp.timeIn(modified.textValue())
            .or(() -> DominoHttp.timeIn(created.textValue()))
            .orElse(null),
        tells ? size + " " + moment(created) + " " + moment(modified) : null);
  }

  private static String moment(JsonNode time) {
    return DominoHttp.timeIn(time.textValue()).map(Instant::toString).orElse(time.toString());
  }

  private static JsonNode member(JsonNode object, String pattern) {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      JsonNode value = member.getValue();
      JsonNode found =
          value.isObject()
              ? member(value, pattern)
              : member.getKey().matches("(?i)" + pattern) ? value : MissingNode.getInstance();
      if (!found.isMissingNode() && !found.isNull()) {
        return found;
      }
    }
    return MissingNode.getInstance();
  }

  /** The reply ends early, somewhere past the most bytes. */
  public SpooledResponse download(String unid, String name, long mostBytes) {
    return wire.open(
        DominoHttp.Call.of("GET", "/attachments/" + unid + "/" + DominoHttp.encoded(name), null),
        mostBytes);
  }

  private Document one(ItemNames items, DominoHttp.Call call) {
    try (DocumentReader reply = elements(call, items)) {
      return reply.only();
    }
  }

  private DocumentReader elements(DominoHttp.Call call, ItemNames items) {
    return new DocumentReader(wire.open(call, Long.MAX_VALUE), items, limits);
  }
}
