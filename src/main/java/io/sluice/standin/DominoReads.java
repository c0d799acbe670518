package io.sluice.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.standin.DominoErrorReply;
import io.sluice.internal.standin.DominoReply;
import io.sluice.internal.standin.DqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The calls that read from one database of the Domino stand-in. */
record DominoReads(DominoExchange exchange, DominoDatabase database, DominoClock clock) {
  private static final int VIEW_ENTRIES = 1000;
  private static final int MOST_SCANNED = 500_000;

  DominoReply query() {
    if (exchange.has(DominoQuirk.NO_DQL_ACCESS)) {
      throw new DominoErrorReply(403, "The schema allows no DQL");
    }
    String action = exchange.parameter("action");
    ObjectNode body =
        exchange.body(
            "query",
            "variables",
            "mode",
            "forms",
            "includeFormAlias",
            "maxScanDocs",
            "maxScanEntries",
            "timeoutSecs",
            "noViews",
            "viewRefresh",
            "ftRefresh",
            "markRead");
    String query = DominoExchange.text(body, "query");
    Predicate<DominoDocument> condition =
        DqlParser.parse(
            exchange.has(DominoQuirk.LAX_CONDITIONS)
                ? query.replaceFirst(" and \\(\\w+ > ''.*", "")
                : query,
            body.path("variables"),
            !exchange.has(DominoQuirk.NO_DATE_VARIABLES));
    if (!action.equals("execute")) {
      throw new DominoErrorReply(
          action.matches("explain|parse") ? 501 : 400, "The action must be execute");
    }
    if (database.size() > body.path("maxScanDocs").asInt(MOST_SCANNED)) {
      throw new DominoErrorReply(
          500, "The query would scan more documents than maxScanDocs allows");
    }
    String mode = body.path("mode").asText("dql");
    if (database.design().lacksMode(mode)) {
      return DominoReply.of(DominoJson.MAPPER.createArrayNode());
    }
    List<DominoDocument> found =
        page(mixed(database.select(condition.and(ofForms(body.path("forms"))))), Integer.MAX_VALUE);
    DominoJson json = exchange.json(database.design().mode(mode));
    return new DominoReply.Array(found.size(), index -> json.document(found.get(index)));
  }

  /** The keys are those that the OpenNTF SDK lists for version 1.42.6 of the API. */
  DominoReply queryByFormula() {
    if (exchange.has(DominoQuirk.NO_QUERY_FORMULA)) {
      throw DominoErrorReply.noUrl();
    }
    ObjectNode body =
        exchange.body(
            "query", "mode", "forms", "includeFormAlias", "markRead", "since", "sinceSecondsAgo");
    Predicate<DominoDocument> condition =
        SelectionFormula.parse(DominoExchange.text(body, "query")).and(ofForms(body.path("forms")));
    Optional<Instant> since = sinceIn(body);
    Instant from = since.orElse(Instant.MIN);
    String mode = body.path("mode").asText("dql");
    List<JsonNode> elements = new ArrayList<>();
    if (!database.design().lacksMode(mode)) {
      DominoJson json = exchange.json(database.design().mode(mode));
      database
          .select(condition.and(document -> !document.modifiedInFile().isBefore(from)))
          .forEach(document -> elements.add(json.document(document)));
    }
    if (since.isPresent() && exchange.has(DominoQuirk.FORMULA_LISTS_DELETIONS)) {
      for (String unid : database.deletedSince(from)) {
        elements.add(DominoJson.object().set("@meta", DominoJson.object().put("unid", unid)));
      }
    }
    List<JsonNode> found = page(mixed(elements), Integer.MAX_VALUE);
    return new DominoReply.Array(found.size(), found::get);
  }

  private Optional<Instant> sinceIn(ObjectNode body) {
    if (body.has("since")) {
      return Optional.of(
          DqlValues.time(DominoExchange.text(body, "since"))
              .orElseThrow(() -> new DominoErrorReply(400, "The key since is not a time")));
    }
    return Optional.ofNullable(body.get("sinceSecondsAgo"))
        .map(seconds -> clock.now().minusSeconds(seconds.asInt()));
  }

  private static Predicate<DominoDocument> ofForms(JsonNode forms) {
    List<String> names = forms.valueStream().map(JsonNode::asText).toList();
    return document ->
        names.isEmpty()
            || names.stream().anyMatch(document.item("Form").asText()::equalsIgnoreCase);
  }

  DominoReply view() {
    List<DominoDocument> entries =
        page(database.select(database.design().view(exchange.argument(0))), VIEW_ENTRIES);
    int first = exchange.number("start", 0) + 1;
    boolean documents = Boolean.parseBoolean(exchange.parameter("documents", "false"));
    DominoJson json = documents ? inMode() : exchange.json(DominoDesign.FORM_ALONE);
    return new DominoReply.Array(
        entries.size(),
        index ->
            documents
                ? json.document(entries.get(index))
                : json.viewEntry(entries.get(index), first + index));
  }

  DominoReply document() {
    return DominoReply.of(inMode().document(readable(exchange.unid())));
  }

  DominoReply bulk() {
    ObjectNode body = exchange.bulkBody();
    DominoJson json = exchange.json(database.design().mode(body.path("mode").asText("default")));
    boolean flat = exchange.has(DominoQuirk.FLAT_BULK);
    List<String> unids = mixed(exchange.unids(body));
    if (exchange.has(DominoQuirk.BULK_OMITS_MISSING)) {
      unids.removeIf(this::isMissing);
    } else if (exchange.has(DominoQuirk.BULK_FAILS_ON_MISSING)) {
      unids.stream().filter(this::isMissing).forEach(this::readable);
    }
    return DominoReply.outcomes(
        unids, unid -> flat ? json.flat(readable(unid)) : json.document(readable(unid)));
  }

  DominoReply etags() {
    ObjectNode reply = DominoJson.object();
    boolean objects = exchange.has(DominoQuirk.ETAG_OBJECTS);
    for (String unid : exchange.unids(exchange.bulkBody())) {
      synchronized (database) {
        boolean exists = database.exists(unid) && !database.hides(unid);
        if (objects) {
          reply.putObject(unid).put("exists", exists);
        }
        if (exists) {
          ObjectNode parent = objects ? reply.withObjectProperty(unid) : reply;
          parent.put(objects ? "etag" : unid, database.document(unid).etag());
        }
      }
    }
    return DominoReply.of(reply);
  }

  DominoReply formula() {
    ObjectNode body = exchange.body("type", "formula", "save", "user", "unid", "query");
    Stream.of("type", "user").forEach(key -> DominoExchange.text(body, key));
    if (!body.path("save").isBoolean()) {
      throw new DominoErrorReply(400, "The body needs save, as true or false");
    }
    if (exchange.has(DominoQuirk.NO_FORMULA)) {
      throw new DominoErrorReply(403, "The user may not run formulas");
    }
    String formula = DominoExchange.text(body, "formula").strip();
    String unid = body.path("unid").asText("");
    ObjectNode reply = DominoJson.object().set("request", body);
    ArrayNode values = reply.putArray("result").addObject().put("unid", unid).putArray("result");
    if (formula.equalsIgnoreCase("@Now")) {
      values.add(exchange.json().time(clock.now(), -5));
    } else if (formula.equalsIgnoreCase("$UpdatedBy")) {
      database.editorsOf(visible(unid).unid()).forEach(values::add);
    } else {
      throw new DominoErrorReply(501, "The only formulas here are @Now and $UpdatedBy");
    }
    return DominoReply.of(reply);
  }

  DominoReply form() {
    if (exchange.has(DominoQuirk.NO_FORM_SCHEMA)) {
      throw new DominoErrorReply(403, "The user may not read the schema");
    }
    return DominoReply.of(
        database
            .design()
            .describe(exchange.argument(1), !exchange.has(DominoQuirk.NO_EXTERNAL_NAMES)));
  }

  DominoReply access() {
    DominoDesign.Access access = database.design().access();
    ObjectNode reply =
        DominoJson.object().put("User", DominoLogins.USER).put("Level", access.level());
    access.roles().forEach(reply.putArray("Roles")::add);
    reply.withArrayProperty("Flags").add("PERSON");
    if (exchange.has(DominoQuirk.NO_DELETE_RIGHT)) {
      reply.withArrayProperty("Flags").add("NODELETE");
    }
    return DominoReply.of(reply);
  }

  DominoReply scope() {
    if (exchange.has(DominoQuirk.NO_FORM_SCHEMA)) {
      throw new DominoErrorReply(403, "The user may not read the schema");
    }
    String name = exchange.parameter("dataSource");
    return DominoReply.of(
        DominoJson.object()
            .put("apiName", name)
            .put("schemaName", name)
            .put("nsfPath", name + ".nsf")
            .put("formulaEngine", "domino")
            .put("isActive", true)
            .put("dqlAccess", !exchange.has(DominoQuirk.NO_DQL_ACCESS))
            .put("requireRevisionToUpdate", !exchange.has(DominoQuirk.IGNORE_REVISION)));
  }

  private boolean isMissing(String unid) {
    return !database.exists(unid)
        || (database.hides(unid) && !exchange.has(DominoQuirk.HIDDEN_IS_FORBIDDEN));
  }

  private DominoDocument readable(String unid) {
    return database
        .deleted(unid)
        .filter(any -> exchange.has(DominoQuirk.READABLE_TRASH))
        .orElseGet(() -> visible(unid));
  }

  private DominoErrorReply deletionOf(String unid) {
    if (exchange.has(DominoQuirk.DELETED_HAS_OWN_ID)) {
      return new DominoErrorReply(404, 549, "Document has been deleted", unid);
    } else if (exchange.has(DominoQuirk.DELETED_IS_500)) {
      return new DominoErrorReply(500, 0, "Document has been deleted", unid);
    }
    return exchange.has(DominoQuirk.DELETED_HAS_NO_ID)
        ? DominoErrorReply.notFound()
        : DominoErrorReply.noDocument(unid);
  }

  /** The document, if the user may see it. */
  DominoDocument visible(String unid) {
    synchronized (database) {
      if (database.isDamaged(unid)) {
        throw new DominoErrorReply(500, 0, "The document is damaged", unid);
      }
      boolean exists = database.exists(unid);
      if (exists && !database.hides(unid)) {
        return database.document(unid);
      } else if (database.deleted(unid).isPresent()) {
        throw deletionOf(unid);
      }
      throw exists && exchange.has(DominoQuirk.HIDDEN_IS_FORBIDDEN)
          ? new DominoErrorReply(403, 0, "The user may not read this document", unid)
          : DominoErrorReply.noDocument(unid);
    }
  }

  DominoJson inMode() {
    return exchange.json(database.design().mode(exchange.parameter("mode", "default")));
  }

  private <T> List<T> page(List<T> all, int defaultCount) {
    int count = exchange.number("count", defaultCount);
    return all.stream()
        .skip(Math.max(0, exchange.number("start", 0)))
        .limit(count < 0 ? Long.MAX_VALUE : count)
        .toList();
  }

  private <T> List<T> mixed(List<T> ordered) {
    List<T> elements = new ArrayList<>(ordered);
    if (exchange.has(DominoQuirk.SHUFFLE)) {
      Collections.shuffle(elements);
    }
    return elements;
  }
}
