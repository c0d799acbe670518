package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.FormerTexts;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageProvenance;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Inserts and changes rows of {@code sluice_message}. */
public record MessageTable(Session session) {
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "process",
          "partition_no",
          "place",
          "interface",
          "sender_id",
          "correlation",
          "state",
          "listed",
          "payload",
          "bytes",
          "source",
          "line",
          "received_at",
          "former_texts");

  /** A message that is about to be inserted, and its place in the queue. */
  public record NewMessage(IncomingMessage message, QueuePlace place, FormerTexts formerTexts) {}

  /** Inserts them as queued messages, and returns their ids in the same order. */
  public List<Long> insert(PackageDefinition process, List<NewMessage> messages, Instant now) {
    List<Long> ids =
        messages.size() == 1
            ? List.of(session.nextId("sluice_message_id"))
            : session.dialect().nextIds(session, "sluice_message_id", messages.size());
    boolean listed = process.mode() != PackageDefinition.Mode.UNRECORDED;
    List<@Nullable Object[]> rows = new ArrayList<>(messages.size());
    for (int i = 0; i < messages.size(); i++) {
      IncomingMessage message = messages.get(i).message();
      rows.add(
          new @Nullable Object[] {
            ids.get(i),
            process.name(),
            (long) messages.get(i).place().partition(),
            messages.get(i).place().number(),
            message.interfaceName(),
            message.senderId(),
            message.key(),
            "queued",
            listed,
            message.text(),
            (long) message.bytes(),
            message.origin().source(),
            message.origin().line(),
            now,
            messages.get(i).formerTexts().stored()
          });
    }
    session.insert("sluice_message", COLUMNS, rows);
    return ids;
  }

  /** A message that has been counted in a package keeps that one. */
  public void markDelivered(List<Long> ids, @Nullable Long packageId, Instant now) {
    update(
        ids,
        "state = 'delivered', payload = null, ended_at = ?, package_id = coalesce(package_id, cast(? as bigint))",
        now,
        packageId);
  }

  public void markCollected(List<Long> ids, @Nullable Long packageId) {
    update(
        ids,
        "state = 'collected', package_id = coalesce(package_id, cast(? as bigint))",
        packageId);
  }

  void markParked(List<Long> ids) {
    update(ids, "state = 'parked'");
  }

  void markHeld(List<Long> ids, long record) {
    update(ids, "state = 'held', record_id = ?, ended_at = null", record);
  }

  void markCancelled(List<Long> ids, Instant now) {
    update(ids, "state = 'cancelled', ended_at = ?", now);
  }

  /** Deletes those of the messages that came with the global switch off, and so are not listed. */
  public void deleteUnlisted(List<Long> ids) {
    executeFor(ids, "delete from sluice_message where not listed and ");
  }

  /** Queues a message again in a new place, with the text, id and key that it has after a fix. */
  public void requeue(
      RecordedMessage message, IncomingMessage fixed, QueuePlace place, Instant now) {
    if (!Objects.equals(message.senderId(), fixed.senderId())) {
      rememberFormerId(message.id(), now);
    }
    applyFix(message.id(), fixed.text());
    update(
        List.of(message.id()),
        "state = 'queued', record_id = null, ended_at = null, partition_no = ?, place = ?, sender_id = ?, correlation = ?",
        place.partition(),
        place.number(),
        fixed.senderId(),
        fixed.key());
  }

  /** Gives messages, by their ids, other places. */
  public void move(Map<Long, QueuePlace> places) {
    List<@Nullable Object[]> sets = new ArrayList<>(places.size());
    places.forEach((id, place) -> sets.add(new Object[] {place.partition(), place.number(), id}));
    session.batch("update sluice_message set partition_no = ?, place = ? where id = ?", sets);
  }

  /**
   * Leaves a cancelled, unlisted row under the id that a fix takes away from a message. If the
   * sender repeats the old text under that id, it is then still known as a repeat.
   */
  private void rememberFormerId(long id, Instant now) {
    session.update(
        """
        insert into sluice_message (id, process, place, interface, sender_id, state, listed, bytes,
          received_at, ended_at, former_texts)
        select %s, process, place, interface, sender_id, 'cancelled', false, 0,
          received_at, cast(? as timestamp with time zone), cast(? as varchar)
        from sluice_message where id = ? and sender_id is not null
        """
            .formatted(session.dialect().nextValue("sluice_message_id")),
        now,
        textsSoFar(id).vacated().stored(),
        id);
  }

  private FormerTexts textsSoFar(long id) {
    return new MessageReader(session).withPayload(id).textsSoFar();
  }

  /** Gives a message the text and origin with which its sender has sent it again. */
  void replaceText(long id, String payload, MessageProvenance origin) {
    writeText(id, payload, textsSoFar(id));
    update(List.of(id), "source = ?, line = ?", origin.source(), origin.line());
  }

  /** Gives a message the text of its held record, if an operator has changed that. */
  public void applyFix(long id, String payload) {
    RecordedMessage old = new MessageReader(session).withPayload(id);
    if (!payload.equals(old.payload())) {
      writeText(id, payload, old.textsSoFar().fixed());
    }
  }

  private void writeText(long id, String payload, FormerTexts former) {
    update(
        List.of(id),
        "payload = ?, bytes = ?, former_texts = ?",
        payload,
        payload.getBytes(StandardCharsets.UTF_8).length,
        former.stored());
  }

  private void update(List<Long> ids, String assignments, @Nullable Object... values) {
    executeFor(ids, "update sluice_message set " + assignments + " where ", values);
  }

  /**
   * Completes a statement with a condition on the ids, and executes it. Messages that came together
   * have consecutive ids, so the condition for a package is mostly one range.
   */
  private void executeFor(List<Long> ids, String statement, @Nullable Object... values) {
    for (List<Long> slice : MessageReader.slicesOf(ids.stream().sorted().toList())) {
      long first = slice.get(0);
      long last = slice.get(slice.size() - 1);
      List<@Nullable Object> parameters = new ArrayList<>(Arrays.asList(values));
      if (last - first + 1 == slice.size()) {
        Collections.addAll(parameters, first, last);
        session.update(statement + "id between ? and ?", parameters.toArray());
      } else {
        InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
        parameters.add(given.parameter(slice));
        session.update(
            statement + "id in (select sluice_v0 from " + given.sql() + ")", parameters.toArray());
      }
    }
  }
}
