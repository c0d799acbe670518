package io.sluice.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.standin.DominoErrorReply;
import io.sluice.internal.standin.DominoReply;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The calls that change the documents of one database. */
record DominoWrites(DominoExchange exchange, DominoDatabase database, DominoReads reads) {
  DominoReply carryOut(DominoCall call) {
    if (database.design().access().level().equals("READER")) {
      throw new DominoErrorReply(403, "The user may only read");
    }
    if ((call == DominoCall.DELETE || call == DominoCall.BULK_DELETE)
        && !database.design().allowsDeletes()) {
      throw new DominoErrorReply(403, "The mode's delete formula does not allow that");
    }
    // Nothing may come between the look at a revision and the save.
    return database.as(
        DominoLogins.USER,
        () ->
            switch (call) {
              case CREATE -> create();
              case BULK_CREATE -> createAll();
              case PUT -> put();
              case PATCH -> update(exchange.body());
              case DELETE -> delete();
              case BULK_DELETE -> deleteAll();
              case UPLOAD -> upload();
              case DETACH -> detach();
              default -> throw new IllegalArgumentException(call + " writes nothing");
            });
  }

  private DominoReply create() {
    return DominoReply.of(created(exchange.body()));
  }

  private DominoReply createAll() {
    return DominoReply.outcomes(exchange.elements(exchange.body(), "documents"), this::created);
  }

  private JsonNode created(JsonNode body) {
    DominoExchange.text(body, "Form");
    DominoJson json = exchange.json(database.design().mode("default"));
    return json.document(database.create(writable(body, json)));
  }

  private DominoReply put() {
    ObjectNode body = exchange.body();
    DominoExchange.text(body, "Form");
    if (!exchange.has(DominoQuirk.PUT_KEEPS_ITEMS)) {
      for (Map.Entry<String, JsonNode> item : reads.visible(exchange.unid()).items().properties()) {
        String name = reads.inMode().mode().externalName(item.getKey());
        body.putIfAbsent(DominoDocument.spelling(body, name), body.nullNode());
      }
    }
    return update(body);
  }

  private DominoReply update(ObjectNode body) {
    DominoDocument old = reads.visible(exchange.unid());
    if (!exchange.parameter("revision", old.revision()).equals(old.revision())
        && !exchange.has(DominoQuirk.IGNORE_REVISION)) {
      throw new DominoErrorReply(staleStatus(), "The document has changed since that revision");
    }
    if (body.path(DominoDocument.spelling(body, "Form")).isNull()) {
      throw new DominoErrorReply(400, "A document needs its Form");
    }
    DominoJson json = reads.inMode();
    return DominoReply.of(json.document(database.update(old.unid(), writable(body, json))));
  }

  private int staleStatus() {
    if (exchange.has(DominoQuirk.STALE_IS_400)) {
      return 400;
    }
    return exchange.has(DominoQuirk.STALE_IS_412) ? 412 : 409;
  }

  /** Items outside the mode are silently dropped. */
  private ObjectNode writable(JsonNode body, DominoJson json) {
    ObjectNode items = DominoJson.object();
    body.forEachEntry(
        (name, value) -> {
          if (value.isArray()
              && value
                  .valueStream()
                  .anyMatch(
                      one -> one.isNull() || one.getNodeType() != value.path(0).getNodeType())) {
            throw new DominoErrorReply(400, "The values of " + name + " are not of one type");
          }
          boolean flat = exchange.has(DominoQuirk.FLAT_GROUPS);
          boolean isGroup = !json.mode().membersOf(name).isEmpty();
          Optional<String> item = json.mode().itemCalled(name);
          if (flat ? isGroup : !value.isNull() && item.map(json.mode()::groupOf).isPresent()) {
            throw new DominoErrorReply(
                400, "A field group is written as " + (flat ? "lists" : "rows"));
          }
          if (isGroup) {
            ungroup(name, value, json.mode(), items);
          } else {
            item.ifPresent(it -> items.set(it, value));
          }
        });
    items.forEachEntry(
        (item, value) ->
            Optional.ofNullable(json.mode().fields().get(item))
                .ifPresent(field -> field.check(item, value)));
    return items;
  }

  /** The rows replace all lists of the group. A list is in every row or in none. */
  private static void ungroup(
      String group, JsonNode rows, DominoDesign.Mode mode, ObjectNode items) {
    if (!rows.isNull()
        && !(rows.isObject()
            && IntStream.range(0, rows.size())
                .allMatch(row -> rows.path(String.valueOf(row)).isObject()))) {
      throw new DominoErrorReply(
          400, "The group " + group + " takes an object of the rows 0, 1 and so on");
    }
    for (String item : mode.membersOf(group)) {
      ArrayNode list = items.putArray(item);
      for (int i = 0; i < rows.size(); i++) {
        ObjectNode row = (ObjectNode) rows.get(String.valueOf(i));
        Optional.ofNullable(row.get(DominoDocument.spelling(row, mode.externalName(item))))
            .ifPresent(list::add);
      }
      if (!list.isEmpty() && list.size() != rows.size()) {
        throw new DominoErrorReply(400, "Some rows of " + group + " lack " + item);
      }
    }
  }

  private DominoReply delete() {
    database.delete(reads.visible(exchange.unid()).unid());
    return DominoReply.of(
        DominoJson.object()
            .put("status", "OK")
            .put("statusCode", 200)
            .put("message", "deletion complete")
            .put("unid", exchange.unid()));
  }

  private DominoReply deleteAll() {
    return DominoReply.outcomes(
        exchange.unids(exchange.bulkBody()),
        unid -> {
          database.delete(reads.visible(unid).unid());
          return DominoJson.object()
              .put("statusText", "OK")
              .put("status", 200)
              .put("message", "Document " + unid + " deleted")
              .put("unid", unid);
        });
  }

  private DominoReply upload() {
    return new DominoFiles(exchange, reads.visible(exchange.unid())).upload(database);
  }

  private DominoReply detach() {
    DominoDocument document = reads.visible(exchange.unid());
    database.detach(document.unid(), new DominoFiles(exchange, document).named().name());
    return DominoReply.done("deletion complete");
  }
}
