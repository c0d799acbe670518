package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.PendingRepeats;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes down what has become of each message of a package. */
public final class PackageOutcomeWriter {
  public static final String DELIVERY_FAILED = "DELIVERY_FAILED";

  private final PackageDefinition definition;
  private final Session session;
  private final PackageReader.Load load;
  private final OutgoingBodies contents;
  private final Instant now;
  private final @Nullable Long delivery;
  private final BlockedKeys sidings;
  private final QuarantineWriter ledger;
  private final List<Long> delivered = new ArrayList<>();
  private final List<Long> collected = new ArrayList<>();
  private final Map<String, List<Long>> parked = new LinkedHashMap<>();

  /** The sidings that have a held record afterwards. */
  private final Set<String> held = new HashSet<>();

  /** The sidings of parcels that the courier has not got to. */
  private final Set<String> unsent = new LinkedHashSet<>();

  private long failed;
  private long released;

  PackageOutcomeWriter(
      PackageTransaction dispatch,
      Session session,
      PackageReader.Load load,
      OutgoingBodies contents) {
    definition = dispatch.definition();
    delivery = dispatch.delivery();
    this.session = session;
    this.load = load;
    this.contents = contents;
    now = dispatch.clock().get();
    sidings = new BlockedKeys(session, definition.name());
    ledger = new QuarantineWriter(definition.name(), now);
  }

  Counts write(GroupedPackage sorting, Instant closedAt) {
    if (!load.sidings().isEmpty()) {
      sidings.unpark(load.messages().stream().map(RecordedMessage::id).toList());
    }
    parked.putAll(sorting.blocked);
    sorting.parcels.forEach(this::settle);
    if (sorting.collector != null) {
      keep(sorting.collector);
    }
    if (!load.retries().isEmpty()) {
      ledger.write(session);
    }
    sidings.park(parked);
    sidings.passed(load.sidings().stream().filter(name -> !held.contains(name)).toList());
    unsent.stream().filter(name -> !held.contains(name)).forEach(sidings::open);
    mark(closedAt);
    return new Counts(delivered.size() + failed, delivered.size(), 0, 0, 0, failed, released);
  }

  private void settle(OutgoingMessage parcel) {
    if (parcel.delivered) {
      delivered.addAll(parcel.members);
    }

    if (parcel.record != null) {
      settleRetry(parcel, parcel.record.id());
    } else if (parcel.failure != null) {
      hold(parcel, errorOf(parcel.failure));
    } else if (!parcel.delivered) {
      park(parcel.siding, parcel.members);
      unsent.add(parcel.siding);
    }
  }

  private void settleRetry(OutgoingMessage parcel, long record) {
    if (parcel.delivered) {
      ledger.release(record);
      sidings.unpark(parcel.members);
      released += parcel.members.size();
      return;
    }
    held.add(parcel.siding);
    if (parcel.failure != null) {
      ledger.recheck(record, List.of(errorOf(parcel.failure)));
      sidings.stop(parcel.siding);
      failed += parcel.members.size();
    }
  }

  private static RecordError errorOf(Exception failure) {
    return new RecordError(DELIVERY_FAILED, "to", Failures.reasonBehind(failure));
  }

  /** One at a time, since each may be as large as a record can be. */
  private void hold(OutgoingMessage parcel, RecordError error) {
    contents.fetch(List.of(parcel));
    RecordedMessage first = contents.membersOf(parcel).get(0);
    String text = contents.textOf(parcel);
    boolean bundled = parcel.reason != null;
    String rowKey = bundled || first.senderId() == null ? first.key() : first.senderId();
    QuarantineWriter own = new QuarantineWriter(definition.name(), now);
    QuarantineWriter.Entry entry =
        own.hold(
            HeldMessageContent.holding(
                rowKey,
                new IncomingMessage.Origin(first.source(), first.line(), null),
                text,
                delivery),
            List.of(error));
    if (new PendingRepeats(session).stepIn(parcel.members)) {
      entry.supersede();
      own.write(session);
      park(parcel.siding, parcel.members);
      unsent.add(parcel.siding);
      return;
    }
    own.write(session);
    failed += parcel.members.size();
    sidings.hold(parcel.siding, parcel.members, entry.id(), bundled);
    held.add(parcel.siding);
  }

  private void park(String siding, List<Long> messages) {
    parked.computeIfAbsent(siding, any -> new ArrayList<>()).addAll(messages);
  }

  /** An instance that was opened behind an undelivered bundle must not overtake it. */
  private void keep(BundleCollector collector) {
    Set<Long> inHand =
        load.messages().stream().map(RecordedMessage::id).collect(Collectors.toSet());
    List<CollectInstance> open = new ArrayList<>();
    for (CollectInstance instance : collector.open()) {
      if (held.contains(instance.siding()) || unsent.contains(instance.siding())) {
        park(instance.siding(), instance.members);
      } else {
        open.add(instance);
        instance.members.stream().filter(inHand::contains).forEach(collected::add);
      }
    }
    new InstanceTable(session, definition.name()).replace(collector.stored(), open);
  }

  private void mark(Instant closedAt) {
    Long packageId = definition.mode() == Mode.PACKAGED ? storePackage(closedAt) : null;
    MessageTable table = new MessageTable(session);
    table.deliver(delivered, packageId, now);
    table.collect(collected, packageId);
    if (definition.mode() == Mode.UNRECORDED) {
      table.forgetUnlisted(delivered);
    }
  }

  /** A package has the messages that it is the first to deliver or to collect. */
  private @Nullable Long storePackage(Instant closedAt) {
    Map<Long, RecordedMessage> known = new HashMap<>();
    load.messages().forEach(message -> known.put(message.id(), message));
    List<Long> retried = load.retries().stream().flatMap(it -> it.members.stream()).toList();
    known.putAll(new MessageTable(session).read(retried, 0));
    List<RecordedMessage> own =
        Stream.concat(delivered.stream(), collected.stream())
            .map(known::get)
            .filter(it -> it != null && !it.packaged())
            .toList();
    if (own.isEmpty()) {
      return null;
    }
    long id = session.nextId("sluice_package_id");
    session.update(
        "insert into sluice_package (id, process, messages, bytes, created_at, delivered_at) values (?, ?, ?, ?, ?, ?)",
        id,
        definition.name(),
        own.size(),
        own.stream().mapToLong(RecordedMessage::bytes).sum(),
        closedAt,
        now);
    return id;
  }
}
