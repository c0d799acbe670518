package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.correction.HeldMessageRetry;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Collect;
import io.sluice.internal.packaging.definition.PackageDefinition.Packaging;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses what goes into the next package of a process. The caller has its lock. */
final class PackageReader {
  /** Payloads are read with their rows as long as all of them together cannot exceed this. */
  private static final long BYTES_AT_ONCE = 16_000_000;

  private final PackageDefinition definition;
  private final Packaging packaging;
  private final MessageParser inspector;
  private final Session session;
  private final BlockedKeys sidings;
  private final List<RecordedMessage> messages = new ArrayList<>();
  private long bytes;

  /**
   * What one transaction works on.
   *
   * @param retries held records, which go before the messages
   * @param sidings where these come from; none if the messages come from the queue
   * @param taken how far the queue has been got through afterwards
   * @param overdue instances whose time is up
   */
  record Load(
      List<OutgoingMessage> retries,
      List<RecordedMessage> messages,
      List<String> sidings,
      long taken,
      List<CollectInstance> overdue) {}

  PackageReader(PackageDefinition definition, MessageParser inspector, Session session) {
    this.definition = definition;
    this.inspector = inspector;
    this.session = session;
    packaging = definition.packaging();
    sidings = new BlockedKeys(session, definition.name());
  }

  /** When the oldest instance times out, if any does. */
  static Optional<Instant> nextTimeout(PackageDefinition definition, QueueState state) {
    return timeoutOf(definition)
        .flatMap(it -> Optional.ofNullable(state.oldestInstance()).map(at -> at.plus(it)));
  }

  private static Optional<Duration> timeoutOf(PackageDefinition definition) {
    return Optional.ofNullable(definition.collect()).map(Collect::timeout);
  }

  /** Older messages go first, so they never wait for a package to fill. */
  Load fromSidings(QueueState state) {
    List<OutgoingMessage> retries = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (BlockedKeys.Siding siding : sidings.due(packaging.messages())) {
      int room = packaging.messages() - messages.size() - retries.size();
      if (room <= 0 || bytes >= packaging.bytes()) {
        break;
      }
      OutgoingMessage retry = siding.record() == null ? null : retryOf(siding, siding.record());
      if (siding.record() != null && retry == null) {
        sidings.stop(siding.name());
        continue;
      }
      names.add(siding.name());
      List<Long> behind;
      if (retry == null) {
        behind = sidings.first(siding.name(), room);
      } else {
        retries.add(retry);
        bytes += retry.bytes;
        Set<Long> held = Set.copyOf(retry.members);
        behind =
            sidings.first(siding.name(), held.size() + room - 1).stream()
                .filter(id -> !held.contains(id))
                .toList();
      }
      Map<Long, RecordedMessage> found =
          new MessageTable(session).read(behind, BYTES_AT_ONCE / packaging.messages());
      if (!fill(behind.stream().map(found::get).toList())) {
        break;
      }
    }
    return new Load(retries, messages, names, state.taken(), List.of());
  }

  /** Null if an operator has changed the record in a way that the run which is owed must see to. */
  private @Nullable OutgoingMessage retryOf(BlockedKeys.Siding siding, long id) {
    HeldRecord record = QuarantineReader.find(session, id).filter(HeldRecord::isHeld).orElse(null);
    List<Long> members = sidings.held(siding.name());
    if (record == null || siding.bundled() != (definition.collect() != null)) {
      return null;
    }
    String content = HeldMessageContent.of(record);
    if (!siding.bundled()) {
      RecordedMessage message = new MessageTable(session).one(members.get(0));
      if (!HeldMessageRetry.isSame(message, inspector.inspectAgain(message, content))) {
        return null;
      }
    }
    return new OutgoingMessage(siding.name(), members, content.length(), null, record);
  }

  /** Tells whether all of them have fitted. The first of a package always does. */
  private boolean fill(List<RecordedMessage> candidates) {
    for (RecordedMessage message : candidates) {
      if (bytes > 0 && bytes + message.bytes() > packaging.bytes()) {
        return false;
      }
      messages.add(message);
      bytes += message.bytes();
    }
    return true;
  }

  /**
   * The next package of the queue, whether or not it has closed.
   *
   * @see #closesAt
   */
  Load fromQueue(QueueState state, Instant now) {
    long through = state.taken();
    boolean fits = true;
    // Cancelled messages leave gaps. A window of places is cheap under any plan, unlike a limit.
    while (fits && through < state.recorded() && messages.size() < packaging.messages()) {
      long end = Math.min(state.recorded(), through + packaging.messages() - messages.size());
      List<RecordedMessage> window = window(through, end);
      int before = messages.size();
      fits = fill(window);
      through = fits ? end : window.get(messages.size() - before).place() - 1;
    }
    return new Load(List.of(), messages, List.of(), through, overdue(state, now));
  }

  private List<RecordedMessage> window(long after, long through) {
    String sql =
        "select "
            + RecordedMessage.columns(BYTES_AT_ONCE / packaging.messages())
            + " from sluice_message m where process = ? and place > ? and place <= ? and state = 'queued' order by place";
    return session.list(sql, RecordedMessage::read, definition.name(), after, through);
  }

  /** An instance stays open for the messages that came in time and are still in the queue. */
  private List<CollectInstance> overdue(QueueState state, Instant now) {
    Instant reached =
        messages.isEmpty() || messages.get(0).receivedAt().isAfter(now)
            ? now
            : messages.get(0).receivedAt();
    return nextTimeout(definition, state).filter(it -> !it.isAfter(reached)).isEmpty()
        ? List.of()
        : new InstanceTable(session, definition.name())
            .openedBy(reached.minus(timeoutOf(definition).orElseThrow()), packaging.messages());
  }

  /** When the package from the queue closes, unless further messages fill it before. */
  Instant closesAt(Load load, QueueState state) {
    if (messages.isEmpty()
        || messages.size() >= packaging.messages()
        || bytes >= packaging.bytes()
        || load.taken() < state.recorded()
        || packaging.longestWait().isZero()) {
      return Instant.MIN;
    }
    Instant first = messages.get(0).receivedAt();
    return Stream.of(
            Optional.of(first.plus(packaging.longestWait())),
            timeoutOf(definition).map(first::plus),
            nextTimeout(definition, state))
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
