package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.FormerTexts;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.RecordedMessage.State;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.KnownIds;
import io.sluice.internal.packaging.queue.KnownIds.SenderId;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.packaging.queue.PendingRepeats;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records messages in the caller's transaction, which it does not commit. Its lock puts all senders
 * of a process in a line, on whichever node, and is always taken before that of the process.
 */
public final class MessageRecorder {
  private static final int LOCK_SECONDS = 600;
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "process",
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

  private final PackageDefinition definition;
  private final Session session;
  private final String process;
  private final Instant now;
  private final @Nullable Long delivery;
  private final BlockedKeys sidings;

  /**
   * What earlier stretches of the batch in hand have written. A search would read all their ids
   * have had.
   */
  private final Map<SenderId, Long> written = new HashMap<>();

  private long place;

  /** An arrival that is to be recorded, and the held message whose place it takes, if any. */
  private record Entry(
      IncomingMessage arrival, @Nullable RecordedMessage predecessor, FormerTexts former) {}

  /** Takes the lock. The delivery is given in a dry run alone. */
  public MessageRecorder(
      PackageDefinition definition, Session session, Instant now, @Nullable Long delivery) {
    this.definition = definition;
    this.session = session;
    this.now = now;
    this.delivery = delivery;
    process = definition.name();
    sidings = new BlockedKeys(session, process);
    place = lock().orElseGet(this::lockNew);
  }

  private Optional<Long> lock() {
    String query = "select recorded from sluice_intake where process = ?";
    return session.find(
        session.dialect().forUpdate(session, query, LOCK_SECONDS), row -> row.getLong(1), process);
  }

  private long lockNew() {
    QueueState.create(session, process);
    return lock().orElseThrow();
  }

  /** The last place that has been given out. */
  long place() {
    return place;
  }

  /** The id of the message in the last place. */
  long lastMessage() {
    return session.number(
        "select max(id) from sluice_message where process = ? and place = ?", process, place);
  }

  /** Tells each arrival that it has recorded; the others are repeats. */
  Set<IncomingMessage> record(List<IncomingMessage> arrivals) {
    Set<IncomingMessage> recorded =
        Collections.newSetFromMap(new java.util.IdentityHashMap<>(arrivals.size()));
    List<IncomingMessage> rest = RecordedOffsets.passOnce(session, definition, arrivals);
    while (!rest.isEmpty()) {
      int end = endOfStretch(rest);
      List<Entry> entries = withoutRepeats(rest.subList(0, end));
      List<Long> ids = write(entries);
      for (int i = 0; end < rest.size() && i < ids.size(); i++) {
        SenderId id = SenderId.of(entries.get(i).arrival());
        if (id != null) {
          written.put(id, ids.get(i));
        }
      }
      entries.forEach(entry -> recorded.add(entry.arrival()));
      rest = rest.subList(end, rest.size());
    }
    written.clear();
    savePlace();
    return recorded;
  }

  MessageReceipt recordAll(List<IncomingMessage> arrivals) {
    return receipt(arrivals, record(arrivals));
  }

  static MessageReceipt receipt(List<IncomingMessage> arrivals, Set<IncomingMessage> recorded) {
    long taken = arrivals.stream().filter(recorded::contains).count();
    long held = arrivals.stream().filter(it -> it.fault() != null && recorded.contains(it)).count();
    return new MessageReceipt(taken - held, arrivals.size() - taken, held);
  }

  /**
   * A message must have been written before another with its id can take its place, or stand by.
   */
  private static int endOfStretch(List<IncomingMessage> arrivals) {
    Map<SenderId, String> texts = new HashMap<>();
    for (int i = 0; i < arrivals.size(); i++) {
      IncomingMessage arrival = arrivals.get(i);
      String earlier =
          arrival.senderId() == null
              ? null
              : texts.putIfAbsent(SenderId.of(arrival), arrival.text());
      if (earlier != null && !earlier.equals(arrival.text())) {
        return i;
      }
    }
    return arrivals.size();
  }

  public Map<SenderId, RecordedMessage> known(List<IncomingMessage> arrivals) {
    List<IncomingMessage> others = new ArrayList<>(arrivals.size());
    List<Long> own = new ArrayList<>();
    for (IncomingMessage arrival : arrivals) {
      Long id = written.get(SenderId.of(arrival));
      if (id == null) {
        others.add(arrival);
      } else {
        own.add(id);
      }
    }
    Map<SenderId, RecordedMessage> known =
        KnownIds.find(session, process, others, now.minus(definition.retention()));
    new MessageTable(session).read(own, 0).values().forEach(it -> known.put(SenderId.of(it), it));
    return known;
  }

  private List<Entry> withoutRepeats(List<IncomingMessage> arrivals) {
    Map<SenderId, RecordedMessage> known = known(arrivals);
    if (known.values().stream().anyMatch(RecordedMessage::isUnfinished)) {
      ProcessStates.lockForRun(session, process);
      known = known(arrivals);
    }
    Set<SenderId> seen = new HashSet<>();
    Map<Long, IncomingMessage> standbys = new HashMap<>();
    List<Entry> entries = new ArrayList<>(arrivals.size());
    for (IncomingMessage arrival : arrivals) {
      SenderId id = SenderId.of(arrival);
      RecordedMessage earlier = known.get(id);
      if ((id != null && !seen.add(id)) || wouldUndoFix(arrival, earlier)) {
        continue;
      }
      boolean fits =
          earlier != null
              && arrival.fault() == null
              && Objects.equals(arrival.key(), earlier.key());
      if (earlier == null || earlier.formerTexts().isVacated()) {
        entries.add(new Entry(arrival, null, FormerTexts.NONE));
      } else if (displace(earlier)) {
        entries.add(
            new Entry(arrival, fits && arrival.key() != null ? earlier : null, textsOf(earlier)));
      } else if (earlier.isUnfinished() && fits) {
        standbys.put(earlier.id(), arrival);
      }
    }
    new PendingRepeats(session).add(standbys);
    return entries;
  }

  /** A text that its id has had before does not take the place of one that has been fixed since. */
  private boolean wouldUndoFix(IncomingMessage arrival, @Nullable RecordedMessage earlier) {
    if (earlier == null) {
      return false;
    }
    FormerTexts former = earlier.formerTexts();
    if (former.isFixed() || former.isVacated()) {
      return former.has(arrival.text());
    }
    return earlier.state() == State.HELD
        && QuarantineReader.find(session, Objects.requireNonNull(earlier.record()))
            .filter(record -> record.holding().fixedContent() != null)
            .isPresent()
        && textsOf(earlier).has(arrival.text());
  }

  private FormerTexts textsOf(RecordedMessage message) {
    RecordedMessage whole = new MessageTable(session).withPayload(message.id());
    return whole.formerTexts().and(whole.payload());
  }

  /** What is left of a held bundle may be sent anew as well, until it has been tried again. */
  private static boolean mayGiveWay(RecordedMessage message) {
    return message.record() != null
        && (message.state() == State.HELD || message.state() == State.PARKED);
  }

  private boolean displace(RecordedMessage earlier) {
    // An earlier arrival may have dissolved its bundle since it was read.
    return mayGiveWay(earlier)
        && new MessageWithdrawal(session, process, now)
            .withdraw(new MessageTable(session).one(earlier.id()));
  }

  /** Returns the ids of their messages. */
  private List<Long> write(List<Entry> entries) {
    if (entries.isEmpty()) {
      return List.of();
    }
    List<Long> ids =
        entries.size() == 1
            ? List.of(session.nextId("sluice_message_id"))
            : session.dialect().nextIds(session, "sluice_message_id", entries.size());
    List<@Nullable Object[]> rows = new ArrayList<>(entries.size());
    Map<String, List<Long>> successors = new HashMap<>();
    Map<Long, IncomingMessage> faulty = new LinkedHashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      rows.add(row(ids.get(i), entry));
      if (entry.predecessor() != null) {
        successors
            .computeIfAbsent(entry.predecessor().siding(), any -> new ArrayList<>())
            .add(ids.get(i));
      } else if (entry.arrival().fault() != null) {
        faulty.put(ids.get(i), entry.arrival());
      }
    }
    session.dialect().insert(session, "sluice_message", COLUMNS, rows);
    sidings.park(successors);
    hold(faulty);
    return ids;
  }

  private @Nullable Object[] row(long id, Entry entry) {
    IncomingMessage arrival = entry.arrival();
    return new @Nullable Object[] {
      id,
      process,
      entry.predecessor() == null ? ++place : entry.predecessor().place(),
      arrival.interfaceName(),
      arrival.senderId(),
      arrival.key(),
      "queued",
      definition.mode() != PackageDefinition.Mode.UNRECORDED,
      arrival.text(),
      (long) arrival.bytes(),
      arrival.origin().source(),
      arrival.origin().line(),
      now,
      entry.former().stored()
    };
  }

  /** None of them has a key, so none holds up another. */
  private void hold(Map<Long, IncomingMessage> faulty) {
    if (faulty.isEmpty()) {
      return;
    }
    QuarantineWriter ledger = new QuarantineWriter(process, now);
    Map<Long, QuarantineWriter.Entry> records = new LinkedHashMap<>();
    faulty.forEach(
        (id, it) ->
            records.put(
                id,
                ledger.hold(
                    HeldMessageContent.holding(it.senderId(), it.origin(), it.text(), delivery),
                    List.of(Objects.requireNonNull(it.fault())))));
    ledger.write(session);
    records.forEach(
        (id, record) ->
            sidings.hold(BlockedKeys.nameOf(null, id), List.of(id), record.id(), false));
  }

  /** Puts a message at the end of the queue, with the text, id and key that it has now. */
  public void requeue(RecordedMessage message, IncomingMessage mended) {
    MessageTable table = new MessageTable(session);
    if (!Objects.equals(message.senderId(), mended.senderId())) {
      table.vacateId(message.id(), now);
    }
    table.fix(message.id(), mended.text());
    table.update(
        List.of(message.id()),
        "state = 'queued', record_id = null, ended_at = null, place = ?, sender_id = ?, correlation = ?",
        ++place,
        mended.senderId(),
        mended.key());
    savePlace();
  }

  private void savePlace() {
    session.update("update sluice_intake set recorded = ? where process = ?", place, process);
  }
}
